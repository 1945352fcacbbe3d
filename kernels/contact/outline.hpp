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

/// The points of a side at step n. In T3 the last repeats the second.
struct SidePoints {
  static constexpr int kMost = 3;

  NodeId nodes[kMost];
  Vec2 positions[kMost];

  template <class X>
  static CLEAVE_HD SidePoints of(const StepView<X>& s, const OutlineView<X>& outline, std::int32_t side) {
    const Vec2 start = undeformed_position(s, side / 3, side % 3);
    const Vec2 end = undeformed_position(s, side / 3, next_corner(side % 3));
    SidePoints points{{}, {start, outline.order == 2 ? 0.5 * (start + end) : end, end}};
    CLEAVE_UNROLL
    for (int place = 0; place < kMost; ++place) {
      points.nodes[place] = s.mesh.element_to_nodes[s.mesh.index(side / 3, outline.element_node(side, place))];
      points.positions[place] += s.nodes.displacement[points.nodes[place]];
    }
    return points;
  }
};

/// Calls `visit(point, place)` for each of a face's points.
template <class X, class Visit>
CLEAVE_HD void for_each_point(const OutlineView<X>& outline, std::int32_t face, const Visit& visit) {
  CLEAVE_UNROLL
  for (int place = 0; place < SidePoints::kMost; ++place) {
    if (place < 2 || outline.order == 2) visit(outline.point_at(face, place), place);
  }
}

/// Reads a face's nodes for the next step.
template <class X>
CLEAVE_HD SidePoints place_face(const StepView<X>& s, const ContactView<X>& c, std::int32_t id) {
  const OutlineView<X>& outline = c.outline;
  const Face face = outline.faces[id];
  const SidePoints points = SidePoints::of(s, outline, face.side);
  // All are read first, since a read could not pass a store.
  RoughVec2 velocities[SidePoints::kMost];
  CLEAVE_UNROLL
  for (int place = 0; place < SidePoints::kMost; ++place)
    velocities[place] = rough(s.nodes.velocity[points.nodes[place]]);
  for_each_point(outline, id, [&](std::int32_t point, int place) {
    outline.nodes[point] = {static_cast<std::uint32_t>(points.nodes[place]), face.driven >> place & 1U};
    outline.old_velocities[point] = velocities[place];
    outline.poses[point] = {points.positions[place], {}};
    if (!c.is_near.empty()) c.is_near[point] = 0;
  });
  return points;
}

/// An item for each face.
template <class X>
struct PlaceFaces {
  StepView<X> s;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t face) const { place_face(s, c, face); }
};

template <class X>
CLEAVE_HD void note_search(const ContactView<X>& c, std::int32_t face, const SidePoints& points) {
  for_each_point(c.outline, face, [&](std::int32_t point, int place) {
    c.outline.searched_at[point] = LatticePoint::nearest(c.scales.units * points.positions[place]);
  });
}

/// Of a split mid-side node's two copies, the lower has the site's id.
template <class X>
CLEAVE_HD SiteId site_at(const StepView<X>& s, std::int32_t side, int node) {
  if (node < 3) return s.mesh.site_of(side / 3, node);
  const Facet facet = s.mesh.facets[s.mesh.element_to_facets[side]];
  const NodeId copy = s.mesh.node_at(facet, 0, 2);
  return copy < s.mesh.site_count ? copy : s.mesh.node_at(facet, 1, 2);
}

template <class X>
CLEAVE_HD void number_face(const OutlineView<X>& outline, std::int32_t face, std::int32_t side) {
  outline.faces[face].side = side;
  outline.side_to_face[side] = face + 1;
}

/// An item for each of the sides on the outline. No face ever leaves the outline, so each old number is replaced.
template <class X>
struct NumberFaces {
  ContactView<X> c;
  View<std::int32_t, X> sides, old_to_face;

  CLEAVE_HD void operator()(std::int32_t face) const {
    const std::int32_t side = sides[face], old = c.outline.face_on(side);
    if (old != kNone) old_to_face[old] = face;
    number_face(c.outline, face, side);
  }
};

/// An item for each new face.
template <class X>
struct LinkFaces {
  StepView<X> s;
  ContactView<X> c;
  bool places;  // unless a whole search will

