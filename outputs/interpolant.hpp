#pragma once

#include <array>

#include "outputs/pixel_runs.hpp"

namespace cleave {

/// A field over a straight triangle of three or six nodes. With six, it is linear in each of the triangle's quarters.
class Interpolant {
 public:
  template <class ValueAt>
  Interpolant(int nodes, const ValueAt& value_at) {
    std::array<double, 3> corners{value_at(0), value_at(1), value_at(2)};
    for (int k = 0; k < 3 && nodes == 6; ++k) {
      const double from_middle_quarter = value_at(3 + k) + value_at(3 + (k + 2) % 3) - value_at(3 + (k + 1) % 3);
      kinks_[k] = static_cast<float>(2 * (corners[k] - from_middle_quarter));
      corners[k] = from_middle_quarter;
    }
    first_ = static_cast<float>(corners[0]);
    to_second_ = static_cast<float>(corners[1] - corners[0]);
    to_third_ = static_cast<float>(corners[2] - corners[0]);
  }

  [[nodiscard]] RunFloats at(const std::array<RunFloats, 3>& weights) const {
    RunFloats change = to_second_ * weights[1] + to_third_ * weights[2];
    for (int k = 0; k < 3; ++k) change += kinks_[k] * (weights[k] > 0.5F ? weights[k] - 0.5F : RunFloats{});
    return first_ + change;
  }

 private:
  float first_, to_second_, to_third_;
  std::array<float, 3> kinks_{};  // how much faster it rises in each corner's quarter
};

}  // namespace cleave
