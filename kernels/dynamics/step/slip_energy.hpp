#pragma once

#include <cstdint>

#include "kernels/materials/cohesive_point.hpp"

// A facet counts the energy that slip has spent in whole units, so that its points can add to it in any order.
namespace cleave::dynamics {

/// What a point has spent per area, in units of 2^-20 of the fracture energy. Past 2,000 times that energy the count
/// stops, since it would overflow. `weight` is the point's share of the facet.
template <class Real>
CLEAVE_HD Real spent_units(Real spent, const BasicStrength<Real>& strength, std::type_identity_t<Real> weight) {
  return weight * 0x1p20 * smaller(spent / strength.fracture_energy, 2000);
}

/// A difference of two rounded totals, since a slow crack spends under one unit in a step.
template <class Real>
CLEAVE_HD PerLane<std::int32_t, Real> slip_units(const BasicSpending<Real>& spending,
                                                 const BasicStrength<Real>& strength,
                                                 std::type_identity_t<Real> weight) {
  const Real after = spent_units(spending.after, strength, weight * spending.slip_share);
  const Real before = spent_units(spending.before, strength, weight * spending.slip_share);
  PerLane<std::int32_t, Real> units;
  for_all_lanes<Real>([&](int lane) {
    units[lane] = static_cast<std::int32_t>(in_lane(after, lane)) - static_cast<std::int32_t>(in_lane(before, lane));
  });
  return units;
}

}  // namespace cleave::dynamics
