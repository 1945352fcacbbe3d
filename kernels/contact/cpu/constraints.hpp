#pragma once

#include <span>

#include "kernels/contact/constraints.hpp"
#include "kernels/math/prefetch.hpp"
#include "kernels/math/rough_pack.hpp"
#include "topology/exec/cpu.hpp"

// How a CPU finds the constraints: see item_runs.hpp.
template <>
struct cleave::Prefetches<cleave::contact::FindConstraints<cleave::CpuExec>> {
  static constexpr int kLevels = 2, kTurnsEachLevel = 32;

  template <int kLevel>
  [[gnu::always_inline]] static void ask(const contact::FindConstraints<CpuExec>& work, std::int32_t item) {
    const contact::ContactView<CpuExec>& c = work.c;
    const contact::Pair pair = c.pairs[work.place_of(item)];
    const std::int32_t face = c.outline.face_of(pair.point);
    if (kLevel == 1) prefetch_each(face, c.last.first_links);
    if (kLevel == 1) prefetch_each(pair.target(), c.outline.nodes);
    if (kLevel == 2) prefetch_each(c.last.first_links[face], c.last.links, c.last.forces);
  }
};

namespace cleave::contact {

/// The pairs of a vertex and a segment among a run of items, and how they touch.
class SegmentPairs {
 public:
  /// Those of the words from `place` on. It calls `found_rare(item)` for the pairs of other kinds.
  template <class FoundRare>
  SegmentPairs(PairsView<CpuExec> list, std::int32_t place, std::int32_t first, std::int32_t end,
               const FoundRare& found_rare) {
    std::size_t count = 0;
    std::int32_t vertex = list[place].point;
    for (std::int32_t item = first; item < end; ++item, ++place) {
      const PairWord word = list.words[place];
      if (word.is_rare()) [[unlikely]] {
        found_rare(item);
        continue;
      }
      const std::int32_t is_pair = word.is_heading() ? 0 : 1;
      vertex = word.point() ^ ((word.point() ^ vertex) & -is_pair);  // with no branch
      items_[count] = item;
      vertices_[count] = vertex;
      segments_[count] = word.point();
      count += is_pair;
    }
    count_ = static_cast<int>(count);
  }

  /// With a pair in each lane of a vector. It calls `found(item, pair, meeting)` for those that touch.
  template <class Found>
  void sift(const ContactView<CpuExec>& c, double dt, const Found& found) {
    const int count = count_;
    if (count == 0) return;
    std::fill_n(vertices_ + count, kLanes + kAhead, vertices_[0]);
    std::fill_n(segments_ + count, kLanes + kAhead, segments_[0]);
    std::uint64_t touching[kItemsAtOnce / kItemsInWord]{}, on_sides[kItemsAtOnce / kItemsInWord]{};
    for (int k = -kAhead; k < count; k += kLanes) {
      // Pairs mostly lie in the order of their vertices, so two of those stand for all.
      for (const int lane : {0, kLanes / 2}) prefetch_each(vertices_[k + kAhead + lane] + 2, c.outline.poses);
      for_all_lanes<RoughPack>([&](int lane) { prefetch_each(segments_[k + kAhead + lane], c.outline.poses); });
      if (k < 0) continue;
      const auto [on_side, at_corner] = Encounter<RoughPack, CpuExec>(c, dt, vertices_ + k, segments_ + k).outcome();
      touching[k / kItemsInWord] |= std::uint64_t{(on_side | at_corner).bits()} << k % kItemsInWord;
      on_sides[k / kItemsInWord] |= std::uint64_t{on_side.bits()} << k % kItemsInWord;
    }
    const auto touch = [&](int first, int end) {
      return touching[first / kItemsInWord] & ~std::uint64_t{0} >> (kItemsInWord - (end - first));
    };
    for_each_bit(0, count, touch, [&](int k) {
      const bool is_on_side = (on_sides[k / kItemsInWord] >> k % kItemsInWord & 1U) != 0;
      found(items_[k], Pair::of(vertices_[k], segments_[k], PairKind::kSegment),
            is_on_side ? Meeting::kOnSide : Meeting::kAtCorner);
    });
  }

 private:
  static constexpr int kLanes = LaneTraits<RoughPack>::kCount, kAhead = 48, kRoom = kItemsAtOnce + kLanes + kAhead;

  std::int32_t items_[kRoom], vertices_[kRoom], segments_[kRoom];
  int count_;
};

[[gnu::flatten, gnu::noinline]] inline std::int32_t find_items(const FindConstraints<CpuExec>& shared,
                                                               std::int32_t first, std::int32_t end,
                                                               Finding* findings) {
  const FindConstraints<CpuExec> work = shared;  // a copy that no store can be thought to change
  if (work.c.counters->needs != 0) return 0;
  prefetch_entries(work.place_of(end), end - first, work.c.pairs.words);
  std::int32_t count = 0;
  const auto keep = [&](std::int32_t item, Meeting meeting) { findings[count++] = {item, static_cast<int>(meeting)}; };
  SegmentPairs pairs(work.c.pairs, work.place_of(first), first, end, [&](std::int32_t item) {
    if (const Meeting meeting = work.find(item); meeting != Meeting::kNone) keep(item, meeting);
  });
  pairs.sift(work.c, work.dt, [&](std::int32_t item, Pair pair, Meeting meeting) {
    if (work.is_wanted(pair, item)) keep(item, meeting);
  });
  return count;
}

}  // namespace cleave::contact
