#pragma once

#include <cstdint>

#include "kernels/materials/cohesive_point.hpp"

// A facet counts the energy that slip has spent in whole units, so that its points can add to it in any order.
namespace cleave::dynamics {

/// What a point has spent per area, in units of 2^-20 of the fracture energy. Past 2,000 times that energy the count
/// stops, since it would overflow. `weight` is the point's share of the facet.
CLEAVE_HD double spent_units(double spent, const FacetStrength& strength, double weight) {
  return weight * 0x1p20 * smaller(spent / strength.fracture_energy, 2000);
}

/// A difference of two rounded totals, since a slow crack spends under one unit in a step.
CLEAVE_HD std::int32_t slip_units(const Spending& spending, const FacetStrength& strength, double weight) {
  const auto units = [&](double spent) {
    return static_cast<std::int32_t>(spent_units(spent, strength, weight * spending.slip_share));
  };
  return units(spending.after) - units(spending.before);
}

}  // namespace cleave::dynamics
