#pragma once

#include "kernels/contact/constraint_list.hpp"
#include "kernels/contact/tables.hpp"
#include "kernels/dynamics/step/views.hpp"

namespace cleave::contact {

using dynamics::StepView;

/// The free faces of the mesh as it is cut. They form closed loops.
template <class X>
struct OutlineView {
  int order;
  std::uint32_t faces_per_point;  // times 2^32 and rounded up, which saves a division
  View<Face, X> faces;
  View<std::int32_t, X> side_to_face;  // plus one, so 0 is none
  View<std::int32_t, X> mesh_places;   // in element_to_nodes; for each point, like the next four
  View<Vec2, X> undeformed;
  View<NodeId, X> nodes;
  View<Motion, X> motions;
  View<Vec2, X> searched_at;     // its position when its pairs were listed
  View<Mover, X> movers;         // at place_of_mover; see mover_of too
  std::int32_t first_end;        // where a GPU keeps the movers of the faces' ends
  View<std::int32_t, X> driven;  // for each point, its site's place among the driven ones, or kNone
  View<Disc, X> discs;           // at place_of_vertex
  Owned own;

  [[nodiscard]] CLEAVE_HD bool owns(std::int32_t point) const { return own.is_all() || own.has_node(nodes[point]); }
  /// Of the face that has this point. A middle goes with one of the ends.
  [[nodiscard]] CLEAVE_HD bool owns_some_of(std::int32_t point) const {
    return owns(point_at(face_of(point), 0)) || owns(point_at(face_of(point), order));
  }
  [[nodiscard]] CLEAVE_HD std::int32_t point_at(std::int32_t face, int place) const {
    return (order + 1) * face + place;
  }
  [[nodiscard]] CLEAVE_HD std::int32_t face_of(std::int32_t point) const {
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(point) * std::uint64_t{faces_per_point} >> 32);
  }
  /// A GPU is short of bandwidth, so it keeps the vertices' entries together. A CPU is short of time to find them.
  [[nodiscard]] CLEAVE_HD std::int32_t place_of_vertex(std::int32_t vertex) const {
    return kIsCpu<X> ? vertex : vertex - face_of(vertex);
  }
  [[nodiscard]] CLEAVE_HD std::int32_t face_on(std::int32_t side) const { return side_to_face[side] - 1; }
  [[nodiscard]] CLEAVE_HD int place_of(std::int32_t point) const { return point - point_at(face_of(point), 0); }
  [[nodiscard]] CLEAVE_HD const Face& face_at(std::int32_t point) const { return faces[face_of(point)]; }
  [[nodiscard]] CLEAVE_HD ElementId element_of(std::int32_t point) const { return face_at(point).side / 3; }
  [[nodiscard]] CLEAVE_HD bool is_vertex(std::int32_t point) const { return place_of(point) < order; }
  [[nodiscard]] CLEAVE_HD Vec2 position(std::int32_t point) const { return motions[point].position; }
  [[nodiscard]] CLEAVE_HD Vec2 old_velocity(std::int32_t point) const { return motions[point].old_velocity; }
  [[nodiscard]] CLEAVE_HD std::int32_t place_of_mover(std::int32_t point) const {
    return kIsCpu<X> || is_vertex(point) ? place_of_vertex(point) : first_end + face_of(point);
  }
  [[nodiscard]] CLEAVE_HD Mover& mover(std::int32_t point) const { return movers[place_of_mover(point)]; }
  [[nodiscard]] CLEAVE_HD Disc& disc(std::int32_t vertex) const { return discs[place_of_vertex(vertex)]; }
  /// In each lane, that of the point `to(lane)` as seen from `from(lane)`.
  template <class Real, class From, class To>
  [[nodiscard]] CLEAVE_HD BasicMotion<Real> motion_between(const From& from, const To& to) const {
    return from_records<BasicMotion, Real>([&](int lane) { return seen_from(motions[from(lane)], motions[to(lane)]); });
  }

  [[nodiscard]] CLEAVE_HD std::int32_t next_vertex(std::int32_t vertex) const {
    return is_vertex(vertex + 1) ? vertex + 1 : point_at(face_at(vertex).next, 0);
  }
  [[nodiscard]] CLEAVE_HD std::int32_t previous_vertex(std::int32_t vertex) const {
    return place_of(vertex) > 0 ? vertex - 1 : point_at(face_at(vertex).previous, order - 1);
  }

  /// A face's end shares its node with the next one's start, unless a cut that is not yet free parts them. The start
  /// then stands for both.
  [[nodiscard]] CLEAVE_HD std::int32_t mover_of(std::int32_t point) const {
    if (!kIsCpu<X> && is_vertex(point)) return point;  // a CPU could not predict this, and the nodes then differ
    const std::int32_t start = point_at(face_at(point).next, 0);
    return point + (nodes[start] == nodes[point] ? 1 : 0) * (start - point);
  }

