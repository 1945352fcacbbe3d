#pragma once

#include "kernels/contact/views.hpp"
#include "kernels/dynamics/step/gather.hpp"
#include "kernels/dynamics/step/listed_site.hpp"

// Which faces are free, how they follow each other, and where they are.
namespace cleave::contact {

template <class X>
struct IsOnOutline {
  StepView<X> s;

  CLEAVE_HD bool operator()(std::int32_t side) const {
    const FacetId facet = s.mesh.element_to_facets[side];
    const int law = s.cohesive.facet_to_law[facet];
    if (law >= 0) return (s.cohesive.status[facet].marks & CohesiveStatus::kFree) != 0;
    return law == kNotch || !s.mesh.facets[facet].interior();
  }
};

template <class X>
CLEAVE_HD Vec2 undeformed_position(const StepView<X>& s, ElementId element, int node) {
  const auto corner = [&](int k) { return s.sites.position[s.mesh.site_of(element, k)]; };
  return node < 3 ? corner(node) : 0.5 * (corner(node - 3) + corner(next_corner(node - 3)));
}

/// An item for each of `sides`, which are those that IsOnOutline.
template <class X>
struct LinkFaces {
  StepView<X> s;
  ContactView<X> c;
  View<const std::int32_t, X> sides;

  CLEAVE_HD void operator()(std::int32_t id) const {
    Face& face = c.outline.faces[id];
    face.side = sides[id];
    face.next = lower_bound(c.counters->faces, side_after(face.side), [&](std::int32_t k) { return sides[k]; });
    c.outline.faces[face.next].previous = id;
    face.size = static_cast<float>(shortest_edge(face.side / 3));
    classify(s.mesh.element_to_facets[face.side], face);
    for (int place = 0; place <= s.mesh.order; ++place) {
      const std::int32_t point = c.outline.point_at(id, place);
      const SiteId site = site_at(face.side, c.outline.element_node(point));
      const bool is_driven = (s.sites.kind[site] & dynamics::kDrivenSite) != 0;
      c.outline.driven[point] = is_driven ? dynamics::place_of_site(s.drives.sites, s.drives.site_count, site) : kNone;
      c.first_force[point] = kNone;
    }
  }

 private:
  /// Turns about the side's end, through the body, until it meets the outline again.
  [[nodiscard]] CLEAVE_HD std::int32_t side_after(std::int32_t side) const {
    for (;;) {
      side = side - side % 3 + next_corner(side % 3);
      if (IsOnOutline<X>{s}(side)) return side;
      const Facet facet = s.mesh.facets[s.mesh.element_to_facets[side]];
      const bool is_first = facet.element[0] == side / 3;
      side = is_first ? 3 * facet.element[1] + facet.side[1] : 3 * facet.element[0] + facet.side[0];
    }
  }

  [[nodiscard]] CLEAVE_HD double shortest_edge(ElementId element) const {
    const auto edge = [&](int k) {
      return norm(undeformed_position(s, element, next_corner(k)) - undeformed_position(s, element, k));
    };
    return smaller(edge(0), smaller(edge(1), edge(2)));
  }

  CLEAVE_HD void classify(FacetId facet, Face& face) const {
    const int law = s.cohesive.facet_to_law[facet];
    face.friction = law >= 0 ? s.cohesive.laws[law].friction : 0;
    face.kind = law >= 0 ? FaceKind::kCrack : law == kNotch ? FaceKind::kSlit : FaceKind::kBoundary;
    if (!c.is_general) face.kind = FaceKind::kInert;
    if (law != kNotch) return;
    const std::int32_t place =
        lower_bound(c.closed_notch_count, facet, [&](std::int32_t k) { return c.closed_notches[k].facet; });
    if (place == c.closed_notch_count || c.closed_notches[place].facet != facet) return;
    face.kind = FaceKind::kClosedNotch;
    face.friction = c.closed_notches[place].friction;
  }

