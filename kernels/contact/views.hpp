#pragma once

#include "kernels/contact/constraint_list.hpp"
#include "kernels/contact/pair_list.hpp"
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
  View<Neighbors, X> neighbors;
  View<std::int32_t, X> side_to_face;  // plus one, so 0 is none
  View<PointNode, X> nodes;            // for each point, like the next four
  View<RoughVec2, X> old_velocities;   // v(n - 1/2)
  View<LatticePoint, X> searched_at;   // its position when its pairs were listed
  View<Pose, X> poses;                 // only until a step's constraints are found
  View<Mover, X> movers;               // only within the step, in the same memory; see mover_of too
  std::int32_t first_end;              // where a GPU keeps the movers of the faces' ends
  Owned own;

  [[nodiscard]] CLEAVE_HD NodeId node(std::int32_t point) const { return static_cast<NodeId>(nodes[point].id); }
  [[nodiscard]] CLEAVE_HD bool is_driven(std::int32_t point) const { return nodes[point].is_driven != 0; }
  [[nodiscard]] CLEAVE_HD bool owns(std::int32_t point) const { return own.is_all() || own.has_node(node(point)); }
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
  [[nodiscard]] CLEAVE_HD std::int32_t face_on(std::int32_t side) const { return side_to_face[side] - 1; }
  [[nodiscard]] CLEAVE_HD int place_of(std::int32_t point) const { return point - point_at(face_of(point), 0); }
  [[nodiscard]] CLEAVE_HD const Face& face_at(std::int32_t point) const { return faces[face_of(point)]; }
  [[nodiscard]] CLEAVE_HD ElementId element_of(std::int32_t point) const { return face_at(point).side / 3; }
  [[nodiscard]] CLEAVE_HD bool is_vertex(std::int32_t point) const { return place_of(point) < order; }
  [[nodiscard]] CLEAVE_HD Vec2 position(std::int32_t point) const { return poses[point].position; }
  [[nodiscard]] CLEAVE_HD Disc& disc(std::int32_t point) const { return poses[point].disc; }
  [[nodiscard]] CLEAVE_HD Vec2 old_velocity(std::int32_t point) const { return widened(old_velocities[point]); }
  /// A GPU is short of bandwidth, so it keeps those of the vertices together. A CPU is short of time to find them.
  [[nodiscard]] CLEAVE_HD Mover& mover(std::int32_t point) const {
    if constexpr (kIsCpu<X>) return movers[point];
    return movers[is_vertex(point) ? point - face_of(point) : first_end + face_of(point)];
  }

  [[nodiscard]] CLEAVE_HD std::int32_t next_vertex(std::int32_t vertex) const {
    return is_vertex(vertex + 1) ? vertex + 1 : point_at(neighbors[face_of(vertex)].next, 0);
  }
  [[nodiscard]] CLEAVE_HD std::int32_t previous_vertex(std::int32_t vertex) const {
    return place_of(vertex) > 0 ? vertex - 1 : point_at(neighbors[face_of(vertex)].previous, order - 1);
  }

  /// A face's end shares its node with the next one's start, unless a cut that is not yet free parts them. The start
  /// then stands for both.
  [[nodiscard]] CLEAVE_HD std::int32_t mover_of(std::int32_t point) const {
    if (!kIsCpu<X> && is_vertex(point)) return point;  // a CPU could not predict this, and the nodes then differ
    const std::int32_t start = point_at(neighbors[face_of(point)].next, 0);
    return point + (node(start) == node(point) ? 1 : 0) * (start - point);
  }

  /// Which of its element's nodes a side has at that place.
  [[nodiscard]] CLEAVE_HD int element_node(std::int32_t side, int place) const {
    return place == 0 ? side % 3 : place >= order ? next_corner(side % 3) : 3 + side % 3;
  }
  [[nodiscard]] CLEAVE_HD int element_node(std::int32_t point) const {
    return element_node(face_at(point).side, place_of(point));
  }
};

template <class X>
struct LastForcesView {
  View<std::int32_t, X> first_links;  // for each face
  View<ForceLink, X> links;           // for each constraint that has pushed, like the next
  /// Within the iterations, for a constraint that has news, the force that its movers have taken so far.
  View<RoughVec2, X> forces;
};

/// What the kernels of contact see, beside the step's view.
template <class X>
struct ContactView {
  OutlineView<X> outline;
  PairsView<X> pairs;
  ConstraintsView<X> constraints;
  View<std::uint8_t, X> stirred;  // for each point, the iteration that follows its mover's last notable change
  LastForcesView<X> last;
  View<std::uint8_t, X> is_near;    // for each point, whether a constraint has it; only with obstacles
  View<std::uint8_t, X> is_struck;  // for each point, by note_push; only where cracks go free
  View<FacetId, X> freed;           // the last to go free, at their Counters::free_facets, modulo `freed_room`
  View<std::int32_t, X> moved;      // the faces with a point that has moved by the skin
  View<std::int32_t, X> selected;   // the faces near changes; within a step, the points under a support or a load
  std::int32_t freed_room, selected_room;
  std::int32_t change_room;  // for new and moved faces; more of them take a whole search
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
  [[nodiscard]] CLEAVE_HD bool has_room_for_selected() const { return counters->selected <= selected_room; }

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

/// For when the poses are not at hand.
template <class X>
CLEAVE_HD Vec2 position_in_mesh(const StepView<X>& s, const OutlineView<X>& outline, std::int32_t point) {
  return undeformed_position(s, outline.element_of(point), outline.element_node(point)) +
         s.nodes.displacement[outline.node(point)];
}

/// How a point lies or moves, as seen from each end of a segment.
template <class Real>
struct alignas(4 * sizeof(Real)) FromEnds {
  Vector2<Real> start, end;
};

template <class Real>
CLEAVE_HD Vector2<Real> unit(Vector2<Real> a) {
  const Real length = norm(a);
  return choose(length > 0, {a.x / length, a.y / length}, Vector2<Real>{1, 0});
}

template <class Real>
CLEAVE_HD MaskOf<Real> is_within(Real distance, const FromEnds<Real>& point) {
  const Vector2<Real> run = point.start - point.end, offset = point.start;
  const Real along = dot(offset, run), squared = distance * distance;
  const MaskOf<Real> is_before = along <= 0, is_off_an_end = is_before | (dot(run, run) <= along);
  const Vector2<Real> from_nearer_end = choose(is_before, offset, point.end);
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
