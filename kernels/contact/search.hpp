#pragma once

#include "kernels/contact/grid.hpp"
#include "kernels/contact/outline.hpp"

// Lists every pair that can come within range before some point has moved by the skin. So no result depends on when a
// search is made, nor on the order of its list. When faces join the outline, only the pairs of the changed ones are
// listed anew.
namespace cleave::contact {

template <class X>
CLEAVE_HD double search_range(const ContactView<X>& c, std::int32_t segment) {
  constexpr double kSkins = 2.01;  // both sides move, and distances are rounded
  return c.range(c.outline.face_at(segment)) + kSkins * c.scales.skin;
}

template <class X>
CLEAVE_HD Box box_of(const ContactView<X>& c, std::int32_t segment) {
  const Vec2 a = c.outline.searched_at[segment];
  const Vec2 b = c.outline.searched_at[segment + 1];
  const double margin = 1.001 * search_range(c, segment);
  return {{smaller(a.x, b.x) - margin, smaller(a.y, b.y) - margin},
          {larger(a.x, b.x) + margin, larger(a.y, b.y) + margin}};
}

/// The sides of separate bodies may be meshed differently. In T6 they then pass a uniform pressure only as parabolas.
template <class X>
CLEAVE_HD bool may_be_curved(const OutlineView<X>& outline, std::int32_t point) {
  return outline.order == 2 && outline.face_at(point).kind == FaceKind::kBoundary;
}

template <class X>
CLEAVE_HD Box box_of_face(const ContactView<X>& c, std::int32_t face) {
  const std::int32_t start = c.outline.point_at(face, 0);
  Box box;
  for (int place = 0; place <= c.outline.order; ++place)
    box.add(c.outline.searched_at[start + place], 1.001 * search_range(c, start));
  return box;
}

template <class X>
CLEAVE_HD bool is_changed(const OutlineView<X>& outline, Pair pair) {
  return outline.face_at(pair.point).is_changed ||
         (pair.kind() != PairKind::kStop && outline.face_at(pair.target()).is_changed);
}

/// The faces that a search goes through.
template <class X>
struct Scope {
  View<const std::int32_t, X> faces;  // empty for all

  [[nodiscard]] CLEAVE_HD std::int32_t face(std::int32_t item) const { return faces.empty() ? item : faces[item]; }
  /// With an item for each vertex.
  [[nodiscard]] CLEAVE_HD std::int32_t vertex(const OutlineView<X>& outline, std::int32_t item) const {
    return outline.order == 2 ? outline.point_at(face(item / 2), item % 2) : outline.point_at(face(item), 0);
  }
};

/// An item for each face.
template <class X>
struct StartWholeSearch {
  OutlineView<X> outline;

  CLEAVE_HD void operator()(std::int32_t face) const {
    outline.faces[face].is_changed = true;
    for (std::int32_t point = outline.point_at(face, 0); point < outline.point_at(face + 1, 0); ++point)
      outline.searched_at[point] = outline.position(point);
  }
};

/// An item for each new face, from `first` on.
template <class X>
struct MarkChanges {
  ContactView<X> c;
  GridView<X> grid;
  std::int32_t first;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const Face& face = c.outline.faces[first + item];
    for (const std::int32_t changed : {first + item, face.next, face.previous}) grid.mark(box_of_face(c, changed));
  }
};

template <class X>
struct IsNearChange {
  ContactView<X> c;
  GridView<X> grid;

  CLEAVE_HD bool operator()(std::int32_t face) const { return grid.is_marked(box_of_face(c, face)); }
};

/// An item for each pair.
template <class X>
struct StrikeOutChanged {
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    Pair& pair = c.pairs[item];
    if (pair.point != kNone && is_changed(c.outline, pair)) pair.point = kNone;
  }
};

/// An item for each face in scope.
template <class X>
struct EndSearch {
  OutlineView<X> outline;
  Scope<X> scope;

  CLEAVE_HD void operator()(std::int32_t item) const { outline.faces[scope.face(item)].is_changed = false; }
};

/// An item for each vertex in scope, first to count and then to file its segment.
template <class X>
struct FileSegments {
  ContactView<X> c;
  GridView<X> grid;
  Scope<X> scope;
  bool counts;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const std::int32_t point = scope.vertex(c.outline, item);
    if (c.outline.face_at(point).kind == FaceKind::kInert) return;
    if (counts) {
      grid.count(box_of(c, point));
    } else {
      grid.file(box_of(c, point), point);
    }
  }
};

