#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "topology/core/vec2.hpp"

// Threads add and compare real numbers as integers, so that their order does not matter.
namespace cleave::contact {

/// Bounded, since devices differ on a number that does not fit.
CLEAVE_HD std::int64_t whole(double value) { return std::llrint(clamped(value, -0x1p62, 0x1p62)); }

template <class To, class From>
CLEAVE_HD To bits_as(From from) {
  To to{};
  std::memcpy(&to, &from, sizeof to);
  return to;
}

}  // namespace cleave::contact
