#pragma once

#include <cstdint>

#include "topology/core/host_device.hpp"
#include "topology/core/ids.hpp"

namespace cleave::dynamics {

/// Where a device keeps several values for each element. Elements go in groups, with one value of each and then the
/// next, so that neighbors load together and an element's values lie at fixed distances.
struct GroupLayout {
  static constexpr int kGroup = 32;
  int width;  // values for each element

  [[nodiscard]] CLEAVE_HD std::int64_t place(ElementId element, int column) const {
    const int lane = element & (kGroup - 1);
    return std::int64_t{element - lane} * width + lane + std::int64_t{column} * kGroup;
  }
  /// Of the groups that hold so many.
  [[nodiscard]] CLEAVE_HD std::int64_t size(ElementId elements) const {
    return std::int64_t{(elements + kGroup - 1) / kGroup} * kGroup * width;
  }
};

/// Of the nominal stresses at an element's `points`. Each value is a column of one of those matrices.
CLEAVE_HD GroupLayout stress_layout(int points) { return {2 * points}; }

}  // namespace cleave::dynamics
