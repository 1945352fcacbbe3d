#pragma once

#include "kernels/contact/freeing.hpp"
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

/// Reads a point's node for the next step, and returns its position.
template <class X>
CLEAVE_HD Vec2 place_point(const StepView<X>& s, const ContactView<X>& c, std::int32_t point) {
  const OutlineView<X>& outline = c.outline;
  const NodeId node = s.mesh.element_to_nodes[outline.mesh_places[point]];
  const Vec2 position = outline.undeformed[point] + s.nodes.displacement[node];
  const Vec2 velocity = s.nodes.velocity[node];
  outline.mover(point) = {{0, 0}, s.nodes.inverse_mass[node], 0};
  outline.nodes[point] = node;
  outline.motions[point] = {position, velocity};
  c.stirred[point] = 0;
  if (!c.is_near.empty()) c.is_near[point] = 0;
  return position;
}

template <class X>
CLEAVE_HD void number_face(const OutlineView<X>& outline, std::int32_t face, std::int32_t side) {
  outline.faces[face].side = side;
  outline.side_to_face[side] = face + 1;
}

/// An item for each of the sides that are selected. No face ever leaves the outline, so each old number is replaced.
template <class X>
struct NumberFaces {
  ContactView<X> c;
  View<std::int64_t, X> old_to_face;

  CLEAVE_HD void operator()(std::int32_t face) const {
    const std::int32_t side = c.selected[face], old = c.outline.face_on(side);
    if (old != kNone) old_to_face[old] = face;
    number_face(c.outline, face, side);
  }
};

/// An item for each new face.
template <class X>
struct LinkFaces {
  StepView<X> s;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const std::int32_t first = c.counters->first_new_face(), id = first + item;
    Face& face = c.outline.faces[id];
    face.next = face_beside(face.side, 1);
    face.previous = face_beside(face.side, 2);
    if (face.next < first) c.outline.faces[face.next].previous = id;
    if (face.previous < first) c.outline.faces[face.previous].next = id;
    face.first_pair = 0;
    face.size = static_cast<float>(shortest_edge(face.side / 3));
    classify(s.mesh.element_to_facets[face.side], face);
    for (int place = 0; place <= s.mesh.order; ++place) {
      const std::int32_t point = c.outline.point_at(id, place);
      const int node = c.outline.element_node(point);
      c.outline.mesh_places[point] = s.mesh.index(face.side / 3, node);
      c.outline.undeformed[point] = undeformed_position(s, face.side / 3, node);
      const SiteId site = site_at(face.side, node);
      const bool is_driven = (s.sites.kind[site] & dynamics::kDrivenSite) != 0;
      c.outline.driven[point] = is_driven ? dynamics::place_of_site(s.drives.sites, s.drives.with_ghosts, site) : kNone;
      c.first_force[point] = kNone;
      if (c.frees_cracks()) c.is_struck[point] = 0;
      c.outline.searched_at[point] = place_point(s, c, point);
    }
  }

 private:
  /// Turns through the body until it meets the outline again: about the side's end if `turn` is 1, or its start if 2.
  [[nodiscard]] CLEAVE_HD std::int32_t face_beside(std::int32_t side, int turn) const {
    for (;;) {
      side = side - side % 3 + (side + turn) % 3;
      if (const std::int32_t face = c.outline.face_on(side); face != kNone) return face;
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
    if (!c.is_general || law == kEndOfPart) face.kind = FaceKind::kInert;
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
    const NodeId copy = s.mesh.node_at(facet, 0, 2);
    return copy < s.mesh.site_count ? copy : s.mesh.node_at(facet, 1, 2);
  }
};

