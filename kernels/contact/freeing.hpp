#pragma once

#include "kernels/contact/views.hpp"
#include "kernels/dynamics/step/gather.hpp"

// When a cohesive element's faces join the outline. See kFreeingJump.
namespace cleave::contact {

template <class X>
CLEAVE_HD void set_free(const StepView<X>& s, const ContactView<X>& c, FacetId facet) {
  constexpr std::uint32_t kEachPoint = 7 * CohesiveStatus::kFree;
  std::uint32_t& marks = s.cohesive.status[facet].marks;
  if ((atomic_peek(marks) & kEachPoint) != 0 || (atomic_or(marks, kEachPoint) & kEachPoint) != 0) return;
  c.freed[atomic_add(c.counters->free_facets, 1)] = facet;
  if (c.change_room == 0) c.ask_for(kSearch);
}

/// Frees a cohesive element's faces if they have moved far enough against each other.
template <class X>
CLEAVE_HD void free_if_moved(const StepView<X>& s, const ContactView<X>& c, FacetId id) {
  if ((atomic_peek(s.cohesive.status[id].marks) & CohesiveStatus::kFree) != 0) return;
  const Facet facet = s.mesh.facets[id];
  const auto corner = [&](int k) { return undeformed_position(s, facet.element[0], k); };
  const Vec2 edge = corner(next_corner(facet.side[0])) - corner(facet.side[0]);
  const auto& u = s.nodes.displacement;
  const Vec2 chord = edge + u[s.mesh.node_at(facet, 0, 1)] - u[s.mesh.node_at(facet, 0, 0)];
  const bool is_due = *s.clock.step % kStepsBetweenFreeings == 0;
  const double squared_length = dot(edge, edge);
  bool has_moved = false;
  for (int point = 0; point < s.cohesive.points; ++point) {
    const NodeId a = s.mesh.node_at(facet, 0, point), b = s.mesh.node_at(facet, 1, point);
    const Vec2 jump = u[b] - u[a];
    const Vec2 next = mul_add(s.clock.dt, s.nodes.velocity[b] - s.nodes.velocity[a], jump);
    has_moved |= is_due && dot(jump, jump) > kFreeingJump * kFreeingJump * squared_length;
    has_moved |= larger(std::fabs(dot(next, chord)), cross(chord, next)) > kUrgentJump * squared_length;
  }
  if (has_moved) set_free(s, c, id);
}

template <class X, class Visit>
CLEAVE_HD void for_each_cut_at(const StepView<X>& s, ElementId element, int corner, const Visit& visit) {
  const Star star = Star::of(s.mesh, s.mesh.site_of(element, corner));
  for (int k = 0; k < star.spokes; ++k) {
    const FacetId facet = s.mesh.spokes[star.first_spoke + k].facet();
    if (dynamics::is_cohesive(s, facet)) visit(facet);
  }
}

/// A push moves just one of a site's copies, so a hard one would part it from the others within a step. This frees the
/// cuts between them first, and those at their far ends, where the new faces will strike in turn.
template <class X>
CLEAVE_HD void free_cuts_around(const StepView<X>& s, const ContactView<X>& c, std::int32_t point) {
  const int node = c.outline.element_node(point);
  if (node >= 3) return;
  for_each_cut_at(s, c.outline.element_of(point), node, [&](FacetId id) {
    const Facet facet = s.mesh.facets[id];
    if (c.outline.face_on(3 * facet.element[0] + facet.side[0]) != kNone) return;
    for (int end = 0; end < 2; ++end)
      for_each_cut_at(s, facet.element[0], (facet.side[0] + end) % 3, [&](FacetId cut) { set_free(s, c, cut); });
  });
}

/// For a push that moves a point by `shift` in a step, or is about to.
template <class X>
CLEAVE_HD void note_push(const ContactView<X>& c, std::int32_t point, double shift) {
  // The first test mostly saves reading the face, whose size is rounded.
  if (!c.frees_cracks() || !(shift > 0.999 * kUrgentJump * c.scales.shortest)) return;
  if (shift > kUrgentJump * c.outline.face_at(point).size) c.is_struck[point] = 1;
}

}  // namespace cleave::contact