/// An item for each vertex in scope. Pairs that find no room are still counted, so that the host can make room.
template <class X>
struct ListPairs {
  StepView<X> s;
  ContactView<X> c;
  GridView<X> grid;
  Scope<X> scope;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const OutlineView<X>& outline = c.outline;
    const std::int32_t vertex = scope.vertex(outline, item);
    if (outline.face_at(vertex).kind == FaceKind::kInert) return;
    const std::int32_t before = outline.previous_vertex(vertex);
    grid.for_each_at(outline.searched_at[vertex], [&](std::int32_t segment, int level) {
      if (!is_near(vertex, segment) || grid.level_of(box_of(c, segment)) != level) return;
      if (!(borders_slit(vertex) && (borders_slit(segment) || borders_slit(outline.next_vertex(segment)))))
        list(vertex, segment, PairKind::kSegment);
      if (!may_be_curved(outline, segment)) return;
      list_overlap(vertex, segment, vertex);
      list_overlap(before, segment, vertex);
    });
    const bool is_cut =
        outline.face_at(vertex).kind == FaceKind::kCrack || outline.face_at(before).kind == FaceKind::kCrack;
    if (is_cut && outline.place_of(vertex) == 0 && outline.driven[vertex] != kNone) list_stops(vertex);
  }

 private:
  CLEAVE_HD void list(std::int32_t point, std::int32_t target, PairKind kind) const {
    const Pair pair = Pair::of(point, target, kind);
    if (!is_changed(c.outline, pair)) return;
    const std::int32_t place = atomic_add(c.counters->pairs, 1);
    if (place >= 0 && place < c.pair_room) c.pairs[place] = pair;
  }

  [[nodiscard]] CLEAVE_HD bool is_near(std::int32_t vertex, std::int32_t segment) const {
    const OutlineView<X>& outline = c.outline;
    return is_within(search_range(c, segment), outline.searched_at[vertex], outline.searched_at[segment],
                     outline.searched_at[segment + 1]) &&
           outline.element_of(vertex) != outline.element_of(segment) && segment != outline.previous_vertex(vertex);
  }

  [[nodiscard]] CLEAVE_HD bool borders_slit(std::int32_t vertex) const {
    return c.outline.face_at(vertex).kind == FaceKind::kSlit ||
           c.outline.face_at(c.outline.previous_vertex(vertex)).kind == FaceKind::kSlit;
  }

  /// Any of the four ends of two segments may find the other. The lowest of those that do lists them.
  CLEAVE_HD void list_overlap(std::int32_t own, std::int32_t other, std::int32_t finder) const {
    const OutlineView<X>& outline = c.outline;
    if (!may_be_curved(outline, own) || outline.element_of(own) == outline.element_of(other)) return;
    const auto finds_first = [&](std::int32_t end, std::int32_t segment) {
      return end < finder && is_near(end, segment);
    };
    if (finds_first(own, other) || finds_first(outline.next_vertex(own), other) || finds_first(other, own) ||
        finds_first(outline.next_vertex(other), own))
      return;
    list(own, other, PairKind::kOverlap);
  }

  /// With the ends of the mesh's boundary at this vertex's site. Whether a support holds them is for each step to see.
  CLEAVE_HD void list_stops(std::int32_t vertex) const {
    const OutlineView<X>& outline = c.outline;
    const Star star = Star::of(s.mesh, s.drives.sites[outline.driven[vertex]].site);
    for (int slot = 0; slot < star.valence; ++slot) {
      const std::int32_t incidence = s.mesh.incidences[star.first_incidence + slot];
      for (int ends_here = 0; ends_here < 2; ++ends_here) {
        const std::int32_t side = 3 * incidence_element(incidence) + (incidence_node(incidence) + 2 * ends_here) % 3;
        if (s.mesh.facets[s.mesh.element_to_facets[side]].interior()) continue;
        const std::int32_t face = outline.face_on(side);
        if (face != outline.face_of(vertex) && face != outline.face_at(vertex).previous)
          list(vertex, outline.point_at(face, ends_here * outline.order), PairKind::kStop);
      }
    }
  }
};

}  // namespace cleave::contact
