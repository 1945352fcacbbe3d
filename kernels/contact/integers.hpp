#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "topology/core/vec2.hpp"
#include "topology/exec/array.hpp"

// Threads add and compare real numbers as integers, so that their order does not matter.
namespace cleave::contact {

/// Bounded, since devices differ on a number that does not fit.
CLEAVE_HD std::int64_t whole(double value) { return std::llrint(clamped(value, -0x1p62, 0x1p62)); }

/// As an atomic sum would be. Only a run that has blown up comes to overflow it.
CLEAVE_HD std::int64_t wrapping_sum(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

/// Its sums then need no atomics.
template <class X>
bool has_one_thread([[maybe_unused]] const X& exec) {
  if constexpr (kIsCpu<X>) {
    return exec.threads() == 1;
  } else {
    return false;
  }
}

template <class To, class From>
CLEAVE_HD To bits_as(From from) {
  To to{};
  std::memcpy(&to, &from, sizeof to);
  return to;
}

}  // namespace cleave::contact