  CLEAVE_HD void operator()(std::int32_t item) const {
    const std::int32_t first = c.counters->first_new_face(), id = first + item;
    Face face{.side = c.outline.faces[id].side};
    const Neighbors neighbors = c.outline.neighbors[id] = {face_beside(face.side, 1), face_beside(face.side, 2)};
    if (neighbors.next < first) c.outline.neighbors[neighbors.next].previous = id;
    if (neighbors.previous < first) c.outline.neighbors[neighbors.previous].next = id;
    face.size = static_cast<float>(shortest_edge(face.side / 3));
    classify(s.mesh.element_to_facets[face.side], face);
    for_each_point(c.outline, id, [&](std::int32_t point, int place) {
      const SiteId site = site_at(s, face.side, c.outline.element_node(face.side, place));
      if ((s.sites.kind[site] & dynamics::kDrivenSite) != 0) face.driven |= 1U << place;
      if (c.frees_cracks()) c.is_struck[point] = 0;
    });
    c.outline.faces[id] = face;
    c.last.first_links[id] = 0;
    if (places) note_search(c, id, place_face(s, c, id));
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
    face.friction = friction_bits(law >= 0 ? s.cohesive.laws[law].friction : 0);
    face.kind = law >= 0 ? FaceKind::kCrack : law == kNotch ? FaceKind::kSlit : FaceKind::kBoundary;
    if (!c.is_general || law == kEndOfPart) face.kind = FaceKind::kInert;
    if (law != kNotch) return;
    const std::int32_t place =
        lower_bound(c.closed_notch_count, facet, [&](std::int32_t k) { return c.closed_notches[k].facet; });
    if (place == c.closed_notch_count || c.closed_notches[place].facet != facet) return;
    face.kind = FaceKind::kClosedNotch;
    face.friction = friction_bits(c.closed_notches[place].friction);
  }
};

/// Of the cohesive element at that place in their list.
template <class X>
CLEAVE_HD void watch_crack(const StepView<X>& s, const ContactView<X>& c, std::int32_t item) {
  const FacetId facet = s.cohesive.inserted.items[item];
  if (is_free(s, facet)) return;
  const CrackNodes nodes = CrackNodes::of(s.mesh, facet);
  free_those_that_moved<double>(s, c, &facet, &nodes);
}

template <class X>
CLEAVE_HD void note_move(const ContactView<X>& c, std::int32_t face, const SidePoints& points) {
  note_search(c, face, points);
  const std::int32_t place = atomic_add(c.counters->moved, 1);
  if (place >= c.change_room) return c.ask_for(kSearch);
  c.moved[place] = face;
}

template <class X>
CLEAVE_HD void watch_face(const StepView<X>& s, const ContactView<X>& c, std::int32_t face) {
  LatticePoint searched_at[SidePoints::kMost]{};
  unsigned struck = 0;  // a bit for each point
  for_each_point(c.outline, face, [&](std::int32_t point, int place) {
    searched_at[place] = c.outline.searched_at[point];
    if (c.frees_cracks()) struck |= static_cast<unsigned>(c.is_struck[point]) << place;
  });
  const SidePoints points = place_face(s, c, face);
  float farthest = 0;
  for_each_point(c.outline, face, [&](std::int32_t /*point*/, int place) {
    const RoughVec2 travel = LatticePoint::nearest(c.scales.units * points.positions[place]) - searched_at[place];
    farthest = larger(dot(travel, travel), farthest);
  });
  if (farthest > c.scales.skin * c.scales.skin) note_move(c, face, points);
  for (std::int32_t point = c.outline.point_at(face, 0); struck != 0; struck >>= 1, ++point) {
    if ((struck & 1U) == 0) continue;
    c.is_struck[point] = 0;
    free_cuts_around(s, c, point);
  }
}

/// An item for each cohesive element, and then for each face.
template <class X>
struct WatchOutline {
  static constexpr int kResidentBlocks = 6;
  StepView<X> s;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const std::int32_t cracks = c.frees_cracks() ? *s.cohesive.inserted.count : 0;
    item < cracks ? watch_crack(s, c, item) : watch_face(s, c, item - cracks);
  }
};

/// A CPU has a form of its own.
template <class X>
void watch_outline(X& exec, Extent items, const WatchOutline<X>& work) {
  exec.for_each("contact_outline", items, work);
}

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
      faces_before[lane] = place > 0 ? first + lane : outline.neighbors[first + lane].previous;
      before[lane] = outline.point_at(faces_before[lane], place > 0 ? place - 1 : outline.order - 1);
    });
    const auto [run_in, run_out] = from_records<FromEnds, Real>([&](int lane) -> FromEnds<float> {
      const auto run = [&](std::int32_t start) { return rough(outline.position(start + 1) - outline.position(start)); };
      return {run(before[lane]), run(points[lane])};
    });
    const Vector2<Real> in = unit(run_in), out = unit(run_out), sum = in + out;
    // A fold of under 3 degrees is a crack's tip, even if its faces overlap a little, so the body lies ahead of it.
    const MaskOf<Real> is_convex = (cross(in, out) > 0) & (dot(sum, sum) > 0.0025F);
    const Vector2<Real> inward =
        unit(choose(dot(sum, sum) > 0.01F, turn_left(sum), choose(is_convex, out - in, in - out)));
    const Real size = from_lanes<Real>([&](int lane) { return outline.faces[first + lane].size; });
    const Real size_before = from_lanes<Real>([&](int lane) { return outline.faces[faces_before[lane]].size; });
    const Real inset = smaller(rough(kInset) * smaller(size, size_before), Real(c.scales.most_inset));
    const BasicDisc<Real> disc{out, inset * inward};
    to_records(disc, [&](int lane) -> Disc& { return outline.disc(points[lane]); });
    if (place == 0) to_records(disc, [&](int lane) -> Disc& { return outline.disc(before[lane] + 1); });
  }
};

}  // namespace cleave::contact
