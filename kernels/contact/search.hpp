#pragma once

#include "kernels/contact/grid.hpp"
#include "kernels/contact/outline.hpp"

// Lists every pair that can come within range before some point has moved by the skin. So no result depends on when a
// search is made, nor on the order of its list.
namespace cleave::contact {

template <class X>
CLEAVE_HD double search_range(const ContactView<X>& c, std::int32_t segment) {
  constexpr double kSkins = 2.01;  // both sides move, and distances are rounded
  return c.range(c.outline.face_at(segment)) + kSkins * c.scales.skin;
}

template <class X>
CLEAVE_HD Box box_of(const ContactView<X>& c, std::int32_t segment) {
  const Vec2 a = c.outline.position(segment);
  const Vec2 b = c.outline.position(segment + 1);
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
struct StartSearch {
  StepView<X> s;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t point) const {
    c.outline.searched_at[point] = {0, 0};
    static_cast<void>(place_point(s, c, point));
    c.outline.searched_at[point] = c.outline.position(point);
  }
};

/// An item for each point, first to count and then to file its segment.
template <class X>
struct FileSegments {
  ContactView<X> c;
  GridView<X> grid;
  bool counts;

  CLEAVE_HD void operator()(std::int32_t point) const {
    if (!c.outline.is_vertex(point) || c.outline.face_at(point).kind == FaceKind::kInert) return;
    if (counts) {
      grid.count(box_of(c, point));
    } else {
      grid.file(box_of(c, point), point);
    }
  }
};

/// An item for each point. Pairs that find no room are still counted, so that the host can make room and repeat this.
template <class X>
struct ListPairs {
  StepView<X> s;
  ContactView<X> c;
  GridView<X> grid;

  CLEAVE_HD void operator()(std::int32_t vertex) const {
    const OutlineView<X>& outline = c.outline;
    if (!outline.is_vertex(vertex) || outline.face_at(vertex).kind == FaceKind::kInert) return;
    const std::int32_t before = outline.previous_vertex(vertex);
    grid.for_each_at(outline.position(vertex), [&](std::int32_t segment, int level) {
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
    const std::int32_t place = atomic_add(c.counters->pairs, 1);
    if (place >= 0 && place < c.pair_room) c.pairs[place] = Pair::of(point, target, kind);
  }

  [[nodiscard]] CLEAVE_HD bool is_near(std::int32_t vertex, std::int32_t segment) const {
    const OutlineView<X>& outline = c.outline;
    return is_within(search_range(c, segment), outline.position(vertex), outline.position(segment),
                     outline.position(segment + 1)) &&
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
        const std::int32_t face =
            lower_bound(c.counters->faces, side, [&](std::int32_t k) { return outline.faces[k].side; });
        if (face != outline.face_of(vertex) && face != outline.face_at(vertex).previous)
          list(vertex, outline.point_at(face, ends_here * outline.order), PairKind::kStop);
      }
    }
  }
};

}  // namespace cleave::contact
