#pragma once

#include "kernels/algebra/pattern.hpp"

namespace cleave::algebra {

/// The order in which the unknowns that are not held are eliminated, and the band that it gives.
struct Ordering {
  std::vector<std::int32_t> unknown_of;  // by place
  std::vector<std::int32_t> place_of;    // by unknown; -1 if it is held
  std::vector<std::int32_t> reach;       // by place: one past the last row that the factor fills in this column
  std::int32_t half_band = 0;            // with the diagonal
  double entries = 0;                    // of the factor
  double operations = 0;                 // to make it
  std::int32_t levels = 0;               // how many steps apart two unknowns can be, about

  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(unknown_of.size()); }
};

/// The unknowns as they are numbered. The pattern must be symmetric for the band to be right.
Ordering given_order(const Pattern& pattern, const std::vector<std::uint8_t>& held);

/// Reverse Cuthill-McKee, or the given order if that takes fewer operations.
Ordering narrow_order(const Pattern& pattern, const std::vector<std::uint8_t>& held);

}  // namespace cleave::algebra
