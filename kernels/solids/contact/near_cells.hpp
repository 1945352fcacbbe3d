#pragma once

#include <bit>

#include "kernels/contact/seen_counters.hpp"
#include "kernels/solids/contact/search.hpp"
#include "kernels/solids/contact/surface.hpp"
#include "kernels/solids/contact/tables.hpp"

namespace cleave::solids {

/// Makes the arrays hold that many items. True if they grew, which loses their values.
template <class X, class First, class... Others>
bool make_room(X& exec, std::int64_t items, First& first, Others&... others) {
  if (items <= first.size()) return false;
  const std::size_t room = contact_room_for(items);
  const auto renew = [&](auto& array) {
    array = {};  // so that the old and the new are never held at once
    array = {exec, room};
  };
  renew(first);
  (renew(others), ...);
  return true;
}

/// Keeps the cells of a solid's surface, and the list of their pairs, up to date.
template <class X>
class NearCells {
 public:
  NearCells(X& exec, const Problem& problem, SurfaceTables tables, contact::SeenCounters<ContactCounters, X>& counters)
      : exec_(exec),
        counters_(counters),
        frees_cracks_(problem.contact.is_general && !problem.laws.empty()),
        scales_(tables.scales),
        first_sides_(tables.first_sides),
        free_sides_(exec, std::move(tables.free_sides)),
        is_parted_(exec, std::move(tables.is_parted)) {}

  [[nodiscard]] SurfaceView<X> view() const {
    return {free_sides_.view(), is_parted_.view(), cells_.view(),         moving_.view(),
            is_paired_.view(),  pairs_.view(),     parting_sides_.view(), close_pairs_.view(),
            pairs_.size(),      scales_.skin,      counters_.on_device()};
  }

  void free_cracks(const StepView<X>& s, bool at_start) {
    if (frees_cracks_)
      exec_.for_each("contact_freeing", {0, s.cracks.inserted.count, 1, s.mesh.facet_count},
                     FreeCracks<X>{s, view(), at_start});
  }

  /// Leaves the counters as the device has them.
  void update(const StepView<X>& s, Step step) {
    if (step % kStepsBetweenFreeings == 0) free_cracks(s, false);
    exec_.for_each("contact_watch", counters_.cells, WatchCells<X>{s, view()});
    counters_.fetch();
    if (counters_.is_stale == 0) return;
    trace_cells(s);
    list_pairs(s.mesh.order);
  }

 private:
  void trace_cells(const StepView<X>& s) {
    const int order = s.mesh.order;
    const std::int32_t all = element_cells(order) * s.mesh.element_count;
    const std::int64_t triangles = (first_sides_ + 2 * std::int64_t{counters_.free_facets}) * order * order;
    make_room(exec_, std::min<std::int64_t>(triangles, all) + 1, ids_);
    counters_.is_stale = counters_.levels = 0;
    counters_.store();
    exec_.select("contact_cells", 0, all, HasFreeSide<X>{free_sides_.view(), order}, ids_.data(),
                 &counters_.on_device()->cells);
    counters_.fetch();
    make_room(exec_, counters_.cells, cells_, moving_, is_paired_, entries_);
    exec_.for_each("contact_cells", counters_.cells, DescribeCells<X>{s, view(), ids_.read()});
  }

  void list_pairs(int order) {
    const auto buckets = static_cast<std::int32_t>(std::bit_ceil(static_cast<std::uint32_t>(counters_.cells) + 1));
    make_room(exec_, buckets + 1, starts_);
    const CellGridView<X> grid{starts_.view(), entries_.view(), static_cast<std::uint32_t>(buckets - 1), scales_.finest,
                               scales_.levels};
    exec_.clear(starts_.data(), (buckets + 1) * sizeof(std::int32_t));
    exec_.for_each("contact_grid", counters_.cells, FileCells<X>{view(), grid, true});
    exec_.scan("contact_grid", starts_.data(), buckets + 1);
    exec_.for_each("contact_grid", counters_.cells, FileCells<X>{view(), grid, false});
    do {
      exec_.clear(&counters_.on_device()->pairs, sizeof(std::int32_t));
      exec_.for_each("contact_search", counters_.cells, ListCellPairs<X>{view(), grid, element_cells(order)});
      counters_.fetch();
    } while (make_room(exec_, counters_.pairs, pairs_, parting_sides_, close_pairs_));
  }

  X& exec_;
  contact::SeenCounters<ContactCounters, X>& counters_;
  bool frees_cracks_;
  SurfaceScales scales_;
  std::int64_t first_sides_;
  Array<std::uint32_t, X> free_sides_, is_parted_, is_paired_;
  Array<std::int32_t, X> ids_, starts_, close_pairs_;
  Array<Cell, X> cells_;
  Array<MovingCell, X> moving_;
  Array<FiledCell, X> entries_;
  Array<CellPair, X> pairs_;
  Array<PartingSide, X> parting_sides_;
};

}  // namespace cleave::solids