  /// Which of its element's nodes a point is.
  [[nodiscard]] CLEAVE_HD int element_node(std::int32_t point) const {
    const int side = face_at(point).side % 3;
    const int place = place_of(point);
    return place == 0 ? side : place == order ? next_corner(side) : 3 + side;
  }
};

/// What the kernels of contact see, beside the step's view.
template <class X>
struct ContactView {
  OutlineView<X> outline;
  View<Pair, X> pairs;
  ConstraintsView<X> constraints;
  View<std::uint8_t, X> stirred;  // for each point, the iteration that follows its mover's last notable change
  View<KeptForce, X> last_forces;
  View<std::int32_t, X> first_force;  // for each point, the head of its chain of last_forces
  View<std::uint8_t, X> is_near;      // for each point, whether a constraint has it; only with obstacles
  View<std::uint8_t, X> is_struck;    // for each point, by note_push; only where cracks go free
  View<FacetId, X> freed;       // in the order of Counters::free_facets; those that were free at the start are left out
  View<std::int32_t, X> moved;  // the face of each point that has moved by the skin
  View<std::int32_t, X> selected;  // faces or points, for any use within a step
  std::int32_t pair_room;
  std::int32_t change_room;  // for new faces and moved points; more of them take a whole search
  Counters* counters;
  SharedSum* sums;  // see WorkTerms
  Scales scales;
  bool is_general;
  bool has_one_thread;  // so its sums need no atomics
  View<const ClosedNotch, X> closed_notches;
  std::int32_t closed_notch_count;
  View<const Pad, X> pads;
  std::int32_t pad_count;
  View<const Rule, X> rules;
  int rule_count;
  View<const ContactRoles, X> roles;

  [[nodiscard]] CLEAVE_HD bool frees_cracks() const { return !freed.empty(); }

  /// No point that is farther than this from a segment touches it, if its face has that size.
  template <class Real>
  [[nodiscard]] CLEAVE_HD Real range(Real size) const {
    return rough(kDeepest) * size + scales.most_inset;
  }

  CLEAVE_HD void ask_for(Need need) const {
    if ((atomic_peek(counters->needs) & need) == 0) atomic_or(counters->needs, need);
  }

  /// The rules that have `a` among their first groups and `b` among their second, a bit each.
  [[nodiscard]] CLEAVE_HD std::uint64_t rules_from(ElementId a, ElementId b) const {
    return roles.empty() ? ~std::uint64_t{0} : roles[a].first & roles[b].second;
  }
};

/// For a launch with an item for each vertex: of all faces, or only of those that are selected.
template <class X>
CLEAVE_HD std::int32_t vertex_of(const ContactView<X>& c, std::int32_t item, bool is_selected) {
  const std::int32_t entry = c.outline.order == 2 ? item / 2 : item;
  return c.outline.point_at(is_selected ? c.selected[entry] : entry, item - c.outline.order * entry);
}

template <class X>
CLEAVE_HD Vec2 undeformed_position(const StepView<X>& s, ElementId element, int node) {
  const auto corner = [&](int k) { return s.sites.position[s.mesh.site_of(element, k)]; };
  return node < 3 ? corner(node) : 0.5 * (corner(node - 3) + corner(next_corner(node - 3)));
}

/// In each lane, the value `offset` places after its point's.
template <class Real, class Values, class Points>
CLEAVE_HD Vector2<Real> at_points(const Values& values, const Points& points, int offset = 0) {
  return from_lanes<Real>([&](int lane) -> const Vec2& { return values[points[lane] + offset]; });
}

template <class Real>
CLEAVE_HD Vector2<Real> unit(Vector2<Real> a) {
  const Real length = norm(a);
  return choose(length > 0, {a.x / length, a.y / length}, Vector2<Real>{1, 0});
}

template <class Real>
CLEAVE_HD MaskOf<Real> is_within(Real distance, Vector2<Real> point, Vector2<Real> start, Vector2<Real> end) {
  const Vector2<Real> run = end - start, offset = point - start;
  const Real along = dot(offset, run), squared = distance * distance;
  const MaskOf<Real> is_before = along <= 0, is_off_an_end = is_before | (dot(run, run) <= along);
  const Vector2<Real> from_nearer_end = choose(is_before, offset, point - end);
  return choose(is_off_an_end, dot(from_nearer_end, from_nearer_end), cross(run, offset) * cross(run, offset)) <=
         choose(is_off_an_end, squared, squared * dot(run, run));
}

/// The first place in a sorted list whose key is not below `wanted`.
template <class KeyAt>
CLEAVE_HD std::int32_t lower_bound(std::int32_t count, std::int32_t wanted, const KeyAt& key_at) {
  std::int32_t low = 0;
  for (std::int32_t high = count; low < high;) {
    const std::int32_t middle = low + (high - low) / 2;
    if (key_at(middle) < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace cleave::contact
