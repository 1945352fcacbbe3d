#pragma once

#include <bit>

#include "kernels/contact/changes.hpp"
#include "kernels/contact/force_store.hpp"
#include "kernels/contact/last_forces.hpp"
#include "kernels/contact/seen_counters.hpp"

namespace cleave::contact {

inline Extent listed(const std::int32_t& count, std::int32_t capacity) { return {0, &count, 1, capacity}; }

/// Keeps the outline and the list of its pairs up to date. It owns their arrays, which grow with the outline.
///
/// Once every facet is free they outweigh the body's own, so those that are never needed at once share their memory:
///
///   array             while looking ahead    within a step   in a whole search
///   poses_            Pose                   Mover           the grid's entries
///   nodes_            PointNode              the same        the grid's heads
///   old_velocities_   RoughVec2              the same        the tallies of pairs
///   entries_          GridEntry              `stirred`
///
/// Before a whole search, the first three also serve to number the faces anew.
template <class X>
class NearPairs {
 public:
  /// `fixed` has the parts of the view that never change.
  NearPairs(X& exec, const Problem& problem, const ContactView<X>& fixed, std::int64_t first_faces,
            std::int64_t actions, SeenCounters<Counters, X>& counters, ForceStore<X>& forces)
      : exec_(exec),
        fixed_(fixed),
        counters_(counters),
        forces_(forces),
        order_(problem.order),
        elements_(problem.mesh.element_count()),
        first_faces_(first_faces),
        actions_(actions),
        has_obstacles_(!problem.obstacles.empty()),
        side_to_face_(Array<std::int32_t, X>::zeros(exec, 3 * elements_)),
        freed_(exec, problem.contact.is_general && !problem.laws.empty() ? room_for_changes(3 * elements_) : 0) {}

  /// All but the constraints.
  [[nodiscard]] ContactView<X> view() const {
    ContactView<X> c = fixed_;
    c.outline = {.order = order_,
                 .faces_per_point = UINT32_MAX / (order_ + 1) + 1,
                 .faces = faces_.view(),
                 .neighbors = neighbors_.view(),
                 .side_to_face = side_to_face_.view(),
                 .nodes = nodes_.view(),
                 .old_velocities = old_velocities_.view(),
                 .searched_at = searched_at_.view(),
                 .poses = poses_.view(),
                 .movers = poses_.template lent<Mover>(),
                 .first_end = order_ * faces_.size(),
                 .own = fixed_.outline.own};
    c.pairs = {pairs_.view(), pairs_.size()};
    c.stirred = entries_.template lent<std::uint8_t>();
    c.last = forces_.view();
    c.is_near = is_near_.view();
    c.is_struck = is_struck_.view();
    c.freed = freed_.view();
    c.moved = moved_.view();
    c.selected = selected_.view();
    c.freed_room = freed_.size();
    c.selected_room = selected_.size();
    c.change_room = counters_.pairs > 0 ? moved_.size() : 0;
    return c;
  }

  [[nodiscard]] Extent faces(int items_each) const {
    return {0, &counters_.on_device()->faces, items_each, faces_.size()};
  }
  [[nodiscard]] Extent pairs() const { return listed(counters_.on_device()->pairs, pairs_.size()); }
  [[nodiscard]] Extent new_pairs() const {
    return listed(counters_.on_device()->new_pairs, PairWriter::kWordsOfLonePair * moved_.size());
  }

  /// Those that push.
  [[nodiscard]] std::vector<LastForce> last_forces() const {
    std::vector<Face> faces(counters_.pairs > 0 ? counters_.faces : 0);
    faces_.download(faces);
    return named_by_sides(forces_.download(std::ssize(faces)), faces, order_);
  }
  /// They wait for the first search, which gives the faces their numbers.
  void start_with(std::vector<LastForce> forces) { start_forces_ = std::move(forces); }

