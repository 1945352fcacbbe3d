#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "src/input/case_source.hpp"

namespace cleave {

/// The Location::file of an error in a variation.
inline constexpr const char* kVaryFlag = "--vary";
inline constexpr std::size_t kMostSweepRuns = 100'000;

/// A key of a case, and the values that a sweep gives it.
struct Variation {
  std::string key;
  std::vector<std::string> values;  // each as it would stand after = in --set
  std::vector<Listing> meshes{};    // if there are any, the values only name these
};

/// Gives each run one of these meshes in memory.
Variation vary_meshes(std::vector<Listing> meshes);

/// Reads `KEY=[A, B, ...]` or `KEY=FIRST..LAST`. Throws InputError.
Variation parse_variation(const std::string& text);

/// One of a variation's values, as a case would hold it. An empty one, which removes the key, is empty text.
Value varied_value(const std::string& text);

/// Whether two keys name one value, or one names a part of the other.
bool keys_overlap(const std::string& first, const std::string& second);

}  // namespace cleave
