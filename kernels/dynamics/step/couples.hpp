#pragma once

#include "kernels/dynamics/step/gather.hpp"
#include "topology/exec/launch.hpp"

// Where a law's traction does not lie along the jump, the forces on a point's two copies make a couple. Unbalanced, it
// would work as the body turns, and create energy. Forces across the facet's two ends balance it: they come from what
// the law's energy gains as the facet turns under a fixed jump.
namespace cleave::dynamics {

/// On the end of each of a facet's faces. Their starts take the opposite.
template <class X>
CLEAVE_HD Vec2 balancing_force(const StepView<X>& s, FacetId id) {
  double couple = 0;
  for (int point = 0; point < s.cohesive.points; ++point) couple += s.cohesive.couple[s.cohesive.index(id, point)];
  if (couple == 0) return {0, 0};
  const FacetOutline<double> outline = outline_of(s, s.mesh.facets[id]);
  const Vec2 chord0 = outline.edge() + outline.stretch[0], chord1 = outline.edge() + outline.stretch[1];
  // Faces that have turned over a right angle apart give it no arm.
  if (!(dot(chord0, chord1) > 0)) return {0, 0};
  const Vec2 arms = chord0 + chord1;
  return couple / dot(arms, arms) * turn_right(arms);
}

/// On each of the two copies beside a spoke.
template <class X>
CLEAVE_HD Vec2 balancing_force_at(const StepView<X>& s, Spoke spoke) {
  return (spoke.point() == 2 ? 0.0 : 2.0 * spoke.point() - 1) * s.cohesive.balance[spoke.facet()];
}

/// An item for each facet, which keeps the reads in order.
template <class X>
struct BalanceCouples {
  StepView<X> s;

  CLEAVE_HD void operator()(FacetId id) const {
    if (s.mesh.cut_at[id] != kIntact) s.cohesive.balance[id] = balancing_force(s, id);
  }
};

}  // namespace cleave::dynamics