  /// It leaves the count of pairs to be stored.
  void search_whole(const StepView<X>& s) {
    if (faces_due() != traced_faces_) trace_outline(s);
    const std::int32_t faces = counters_.faces, vertices = order_ * faces;
    exec_.for_each("contact_grid", faces, StartWholeSearch<X>{s, view()});
    const GridView<X> grid = file_all_segments();

    const auto tallies = old_velocities_.template lent<std::int64_t>();
    exec_.for_each("contact_search", vertices, ListAllPairs<X>{{s, view(), grid}, tallies, true});
    exec_.scan("contact_search", tallies.data, vertices);
    std::int64_t words = 0;
    exec_.download(&words, tallies.data + vertices - 1, sizeof words);
    if (words > 0) {
      make_room_for_pairs(words);
      exec_.for_each("contact_search", vertices, ListAllPairs<X>{{s, view(), grid}, tallies, false});
    } else {
      forces_.forget_last_forces();
    }
    counters_.pairs = static_cast<std::int32_t>(words);
    exec_.for_each("contact_outline", faces, PlaceFaces<X>{s, view()});
  }

  /// See changes.hpp. Its last two launches mostly wait, so each of the two given may launch work beside one.
  template <class BesideFiling, class BesideListing>
  void search_changes(const StepView<X>& s, const BesideFiling& beside_filing, const BesideListing& beside_listing) {
    const ContactView<X> c = view();
    const GridView<X> grid{{heads_.size()}, heads_.view(), entries_.view(), entries_.size(), &c.counters->grid};
    const MarksView<X> marks{{32 * heads_.size()}, c.scales.longest_level, marks_.view()};
    const Extent new_faces = listed(c.counters->new_faces, c.change_room);
    Extent changes = new_faces;
    changes.also_listed = &c.counters->moved;
    // They are few, so their launches are sized to leave room for another.
    const Extent selected{0, &c.counters->selected, order_, std::min(faces_.size(), 2 * moved_.size())};
    exec_.for_each("contact_changes", 1, OpenChanges<X>{c, static_cast<std::int32_t>(first_faces_), faces_.size()});
    exec_.for_each("contact_changes", {0, &c.counters->has_changes, heads_.size(), 1}, ClearGrid<X>{grid, marks});
    if (c.frees_cracks()) {
      exec_.for_each("contact_links", new_faces, NumberFreedFaces<X>{s.mesh, c});
      exec_.for_each("contact_links", new_faces, LinkFaces<X>{s, c, true});
    }
    exec_.for_each("contact_marks", changes, MarkChanges<X>{c, marks});
    exec_.for_each("contact_near", listed(c.counters->watched, faces_.size()), SelectNearChanges<X>{c, marks});
    exec_.for_each("contact_file", selected, FileSegments<X>{c, grid, true});
    exec_.beside_last(beside_filing);
    exec_.for_each("contact_append", selected, AppendPairs<X>{{s, c, grid}});
    exec_.beside_last(beside_listing);
  }

 private:
  /// About sixteen faces are searched for each that has changed, so with more changes a whole search costs no more. But
  /// however small the mesh, that one makes a GPU wait for the host.
  static std::int64_t room_for_changes(std::int64_t size) { return std::max<std::int64_t>(size / 16, 128); }

  static std::int32_t buckets_within(std::size_t items) {
    return std::max(static_cast<std::int32_t>(std::bit_floor(items)), Cells::kFewestBuckets);
  }

  [[nodiscard]] std::int64_t faces_due() const { return first_faces_ + 2 * std::int64_t{counters_.free_facets}; }

  void make_room_for_faces() {
    const std::int64_t sides = 3 * elements_;
    const std::int64_t faces = std::min(room_for(faces_due(), sides, kMostPoints / (order_ + 1)), sides);
    const std::int64_t points = std::max<std::int64_t>((order_ + 1) * faces, Cells::kFewestBuckets);
    renew(exec_, faces, faces_, neighbors_);
    renew(exec_, points, nodes_, old_velocities_, searched_at_, poses_);
    forces_.make_room_for_faces(faces);
    if (freed_.size() > 0) renew(exec_, points, is_struck_);
    if (has_obstacles_) renew(exec_, points, is_near_);

    // A search around changes has room for all the faces, unless they are many. If it needs more, a whole one is made.
    renew(exec_, room_for_changes(faces), moved_);
    renew(exec_, std::min(6 * points, std::max<std::int64_t>(2 * elements_, 1 << 16)), entries_);
    const std::int64_t near_faces = std::min<std::int64_t>(faces, entries_.size() / (3 * order_));
    renew(exec_, std::max(near_faces, std::min(2 * actions_, points)), selected_);  // a node has at most two points
    // Each bucket has a word of marks, whose bits must be counted in an int.
    renew(exec_, buckets_within(std::min<std::int64_t>(faces / 2, 1 << 25)), heads_);
    renew(exec_, heads_.size() + 1, marks_);
  }

