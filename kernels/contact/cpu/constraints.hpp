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

/// The pairs of a vertex and a segment among a run of items, with room to read ahead.
struct SegmentPairs {
  static constexpr int kLanes = LaneTraits<RoughPack>::kCount, kAhead = 48, kRoom = kItemsAtOnce + kLanes + kAhead;

  std::int32_t items[kRoom], vertices[kRoom], segments[kRoom];
  int count = 0;
};

/// With a pair in each lane of a vector. It calls `found(k, meeting)` for those that touch.
template <class Found>
void sift_pairs(const ContactView<CpuExec>& c, double dt, SegmentPairs& pairs, const Found& found) {
  constexpr int kLanes = SegmentPairs::kLanes, kAhead = SegmentPairs::kAhead;
  auto& [items, vertices, segments, count] = pairs;
  std::fill_n(vertices + count, kLanes + kAhead, vertices[0]);
  std::fill_n(segments + count, kLanes + kAhead, segments[0]);
  std::uint8_t on_sides[kItemsAtOnce / kLanes]{}, at_corners[kItemsAtOnce / kLanes]{};  // a bit for each pair
  for (int k = -kAhead; k < count; k += kLanes) {
    // Pairs mostly lie in the order of their vertices, so two of those stand for all.
    for (const int lane : {0, kLanes / 2}) prefetch_each(vertices[k + kAhead + lane] + 2, c.outline.poses);
    for_all_lanes<RoughPack>([&](int lane) { prefetch_each(segments[k + kAhead + lane], c.outline.poses); });
    if (k < 0) continue;
    const auto [on_side, at_corner] = Encounter<RoughPack, CpuExec>(c, dt, vertices + k, segments + k).outcome();
    on_sides[k / kLanes] = static_cast<std::uint8_t>(on_side.bits());
    at_corners[k / kLanes] = static_cast<std::uint8_t>(at_corner.bits());
  }
  for (int first = 0; first < count; first += 64) {
    std::uint64_t sides = 0, corners = 0;
    std::memcpy(&sides, on_sides + first / kLanes, sizeof sides);
    std::memcpy(&corners, at_corners + first / kLanes, sizeof corners);
    for (std::uint64_t bits = sides | corners; bits != 0; bits &= bits - 1) {
      const int bit = std::countr_zero(bits);
      if (first + bit < count) found(first + bit, (sides >> bit & 1U) != 0 ? Meeting::kOnSide : Meeting::kAtCorner);
    }
  }
}

[[gnu::flatten, gnu::noinline]] inline std::int32_t find_items(const FindConstraints<CpuExec>& shared,
                                                               std::int32_t first, std::int32_t end,
                                                               Finding* findings) {
  static_assert(kItemsAtOnce % 64 == 0 && std::endian::native == std::endian::little);
  const FindConstraints<CpuExec> work = shared;  // a copy that no store can be thought to change
  const PairsView<CpuExec>& list = work.c.pairs;
  if (work.c.counters->needs != 0) return 0;
  const std::int32_t offset = work.place_of(0);
  std::int32_t count = 0;
  SegmentPairs pairs;
  int listed = 0;
  for_each_where(
      first, end, [&](std::int32_t item) { return !list.is_heading(offset + item); },
      [&](std::int32_t item) {
        if (!list.has_segment(offset + item)) {
          if (const Meeting meeting = work.find(item); meeting != Meeting::kNone)
            findings[count++] = {item, static_cast<int>(meeting)};
          return;
        }
        const Pair pair = list[offset + item];
        pairs.items[listed] = item;
        pairs.vertices[listed] = pair.point;
        pairs.segments[listed++] = pair.target();
      });
  pairs.count = listed;
  if (listed == 0) return count;
  sift_pairs(work.c, work.dt, pairs, [&](int k, Meeting meeting) {
    if (work.is_wanted(Pair::of(pairs.vertices[k], pairs.segments[k], PairKind::kSegment), pairs.items[k]))
      findings[count++] = {pairs.items[k], static_cast<int>(meeting)};
  });
  return count;
}

}  // namespace cleave::contact