  /// Of a split mid-side node's two copies, the lower has the site's id.
  [[nodiscard]] CLEAVE_HD SiteId site_at(std::int32_t side, int node) const {
    if (node < 3) return s.mesh.site_of(side / 3, node);
    const Facet facet = s.mesh.facets[s.mesh.element_to_facets[side]];
    const NodeId first = s.mesh.node_at(facet, 0, 2);
    return first < s.mesh.site_count ? first : s.mesh.node_at(facet, 1, 2);
  }
};

/// Reads a point's node, and says whether it has moved too far since the last search.
template <class X>
CLEAVE_HD bool place_point(const StepView<X>& s, const ContactView<X>& c, std::int32_t point) {
  const ElementId element = c.outline.element_of(point);
  const int element_node = c.outline.element_node(point);
  const NodeId node = s.mesh.element_to_nodes[s.mesh.index(element, element_node)];
  const Vec2 position = undeformed_position(s, element, element_node) + s.nodes.displacement[node];
  c.outline.points[point] = {position, s.nodes.velocity[node]};
  c.outline.movers[point] = {{0, 0}, s.nodes.inverse_mass[node], 0, node};
  c.stirred[point] = 0;
  if (!c.is_near.empty()) c.is_near[point] = 0;
  const Vec2 moved = position - c.outline.searched_at[point];
  return dot(moved, moved) > c.scales.skin * c.scales.skin;
}

/// Frees a cohesive element's faces if they have moved far enough against each other.
template <class X>
CLEAVE_HD bool free_if_moved(const StepView<X>& s, FacetId id) {
  std::uint32_t& marks = s.cohesive.status[id].marks;
  if ((marks & CohesiveStatus::kFree) != 0) return false;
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
  if (!has_moved) return false;
  marks |= 7 * CohesiveStatus::kFree;  // for each point
  return true;
}

/// Frees the cohesive elements that part the copies of a point's site.
template <class X>
CLEAVE_HD void free_cuts_at(const StepView<X>& s, const ContactView<X>& c, std::int32_t point) {
  const int node = c.outline.element_node(point);
  if (node >= 3) return;
  const Star star = Star::of(s.mesh, s.mesh.site_of(c.outline.element_of(point), node));
  const auto leader = [&](int slot) { return s.mesh.leaders[star.first_incidence + slot]; };
  for (int k = 0; k < star.spokes; ++k) {
    const Spoke spoke = s.mesh.spokes[star.first_spoke + k];
    if (leader(spoke.slot[0]) == leader(spoke.slot[1]) || s.cohesive.facet_to_law[spoke.facet()] < 0) continue;
    if ((atomic_or(s.cohesive.status[spoke.facet()].marks, 7 * CohesiveStatus::kFree) & CohesiveStatus::kFree) != 0)
      continue;
    atomic_add(c.counters->free_facets, 1);
    atomic_or(c.counters->late_needs, kNewFaces);
  }
}

/// An item for each point, and then for each cohesive element.
template <class X>
struct WatchOutline {
  StepView<X> s;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const std::int32_t cohesive = item - c.counters->points;
    if (cohesive < 0) {
      if (place_point(s, c, item)) ask_for(kSearch);
    } else if (free_if_moved(s, s.cohesive.inserted.items[cohesive])) {
      atomic_add(c.counters->free_facets, 1);
      ask_for(kNewFaces);
    }
  }

  CLEAVE_HD void ask_for(Need need) const {
    if ((atomic_peek(c.counters->needs) & need) == 0) atomic_or(c.counters->needs, need);
  }
};

/// An item for each point.
template <class X>
struct FitDiscs {
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t point) const {
    const OutlineView<X>& outline = c.outline;
    if (c.counters->needs != 0 || !outline.is_vertex(point)) return;
    const std::int32_t before = outline.previous_vertex(point);
    const Vec2 in = unit(outline.position(before + 1) - outline.position(before));
    const Vec2 out = unit(outline.position(point + 1) - outline.position(point));
    const Vec2 sum = in + out;
    const double size = smaller(outline.face_at(point).size, outline.face_at(before).size);
    Disc disc{.tangent = out,
              .inset = smaller(kInset * size, c.scales.most_inset),
              .is_convex = cross(in, out) > 0,
              .is_smooth = dot(in, out) > 0.99};
    if (dot(sum, sum) > 0.01) {
      disc.inward = unit(turn_left(sum));
    } else {
      // A fold of under 3 degrees is a crack's tip, even if its faces overlap a little, so the body lies ahead of it.
      disc.is_convex = disc.is_convex && dot(sum, sum) > 0.0025;
      disc.inward = unit(disc.is_convex ? out - in : in - out);
    }
    outline.disc(point) = disc;
  }
};

}  // namespace cleave::contact
