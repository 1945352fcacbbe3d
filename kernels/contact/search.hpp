#pragma once

#include "kernels/contact/outline.hpp"

// Lists every pair that can come within range before one of its points has moved by the skin. So no result depends on
// when a search is made, nor on the order of its list.
namespace cleave::contact {

/// Of a segment whose face has that size, in the lattice's units.
template <class Real, class X>
CLEAVE_HD Real search_range(const ContactView<X>& c, Real size) {
  constexpr float kRounding = 1.001F;
  // Both sides move, and by a unit more than the lattice shows.
  return kRounding * (rough(c.scales.units) * c.range(size) + 2 * (c.scales.skin + 1));
}

template <class X>
CLEAVE_HD LatticeBox box_of(const ContactView<X>& c, std::int32_t segment) {
  const LatticePoint start = c.outline.searched_at[segment], end = c.outline.searched_at[segment + 1];
  const LatticeBox box = LatticeBox::around(start, end, end);
  return box.with_rim(box.rim_for(search_range(c, c.outline.face_at(segment).size)));
}

/// The sides of separate bodies may be meshed differently. In T6 they then pass a uniform pressure only as parabolas.
template <class X>
CLEAVE_HD bool may_be_curved(const OutlineView<X>& outline, std::int32_t point) {
  return outline.order == 2 && outline.face_at(point).kind == FaceKind::kBoundary;
}

/// Whether a pair at `place` in the list would have been listed since its faces last changed.
template <class X>
CLEAVE_HD bool is_current(const OutlineView<X>& outline, Pair pair, std::int32_t place) {
  const std::int32_t own = outline.face_at(pair.point).first_pair, other = outline.face_at(pair.target()).first_pair;
  return place >= own && (place >= other || pair.kind() == PairKind::kStop);
}

/// An item for each face.
template <class X>
struct StartWholeSearch {
  StepView<X> s;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t face) const {
    c.outline.faces[face].first_pair = 0;
    note_search(c, face, SidePoints::of(s, c.outline, c.outline.faces[face].side));
  }
};

/// An item for each vertex, of all faces or of those that are selected.
template <class X>
struct FileSegments {
  ContactView<X> c;
  GridView<X> grid;
  bool is_selected;

  CLEAVE_HD void operator()(std::int32_t item) const { take<1>(item); }

  /// So many items from `first` on. They draw their entries at once, since threads must take turns at that.
  template <int kItems>
  CLEAVE_HD void take(std::int32_t first) const {
    if (is_selected && !c.has_room_for_selected()) return;
    struct Filing {
      std::int32_t segment;
      LatticeBox box;
      int level;
    } filings[kItems];
    std::int32_t count = 0;
    for (int k = 0; k < kItems; ++k) {
      const std::int32_t segment = vertex_of(c, first + k, is_selected);
      const LatticeBox box = box_of(c, segment);
      const bool is_inert = c.outline.face_at(segment).kind == FaceKind::kInert;
      filings[k] = {segment, box, is_inert ? Cells::kLevels : grid.cells.level_of(box)};
      count += grid.count_entries(box, filings[k].level);
    }
    std::int32_t place = grid.take_entries(count);
    if (place == kNone) return;
    for (const Filing& filing : filings) grid.file(filing.box, filing.level, filing.segment, place);
  }
};

template <class X>
struct PairFinder {
  StepView<X> s;
  ContactView<X> c;
  GridView<X> grid;

  /// Those with the segments that the grid holds. Each pair has one vertex that finds it.
  template <class Real, class Visit>
  CLEAVE_HD void for_each_pair(std::int32_t vertex, const Visit& visit) const {
    const auto list = [&](std::int32_t point, std::int32_t target, PairKind kind) {
      visit(Pair::of(point, target, kind));
    };
    const OutlineView<X>& outline = c.outline;
    if (outline.face_at(vertex).kind == FaceKind::kInert) return;
    const std::int32_t before = outline.previous_vertex(vertex);
    const auto lie_near = [&](const PerLane<std::int32_t, Real>& segments) { return are_near<Real>(vertex, segments); };
    grid.template for_each_at<Real>(outline.searched_at[vertex], lie_near, [&](std::int32_t segment) {
      if (adjoins(vertex, segment)) return;
      if (!(borders_slit(vertex) && (borders_slit(segment) || borders_slit(outline.next_vertex(segment)))))
        list(vertex, segment, PairKind::kSegment);
      if (!may_be_curved(outline, segment)) return;
      if (lists_overlap(vertex, segment, vertex)) list(vertex, segment, PairKind::kOverlap);
      if (lists_overlap(before, segment, vertex)) list(before, segment, PairKind::kOverlap);
    });
    const bool is_cut =
        outline.face_at(vertex).kind == FaceKind::kCrack || outline.face_at(before).kind == FaceKind::kCrack;
    if (is_cut && outline.place_of(vertex) == 0 && (outline.face_at(vertex).driven & 1U) != 0) list_stops(vertex, list);
  }

