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
  c.freed[atomic_add(c.counters->free_facets, 1) % c.freed_room] = facet;
  if (c.change_room == 0) c.ask_for(kSearch);
}

template <class X>
CLEAVE_HD bool is_free(const StepView<X>& s, FacetId facet) {
  return (atomic_peek(s.cohesive.status[facet].marks) & CohesiveStatus::kFree) != 0;
}

/// The ids through which a cohesive element's motion is read.
struct CrackNodes {
  SiteId ends[2];
  NodeId pairs[3][2];  // for each point, its node on each face. In T3 the last repeats the first

  template <class X>
  static CLEAVE_HD CrackNodes of(const CutMeshView<X>& mesh, FacetId id) {
    const Facet facet = mesh.facets[id];
    const auto end = [&](int point) { return mesh.site_of(facet.element[0], facet_node(facet.side[0], 0, point)); };
    const auto node = [&](int face, int point) { return mesh.node_at(facet, face, point); };
    const int last = mesh.order == 2 ? 2 : 0;
    return {{end(0), end(1)}, {{node(0, 0), node(1, 0)}, {node(0, 1), node(1, 1)}, {node(0, last), node(1, last)}}};
  }
};

/// How a cohesive element's faces have moved against each other.
template <class Real>
struct CrackMotion {
  MaskOf<Real> is_apart;       // by kFreeingJump
  MaskOf<Real> slips, closes;  // by kUrgentJump, in the next step
};

/// Each lane has one of `nodes`.
template <class Real, class X>
CLEAVE_HD CrackMotion<Real> motion_of(const StepView<X>& s, const CrackNodes* nodes) {
  const auto end = [&](int k) {
    return from_lanes<Real>([&](int lane) -> const Vec2& { return s.sites.position[nodes[lane].ends[k]]; });
  };
  const auto at = [&](const auto& values, int point, int face) {
    return from_lanes<Real>([&](int lane) -> const Vec2& { return values[nodes[lane].pairs[point][face]]; });
  };
  const auto& u = s.nodes.displacement;
  const Vector2<Real> edge = end(1) - end(0), chord = edge + at(u, 1, 0) - at(u, 0, 0);
  Real jump_squared = 0, slip = 0, closing = 0;  // the last two times the chord's length
  CLEAVE_UNROLL
  for (int point = 0; point < 3; ++point) {
    const Vector2<Real> jump = at(u, point, 1) - at(u, point, 0);
    const Vector2<Real> next =
        mul_add(s.clock.dt, at(s.nodes.velocity, point, 1) - at(s.nodes.velocity, point, 0), jump);
    jump_squared = larger(dot(jump, jump), jump_squared);
    slip = larger(magnitude(dot(next, chord)), slip);
    closing = larger(cross(chord, next), closing);
  }
  const Real urgent = kUrgentJump * dot(edge, edge);
  return {jump_squared > kFreeingJump * kFreeingJump * dot(edge, edge), slip > urgent, closing > urgent};
}

template <class X, class Visit>
CLEAVE_HD void for_each_cut_at(const StepView<X>& s, ElementId element, int corner, const Visit& visit) {
  const Star star = Star::of(s.mesh, s.mesh.site_of(element, corner));
  for (int k = 0; k < star.spokes; ++k) {
    const FacetId facet = s.mesh.spokes[star.first_spoke + k].facet();
    if (dynamics::is_cohesive(s, facet)) visit(facet);
  }
}

template <class X, class Visit>
CLEAVE_HD void for_each_cut_beside(const StepView<X>& s, FacetId id, const Visit& visit) {
  const Facet facet = s.mesh.facets[id];
  for (int end = 0; end < 2; ++end) for_each_cut_at(s, facet.element[0], (facet.side[0] + end) % 3, visit);
}

/// Unlike is_free, it does not change while the cracks are watched.
template <class X>
CLEAVE_HD bool is_on_outline(const StepView<X>& s, const ContactView<X>& c, FacetId id) {
  const Facet facet = s.mesh.facets[id];
  return c.outline.face_on(3 * facet.element[0] + facet.side[0]) != kNone;
}

/// At the tip of a free crack only the cuts around it keep its faces apart. Where one of those opens, they may sink
/// into each other as far, so that one cannot wait.
template <class X>
CLEAVE_HD bool closes_a_free_crack(const StepView<X>& s, const ContactView<X>& c, FacetId facet) {
  bool closes = false;
  for_each_cut_beside(s, facet, [&](FacetId cut) {
    if (closes || !is_on_outline(s, c, cut)) return;
    const CrackNodes nodes = CrackNodes::of(s.mesh, cut);
    closes = motion_of<double>(s, &nodes).closes;
  });
  return closes;
}

/// Each lane has one of `facets`, with its `nodes`.
template <class Real, class X>
CLEAVE_HD void free_those_that_moved(const StepView<X>& s, const ContactView<X>& c, const FacetId* facets,
                                     const CrackNodes* nodes) {
  const CrackMotion<Real> motion = motion_of<Real>(s, nodes);
  const MaskOf<Real> is_urgent = motion.slips || motion.closes;
  for_each_lane(is_urgent || motion.is_apart, [&](int lane) {
    if (in_lane(is_urgent, lane) || *s.clock.step % kStepsBetweenFreeings == 0 ||
        closes_a_free_crack(s, c, facets[lane]))
      set_free(s, c, facets[lane]);
  });
}

/// A push moves just one of a site's copies, so a hard one would part it from the others within a step. This frees the
/// cuts between them first, and those at their far ends, where the new faces will strike in turn.
template <class X>
CLEAVE_HD void free_cuts_around(const StepView<X>& s, const ContactView<X>& c, std::int32_t point) {
  const int node = c.outline.element_node(point);
  if (node >= 3) return;
  for_each_cut_at(s, c.outline.element_of(point), node, [&](FacetId id) {
    if (!is_on_outline(s, c, id)) for_each_cut_beside(s, id, [&](FacetId cut) { set_free(s, c, cut); });
  });
}

/// False if note_push would do nothing, whichever the point.
template <class X>
CLEAVE_HD bool may_strike(const ContactView<X>& c, double shift) {
  return c.frees_cracks() && shift > kUrgentJump * c.scales.least_size();
}

/// For a push that moves a point by `shift` in a step, or is about to.
template <class X>
CLEAVE_HD void note_push(const ContactView<X>& c, std::int32_t point, double shift) {
  if (may_strike(c, shift) && shift > kUrgentJump * c.outline.face_at(point).size) c.is_struck[point] = 1;
}

}  // namespace cleave::contact
