#pragma once

#include <cstdint>

#include "topology/core/host_device.hpp"
#include "topology/core/ids.hpp"

namespace cleave::dynamics {

/// Where a device keeps the numbers of each element's state. Elements go in groups, with one number of each and then
/// the next, so that neighbors load together and an element's numbers lie at fixed distances.
struct StateLayout {
  static constexpr int kGroup = 32;
  int width;  // numbers for each element

  [[nodiscard]] CLEAVE_HD std::int64_t place(ElementId element, int column) const {
    const int lane = element & (kGroup - 1);
    return std::int64_t{element - lane} * width + lane + std::int64_t{column} * kGroup;
  }
  /// Of the groups that hold so many.
  [[nodiscard]] CLEAVE_HD std::int64_t size(ElementId elements) const {
    return std::int64_t{(elements + kGroup - 1) / kGroup} * kGroup * width;
  }
};

}  // namespace cleave::dynamics
