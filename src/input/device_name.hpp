#pragma once

#include <charconv>
#include <string>

#include "src/input/text.hpp"
#include "topology/core/errors.hpp"
#include "topology/exec/target.hpp"

namespace cleave {

/// The target that "auto", "cpu", "cuda" or "cuda:N" asks for. Throws InputError, which names `key`.
inline Target target_from_device_name(const std::string& typed, const std::string& key) {
  const std::string name = lowercased(typed);
  if (name == "auto") return {.device = Target::Device::kAuto};
  if (name == "cpu") return {.device = Target::Device::kCpu};
  if (name == "cuda") return {.device = Target::Device::kCuda};

  constexpr std::string_view kNumbered = "cuda:";
  if (name.starts_with(kNumbered)) {
    int index = 0;
    const char* last = name.data() + name.size();
    const auto [end, error] = std::from_chars(name.data() + kNumbered.size(), last, index);
    if (error == std::errc{} && end == last && index >= 0)
      return {.device = Target::Device::kCuda, .cuda_index = index};
  }
  // "gpu" is one letter from "cpu", and its opposite.
  throw InputError({}, key, in_quotes(typed) + " is unknown",
                   suggestion(name == "gpu" ? "cuda" : name, {"auto", "cpu", "cuda"}) +
                       "Use auto, cpu, cuda, or cuda:N with N counted from 0");
}

}  // namespace cleave
