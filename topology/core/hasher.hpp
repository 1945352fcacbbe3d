#pragma once

#include <fmt/format.h>

#include <bit>
#include <string>

#include "topology/core/random.hpp"
#include "topology/core/vec3.hpp"

namespace cleave {

/// A 64-bit digest of a sequence of words. It detects accidents, not forgeries.
class Hasher {
 public:
  void add_word(std::uint64_t word) { state_ = scramble(state_ ^ word); }
  void add(double value) { add_word(std::bit_cast<std::uint64_t>(value)); }
  void add(Vec2 value) {
    add(value.x);
    add(value.y);
  }

  template <Spatial V>
  void add(V value) {
    add(xy_of(value));
    add(value.z);
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }
  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", state_); }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace cleave
