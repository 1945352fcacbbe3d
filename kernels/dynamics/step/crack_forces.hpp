#pragma once

#include "kernels/dynamics/step/views.hpp"

// General contact changes a copy's velocity after its site has booked the work of its cracks. So the site leaves their
// forces behind, and contact books the rest.
namespace cleave::dynamics {

/// Of a point, on its first copy.
template <class Real>
CLEAVE_HD CrackForces<Vector2<Real>> forces_of(const CohesivePoint<Real>& point) {
  const auto force = [&](FacetComponents<Real> traction) {
    return choose(point.carries, point.area * point.frame.compose(traction), {0, 0});
  };
  return {force({positive_part(point.traction.normal), point.traction.shear - point.friction_traction}),
          force({smaller(point.traction.normal, 0), 0}), force({0, point.friction_traction})};
}

/// For the k-th copy of a ring. `balancing` is the force that balances its cracks' couples.
template <class X, class Ring, class Real>
CLEAVE_HD void leave_crack_forces(const StepView<X>& s, const Ring& ring, const Link<typename Ring::Point>& link, int k,
                                  MaskOf<Real> exists, Vector2<Real> balancing) {
  using Forces = CrackForces<Vector2<Real>>;
  const auto of_point = [](const Link<typename Ring::Point>& owner) { return forces_of<Real>(owner.point); };
  const bool is_pair = Ring::kPoints == Points::kOne;
  // A pair lies on the outline only if its faces are free.
  if constexpr (Ring::kPoints == Points::kOne) {
    exists = exists && ring.link(0).point.is_free;
    if (!any_lane(exists)) return;
  }
  const Forces after = is_pair && k == 1 ? Forces{} : of_point(link);
  const Forces before = is_pair && k == 0 ? Forces{} : ring.previous(k, of_point);
  const Forces sum{after.cohesive - before.cohesive + balancing, after.contact - before.contact,
                   after.friction - before.friction};
  const PerLane<Vec2, Real> cohesive = lanes_of(sum.cohesive), contact = lanes_of(sum.contact),
                            friction = lanes_of(sum.friction);
  for_each_lane(exists, [&](int lane) {
    s.nodes.crack_forces[link.copy.node[lane]] = {rough(cohesive[lane]), rough(contact[lane]), rough(friction[lane])};
  });
}

}  // namespace cleave::dynamics