  /// And for those that the searches around changes will append.
  void make_room_for_pairs(std::int64_t words) {
    words += PairWriter::kWordsOfLonePair * std::min(room_for_changes(words), elements_ + 128);
    if (words > pairs_.size()) renew(exec_, room_for(words, elements_, kLongestList), pairs_);
  }

  /// Numbers the faces in the order of their sides, and so near ones together. It leaves them to be placed.
  void trace_outline(const StepView<X>& s) {
    const std::int32_t old_faces = counters_.faces;
    if (faces_due() > faces_.size()) make_room_for_faces();
    counters_.faces = counters_.new_faces = traced_faces_ = static_cast<std::int32_t>(faces_due());
    counters_.store();
    const ContactView<X> c = view();
    const auto sides = old_velocities_.template lent<std::int32_t>(),
               old_to_face = nodes_.template lent<std::int32_t>(),
               old_first_links = poses_.template lent<std::int32_t>();
    if (old_faces > 0) exec_.copy(old_first_links.data, c.last.first_links.data, old_faces * sizeof(std::int32_t));
    exec_.select("contact_trace", 0, side_to_face_.size(), IsOnOutline<X>{s}, sides.data,
                 &counters_.on_device()->selected);
    exec_.for_each("contact_trace", counters_.faces, NumberFaces<X>{c, sides, old_to_face});
    exec_.for_each("contact_trace", counters_.faces, LinkFaces<X>{s, c, false});
    exec_.for_each("contact_trace", old_faces, RenumberForces<X>{c, old_to_face, old_first_links});
    if (!start_forces_.empty())
      forces_.upload(
          named_by_points(std::exchange(start_forces_, {}), side_to_face_.download(), order_, counters_.faces));
  }

  /// In the finest cells that there is room for. The coarsest always fit, at four entries to a segment.
  GridView<X> file_all_segments() {
    static_assert(sizeof(Pose) == 4 * sizeof(GridEntry));
    for (;; coarseness_ += Cells::kFinest / 4) {
      const GridView<X> grid{{buckets_within(nodes_.size()), coarseness_},
                             nodes_.template lent<std::int32_t>(),
                             poses_.template lent<GridEntry>(),
                             4 * poses_.size(),
                             &counters_.on_device()->grid};
      counters_.grid = {};
      counters_.store();
      exec_.clear(grid.heads.data, grid.cells.buckets * sizeof(std::int32_t));
      exec_.for_each("contact_grid", order_ * counters_.faces, FileSegments<X>{view(), grid, false});
      counters_.fetch();
      if (counters_.grid.entries <= grid.room) return grid;
    }
  }

  X& exec_;
  ContactView<X> fixed_;
  SeenCounters<Counters, X>& counters_;
  ForceStore<X>& forces_;
  int order_;
  std::int64_t elements_, first_faces_;
  std::int64_t actions_;  // of supports and loads, each on one node
  bool has_obstacles_;
  std::int32_t traced_faces_ = 0;
  float coarseness_ = Cells::kFinest;  // of the whole search's grid
  std::vector<LastForce> start_forces_;

  Array<std::int32_t, X> side_to_face_;
  Array<Face, X> faces_;
  Array<Neighbors, X> neighbors_;
  Array<PointNode, X> nodes_;
  Array<RoughVec2, X> old_velocities_;
  Array<LatticePoint, X> searched_at_;
  Array<Pose, X> poses_;
  Array<std::uint8_t, X> is_near_, is_struck_;
  Array<PairWord, X> pairs_;

  // For the searches around changes.
  Array<FacetId, X> freed_;
  Array<std::int32_t, X> moved_, selected_, heads_;
  Array<GridEntry, X> entries_;
  Array<std::uint32_t, X> marks_;
};

}  // namespace cleave::contact
