#include "src/ranks/reach.hpp"

#include <algorithm>
#include <memory>
#include <span>

#include "kernels/contact/tables.hpp"
#include "topology/core/parallel.hpp"

namespace cleave::ranks {
namespace {

/// Of one element, or of several.
struct Bounds {
  Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  std::int32_t rank = kNone;  // that owns all their corners, if one does
  ElementId element = kNone;

  void add(Vec3 lowest, Vec3 highest) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], lowest[axis]);
      high[axis] = std::max(high[axis], highest[axis]);
    }
  }

  [[nodiscard]] bool meets(const Bounds& other) const {
    bool overlap = true;
    for (int axis = 0; axis < 3; ++axis)
      overlap = overlap && low[axis] <= other.high[axis] && other.low[axis] <= high[axis];
    return overlap;
  }
};

/// A tree of boxes. It branches only where it is searched, which is near the borders between ranks.
class BoxTree {
 public:
  explicit BoxTree(std::span<Bounds> items) : items_(items), all_(items.front()) {
    for (const Bounds& item : items) {
      all_.add(item.low, item.high);
      if (item.rank != all_.rank) all_.rank = kNone;
    }
  }

  /// Whether any of its elements does.
  bool meets(const Bounds& box) {
    if (!all_.meets(box)) return false;
    if (items_.size() <= kLeaf) return std::ranges::any_of(items_, [&](const Bounds& item) { return item.meets(box); });
    branch();
    return first_->meets(box) || second_->meets(box);
  }

  /// Lists those of its elements that meet any of `own`, unless they are wholly that rank's.
  void list_near(BoxTree& own, std::int32_t rank, std::vector<ElementId>& near) {
    if (all_.rank == rank || !own.meets(all_)) return;
    if (items_.size() > kLeaf) {
      branch();
      first_->list_near(own, rank, near);
      second_->list_near(own, rank, near);
      return;
    }
    for (const Bounds& item : items_) {
      if (item.rank != rank && own.meets(item)) near.push_back(item.element);
    }
  }

 private:
  static constexpr std::size_t kLeaf = 8;

  void branch() {
    if (first_) return;
    const Vec3 size = all_.high - all_.low;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const std::size_t half = items_.size() / 2;
    std::ranges::nth_element(items_, items_.begin() + half, {}, [&](const Bounds& item) { return item.low[axis]; });
    first_ = std::make_unique<BoxTree>(items_.first(half));
    second_ = std::make_unique<BoxTree>(items_.subspan(half));
  }

  std::span<Bounds> items_;
  Bounds all_;
  std::unique_ptr<BoxTree> first_, second_;
};

bool may_touch(const Problem& problem, ElementId element) {
  return std::ranges::any_of(facets_of(problem, element), [&](FacetId id) {
    if (!problem.contact.is_general) return problem.contact.closes(id);
    return !problem.facets.list[id].interior() || problem.facet_to_law[id] != kUnbreakable;
  });
}

Bounds bounds_of(const Problem& problem, const dynamics::State& state, ElementId element, double margin) {
  Bounds bounds{.element = element};
  const Vec3 pad = (margin + 1.01 * contact::kDeepest * shortest_edge(problem, element)) * Vec3{1, 1, 1};
  for (int k = 0; k < nodes_per_element(problem); ++k) {
    const NodeId node = state.nodes.of[place_of(problem, {element, k})];
    const Vec3 moved = problem.is_solid() ? state.solid.displacement[node] : in_space(state.displacement[node]);
    // A run that has gone unstable must still reach the step that shows it.
    const Vec3 place = position_of(problem, {element, k}) + (std::isfinite(norm(moved)) ? moved : Vec3{});
    bounds.add(place - pad, place + pad);
  }
  return bounds;
}

}  // namespace

double shortest_edge(const Problem& problem, ElementId element) {
  double least = HUGE_VAL;
  for (int k = 1; k < corners_per_element(problem); ++k) {
    for (int other = 0; other < k; ++other)
      least = smaller(least, norm(position_of(problem, {element, k}) - position_of(problem, {element, other})));
  }
  return least;
}

std::vector<std::vector<ElementId>> elements_in_reach(const Problem& problem, const dynamics::State& state,
                                                      const std::vector<std::int32_t>& site_to_rank, int ranks,
                                                      double leeway) {
  const auto rank_at = [&](ElementId element, int corner) { return site_to_rank[site_of(problem, {element, corner})]; };
  const double margin = 0.51 * (leeway + (problem.is_solid() ? 0 : contact::kMostInset * contact::short_edge(problem)));
  auto boxes =
      list_in_pieces<Bounds>(problem.element_count(), 1 << 14, [&](ElementId first, ElementId end, auto& list) {
        for (ElementId element = first; element < end; ++element) {
          if (!may_touch(problem, element)) continue;
          Bounds& bounds = list.emplace_back(bounds_of(problem, state, element, margin));
          bounds.rank = rank_at(element, 0);
          for (int k = 1; k < corners_per_element(problem); ++k)
            bounds.rank = bounds.rank == rank_at(element, k) ? bounds.rank : kNone;
        }
      });

  std::vector<std::vector<ElementId>> in_reach(ranks);
  if (boxes.empty()) return in_reach;
  auto by_rank = sort_into_buckets<Bounds>(ranks, [&](auto put) {
    for (const Bounds& box : boxes) {
      for (int k = 0; k < (box.rank == kNone ? corners_per_element(problem) : 1); ++k)
        put(rank_at(box.element, k), box);
    }
  });
  BoxTree all(boxes);
  for (int rank = 0; rank < ranks; ++rank) {
    if (by_rank.size(rank) == 0) continue;
    BoxTree own(std::span(by_rank.items).subspan(by_rank.first[rank], by_rank.size(rank)));
    all.list_near(own, rank, in_reach[rank]);
  }
  return in_reach;
}

}  // namespace cleave::ranks