/// An item for each cohesive element, and then for each point.
template <class X>
struct WatchOutline {
  static constexpr int kResidentBlocks = 8;
  StepView<X> s;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    item < crack_count() ? watch_crack(item) : watch_point(item - crack_count());
  }

  [[nodiscard]] CLEAVE_HD std::int32_t crack_count() const { return c.frees_cracks() ? *s.cohesive.inserted.count : 0; }

  CLEAVE_HD void watch_crack(std::int32_t item) const {
    const FacetId facet = s.cohesive.inserted.items[item];
    if (is_free(s, facet)) return;
    const CrackNodes nodes = CrackNodes::of(s.mesh, facet);
    free_those_that_moved<double>(s, c, &facet, &nodes);
  }

  CLEAVE_HD void watch_point(std::int32_t point) const {
    const bool is_struck = c.frees_cracks() && c.is_struck[point] != 0;
    const Vec2 searched_at = c.outline.searched_at[point], position = place_point(s, c, point);
    if (dot(position - searched_at, position - searched_at) > c.scales.skin * c.scales.skin) note_move(point, position);
    if (!is_struck) return;
    c.is_struck[point] = 0;
    free_cuts_around(s, c, point);
  }

 private:
  CLEAVE_HD void note_move(std::int32_t point, Vec2 position) const {
    c.outline.searched_at[point] = position;
    const std::int32_t place = atomic_add(c.counters->moved, 1);
    if (place >= c.change_room) return c.ask_for(kSearch);
    c.moved[place] = c.outline.face_of(point);
  }
};

/// An item for each vertex.
template <class X>
struct FitDiscs {
  static constexpr int kResidentBlocks = 8;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const std::int32_t face = c.outline.order == 2 ? item / 2 : item;
    if (atomic_peek(c.counters->needs) == 0) fit<float>(face, item - c.outline.order * face);
  }

  /// At one `place` of as many faces from `first` on as there are lanes.
  template <class Real>
  CLEAVE_HD void fit(std::int32_t first, int place) const {
    const OutlineView<X>& outline = c.outline;
    PerLane<std::int32_t, Real> points, before, faces_before;
    for_all_lanes<Real>([&](int lane) {
      points[lane] = outline.point_at(first + lane, place);
      faces_before[lane] = place > 0 ? first + lane : outline.faces[first + lane].previous;
      before[lane] = outline.point_at(faces_before[lane], place > 0 ? place - 1 : outline.order - 1);
    });
    const auto tangent = [&](const PerLane<std::int32_t, Real>& segments) {
      const auto start = [&](int lane) { return segments[lane]; };
      return unit(outline.template motion_between<Real>(start, [&](int lane) { return start(lane) + 1; }).position);
    };
    const Vector2<Real> in = tangent(before), out = tangent(points), sum = in + out;
    // A fold of under 3 degrees is a crack's tip, even if its faces overlap a little, so the body lies ahead of it.
    const MaskOf<Real> is_convex = (cross(in, out) > 0) & (dot(sum, sum) > 0.0025F), is_smooth = dot(in, out) > 0.99F;
    const Vector2<Real> inward =
        unit(choose(dot(sum, sum) > 0.01F, turn_left(sum), choose(is_convex, out - in, in - out)));
    const Real size = from_lanes<Real>([&](int lane) { return outline.faces[first + lane].size; });
    const Real size_before = from_lanes<Real>([&](int lane) { return outline.faces[faces_before[lane]].size; });
    const Real inset = smaller(rough(kInset) * smaller(size, size_before), Real(c.scales.most_inset));
    const FlagsOf<Real> next = from_lanes<Real>([&](int lane) -> std::uint32_t {
      const Face& face = outline.faces[first + lane];
      return (place + 1 < outline.order ? points[lane] + 1 : outline.point_at(face.next, 0)) << Disc::kFlagBits;
    });
    const FlagsOf<Real> flagged = with_flag(with_flag(next, is_convex, Disc::kConvex), is_smooth, Disc::kSmooth);
    to_records(BasicDisc<Real>{out, inset * inward, in, size, flagged},
               [&](int lane) -> Disc& { return outline.disc(points[lane]); });
  }
};

}  // namespace cleave::contact
