#pragma once

#include "kernels/dynamics/step/site_update.hpp"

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
  const FacetOutline outline = outline_of(s, s.mesh.facets[id]);
  const auto chord = [&](int face) {
    return edge_of(outline) + s.nodes.displacement[outline.ends[face][1]] - s.nodes.displacement[outline.ends[face][0]];
  };
  // Faces that have turned over a right angle apart give it no arm.
  if (!(dot(chord(0), chord(1)) > 0)) return {0, 0};
  const Vec2 arms = chord(0) + chord(1);
  return couple / dot(arms, arms) * turn_right(arms);
}

/// Runs before the forces are summed, to give the copies their balancing forces, and again once they have `moved`. Each
/// time it books one half of the step's work. An item for each listed site.
template <class X>
struct BalanceCouples {
  AdvanceListedSites<false, X> listed;
  bool moved;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const StepView<X>& s = listed.s;
    const Star star = listed.site_at(item).star;
    if (star.spokes == 0 || s.mesh.spokes[star.first_spoke].point() == 2) return;
    const auto leader = [&](int slot) { return s.mesh.leaders[star.first_incidence + slot]; };
    const auto force_on = [&](int slot) -> Vec2& { return s.nodes.balancing_force[star.node(leader(slot))]; };
    for (int slot = 0; !moved && slot < star.valence; ++slot) force_on(slot) = {0, 0};
    for (int k = 0; !moved && k < star.spokes; ++k) {
      const Spoke spoke = s.mesh.spokes[star.first_spoke + k];
      const Vec2 force = (spoke.point() == 1 ? 1.0 : -1.0) * balancing_force(s, spoke.facet());
      force_on(spoke.slot[0]) += force;
      force_on(spoke.slot[1]) += force;
    }
    double against = 0;
    for (int slot = 0; slot < star.valence; ++slot) {
      if (leader(slot) == slot) against -= dot(force_on(slot), s.nodes.velocity[star.node(slot)]);
    }
    if (against != 0) (moved ? Power{0, against} : Power{against, 0}).book(s.clock, s.sites.work[star.site].cohesive);
  }
};

template <class X>
void balance_couples(X& exec, const StepView<X>& s, bool moved) {
  const BalanceCouples<X> work{{s}, moved};
  if (s.cohesive.has_couples()) exec.for_each("couples", work.listed.extent(), work);
}

}  // namespace cleave::dynamics
