#pragma once

#include "kernels/contact/search.hpp"

// The search around the faces that have changed in a step: those that are new or have moved by the skin, and their
// neighbors. It needs no word from the host, unless it runs out of room. Its kernels stand here in their order.
namespace cleave::contact {

/// One thread does this once the outline has been watched.
template <class X>
struct OpenChanges {
  ContactView<X> c;
  std::int32_t first_faces, face_room;

  CLEAVE_HD void operator()(int /*only*/) const {
    Counters& counters = *c.counters;
    const std::int32_t faces = first_faces + 2 * counters.free_facets;
    if (faces > face_room || faces - counters.faces + counters.moved > c.change_room) counters.needs |= kSearch;
    if (counters.needs != 0) counters.moved = 0;
    counters.new_faces = counters.needs != 0 ? 0 : faces - counters.faces;
    counters.faces += counters.new_faces;
    counters.has_changes = counters.new_faces + counters.moved > 0 ? 1 : 0;
    counters.watched = counters.has_changes * counters.faces;
    counters.selected = 0;
    counters.grid = {};
  }
};

/// An item for each of the grid's buckets. The marks have as many words, and one more.
template <class X>
struct ClearGrid {
  GridView<X> grid;
  MarksView<X> marks;

  CLEAVE_HD void operator()(std::int32_t item) const {
    grid.heads[item] = 0;
    marks.words[item] = 0;
    if (item == 0) marks.words[grid.cells.buckets] = 0;
  }
};

/// An item for each new face. They are the two sides of each facet that has gone free.
template <class X>
struct NumberFreedFaces {
  CutMeshView<X> mesh;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const Counters& counters = *c.counters;
    const Facet facet = mesh.facets[c.freed[(counters.free_facets - counters.new_faces / 2 + item / 2) % c.freed_room]];
    number_face(c.outline, counters.first_new_face() + item,
                item % 2 == 0 ? 3 * facet.element[0] + facet.side[0] : 3 * facet.element[1] + facet.side[1]);
  }
};

/// Where a face lay when it was last searched for.
template <class X>
CLEAVE_HD LatticeBox box_of_face(const ContactView<X>& c, std::int32_t face) {
  const auto place = [&](int k) { return c.outline.searched_at[c.outline.point_at(face, k)]; };
  return LatticeBox::around(place(0), place(1), place(c.outline.order));
}

/// Once the new faces are linked. An item for each of those, and then for each that has moved.
template <class X>
struct MarkChanges {
  ContactView<X> c;
  MarksView<X> marks;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const Counters& counters = *c.counters;
    const std::int32_t id =
        item < counters.new_faces ? counters.first_new_face() + item : c.moved[item - counters.new_faces];
    const std::int32_t neighborhood[] = {id, c.outline.neighbors[id].next, c.outline.neighbors[id].previous};
    for (const std::int32_t changed : neighborhood) {
      atomic_swap(c.outline.faces[changed].first_pair, counters.pairs);
      marks.mark_around(box_of_face(c, changed));
    }
  }
};

/// An item for each face.
template <class X>
struct SelectNearChanges {
  static constexpr int kResidentBlocks = 6;
  ContactView<X> c;
  MarksView<X> marks;

  CLEAVE_HD void operator()(std::int32_t face) const {
    if (is_near(face)) select(&face, 1);
  }

  CLEAVE_HD void select(const std::int32_t* faces, std::int32_t count) const {
    const std::int32_t place = atomic_add(c.counters->selected, count);
    for (std::int32_t k = 0; k < count && place + k < c.selected_room; ++k) c.selected[place + k] = faces[k];
  }

  [[nodiscard]] CLEAVE_HD bool is_near(std::int32_t face) const {
    // A mark's cell is as wide as the longest edge, and so no face is larger.
    return marks.may_be_near(box_of_face(c, face), search_range(c, rough(marks.width() / c.scales.units)));
  }
};

/// An item for each vertex of the selected faces.
template <class X>
struct AppendPairs {
  PairFinder<X> finder;

  CLEAVE_HD void operator()(std::int32_t item) const {
    for_each_new_pair<float>(item, [&](Pair pair) {
      PairWord words[PairWriter::kWordsOfLonePair];
      int count = 0;
      PairWriter().add(pair, [&](PairWord word) { words[count++] = word; });
      append(words, count);
    });
  }

  template <class Real, class Visit>
  CLEAVE_HD void for_each_new_pair(std::int32_t item, const Visit& visit) const {
    const ContactView<X>& c = finder.c;
    if (!c.has_room_for_selected() || c.counters->grid.entries > finder.grid.room) return c.ask_for(kSearch);
    finder.template for_each_pair<Real>(vertex_of(c, item, true), [&](Pair pair) {
      if (!is_current(c.outline, pair, c.counters->pairs - 1)) visit(pair);
    });
  }

  CLEAVE_HD void append(const PairWord* words, std::int32_t count) const {
    const ContactView<X>& c = finder.c;
    const std::int32_t place = atomic_add(c.counters->new_pairs, count), first = c.counters->pairs;
    if (place < 0 || place > c.pairs.room - first - count) return c.ask_for(kSearch);
    for (std::int32_t k = 0; k < count; ++k) c.pairs.words[first + place + k] = words[k];
  }
};

}  // namespace cleave::contact
