#pragma once

#include <array>

#include "kernels/math/mat2.hpp"

namespace cleave {

inline constexpr int kShelfSlots = 12;

struct LocalSlots {
  std::array<Vec2, kShelfSlots> slots;

  [[nodiscard]] CLEAVE_HD Vec2 get(int slot) const { return slots[slot]; }
  CLEAVE_HD void put(int slot, Vec2 value) { slots[slot] = value; }
};

/// Where the values of an element's points wait while the others take their turn. A kernel that is short of registers
/// gives it `Slots` of its own.
template <class Slots>
struct PointShelf {
  Slots slots;

  [[nodiscard]] CLEAVE_HD Mat2 gradient(int k) const { return get(2 * k); }
  [[nodiscard]] CLEAVE_HD std::array<Mat2, 3> gradients() const { return {gradient(0), gradient(1), gradient(2)}; }
  CLEAVE_HD void put_gradients(const std::array<Mat2, 3>& gradients) { put_each(0, gradients); }

  // A point's other place holds the velocity's gradient, and then its nominal stress.
  [[nodiscard]] CLEAVE_HD Mat2 rate(int k) const { return get(2 * k + 1); }
  CLEAVE_HD void put_rates(const std::array<Mat2, 3>& rates) { put_each(1, rates); }

  [[nodiscard]] CLEAVE_HD Mat2 stress(int k) const { return get(2 * k + 1); }
  CLEAVE_HD void put_stress(int k, const Mat2& stress) { put(2 * k + 1, stress); }

  /// For a PointMotion.
  struct Point {
    const PointShelf& shelf;
    int k;

    [[nodiscard]] CLEAVE_HD Mat2 gradient() const { return shelf.gradient(k); }
    [[nodiscard]] CLEAVE_HD Mat2 rate() const { return shelf.rate(k); }
  };

 private:
  [[nodiscard]] CLEAVE_HD Mat2 get(int pair) const { return {slots.get(2 * pair), slots.get(2 * pair + 1)}; }
  CLEAVE_HD void put(int pair, const Mat2& values) {
    slots.put(2 * pair, values.x);
    slots.put(2 * pair + 1, values.y);
  }
  CLEAVE_HD void put_each(int place, const std::array<Mat2, 3>& values) {
    CLEAVE_UNROLL
    for (int k = 0; k < 3; ++k) put(2 * k + place, values[k]);
  }
};

}  // namespace cleave