 private:
  template <class Real>
  [[nodiscard]] CLEAVE_HD MaskOf<Real> are_near(std::int32_t vertex,
                                                const PerLane<std::int32_t, Real>& segments) const {
    const auto& places = c.outline.searched_at;
    const Real sizes = from_lanes<Real>([&](int lane) { return c.outline.face_at(segments[lane]).size; });
    const auto seen = from_records<FromEnds, Real>([&](int lane) -> FromEnds<float> {
      return {places[vertex] - places[segments[lane]], places[vertex] - places[segments[lane] + 1]};
    });
    const Vector2<Real> run = seen.start - seen.end;
    return is_within(search_range(c, sizes) + kLatticeRounding * (magnitude(run.x) + magnitude(run.y)), seen);
  }

  [[nodiscard]] CLEAVE_HD bool adjoins(std::int32_t vertex, std::int32_t segment) const {
    return c.outline.element_of(vertex) == c.outline.element_of(segment) ||
           segment == c.outline.previous_vertex(vertex);
  }

  [[nodiscard]] CLEAVE_HD bool borders_slit(std::int32_t vertex) const {
    return c.outline.face_at(vertex).kind == FaceKind::kSlit ||
           c.outline.face_at(c.outline.previous_vertex(vertex)).kind == FaceKind::kSlit;
  }

  /// Any of the four ends of two segments may find the other. The lowest of those that do lists them.
  [[nodiscard]] CLEAVE_HD bool lists_overlap(std::int32_t own, std::int32_t other, std::int32_t finder) const {
    const OutlineView<X>& outline = c.outline;
    if (!may_be_curved(outline, own) || outline.element_of(own) == outline.element_of(other)) return false;
    const auto finds_first = [&](std::int32_t end, std::int32_t segment) {
      return end < finder && are_near<float>(end, {segment}) && !adjoins(end, segment);
    };
    return !(finds_first(own, other) || finds_first(outline.next_vertex(own), other) || finds_first(other, own) ||
             finds_first(outline.next_vertex(other), own));
  }

  /// With the ends of the mesh's boundary at this vertex's site. Whether a support holds them is for each step to see.
  template <class List>
  CLEAVE_HD void list_stops(std::int32_t vertex, const List& list) const {
    const OutlineView<X>& outline = c.outline;
    const Star star = Star::of(s.mesh, s.mesh.site_of(outline.element_of(vertex), outline.element_node(vertex)));
    for (int slot = 0; slot < star.valence; ++slot) {
      const std::int32_t incidence = s.mesh.incidences[star.first_incidence + slot];
      for (int ends_here = 0; ends_here < 2; ++ends_here) {
        const std::int32_t side = 3 * incidence_element(incidence) + (incidence_node(incidence) + 2 * ends_here) % 3;
        if (s.mesh.facets[s.mesh.element_to_facets[side]].interior()) continue;
        const std::int32_t face = outline.face_on(side);
        if (face != outline.face_of(vertex) && face != outline.neighbors[outline.face_of(vertex)].previous)
          list(vertex, outline.point_at(face, ends_here * outline.order), PairKind::kStop);
      }
    }
  }
};

/// An item for each vertex, first to count its pairs and then to list them. So they lie in the outline's order, and
/// those that read the same points lie together.
template <class X>
struct ListAllPairs {
  PairFinder<X> finder;
  View<std::int64_t, X> ends;  // for each item its count of words, and then the sum up to and with it
  bool counts;

  CLEAVE_HD void operator()(std::int32_t item) const { take<float>(item); }

  template <class Real>
  CLEAVE_HD void take(std::int32_t item) const {
    std::int64_t place = counts || item == 0 ? 0 : ends[item - 1];
    if (!counts && place == ends[item]) return;
    PairWriter writer;
    finder.template for_each_pair<Real>(vertex_of(finder.c, item, false), [&](Pair pair) {
      writer.add(pair, [&](PairWord word) {
        if (!counts) finder.c.pairs.words[place] = word;
        ++place;
      });
    });
    if (counts) ends[item] = place;
  }
};

}  // namespace cleave::contact
