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
    if (kLevel == 1) prefetch_each(pair.point, c.first_force);
    if (kLevel == 1) prefetch_each(pair.target(), c.outline.nodes);
    if (kLevel == 2) prefetch_each(std::max(c.first_force[pair.point], 0), c.last_forces);
  }
};

namespace cleave::contact {

/// Tests the pairs of a vertex and a segment, one in each lane of a vector. It lists those that touch, and with them
/// all pairs of other kinds. Returns their count.
inline std::size_t sift_pairs(const FindConstraints<CpuExec>& work, std::int32_t first, std::int32_t end,
                              Finding* findings) {
  constexpr int kLanes = LaneTraits<RoughPack>::kCount, kAhead = 48, kRoom = kItemsAtOnce + kLanes + kAhead;
  const ContactView<CpuExec>& c = work.c;
  // A pair of another kind is given its own vertex for a segment, and so are the lanes past the end.
  std::int32_t items[kRoom], vertices[kRoom], segments[kRoom];
  int count = 0;
  for (std::int32_t item = first, place = work.place_of(first); item < end; ++item, ++place) {
    const Pair pair = c.pairs[place];
    items[count] = item;
    vertices[count] = pair.point;
    segments[count] = c.pairs.has_segment(place) ? pair.target() : pair.point;
    count += c.pairs.is_heading(place) ? 0 : 1;
  }
  if (count == 0) return 0;
  std::fill_n(items + count, kLanes, kNone);
  std::fill_n(vertices + count, kLanes + kAhead, vertices[0]);
  std::fill_n(segments + count, kLanes + kAhead, vertices[0]);

  const OutlineView<CpuExec>& outline = c.outline;
  std::size_t found = 0;
  for (int k = -kAhead; k < count; k += kLanes) {
    // Pairs mostly lie in the order of their vertices, so two of those stand for all.
    for (const int lane : {0, kLanes / 2}) prefetch_each(vertices[k + kAhead + lane] + 2, outline.poses);
    for_all_lanes<RoughPack>([&](int lane) { prefetch_each(segments[k + kAhead + lane], outline.poses); });
    if (k < 0) continue;
    const auto [on_side, at_corner] = Encounter<RoughPack, CpuExec>(c, work.dt, vertices + k, segments + k).outcome();
    const auto differences = from_lanes<RoughPack>([&](int lane) { return vertices[k + lane] ^ segments[k + lane]; });
    const unsigned corners = at_corner.bits(), listed = (on_side | at_corner | !has_flag(differences, ~0U)).bits();
    for_all_lanes<RoughPack>([&](int lane) {
      findings[found].item = items[k + lane];
      findings[found].kind = static_cast<int>((corners >> lane & 1U) != 0 ? Meeting::kAtCorner : Meeting::kOnSide);
      found += listed >> lane & 1U;
    });
  }
  return found - (kLanes - count % kLanes) % kLanes;  // the lanes past the end were listed last
}

[[gnu::flatten, gnu::noinline]] inline std::int32_t find_items(const FindConstraints<CpuExec>& shared,
                                                               std::int32_t first, std::int32_t end,
                                                               Finding* findings) {
  static_assert(kItemsAtOnce % LaneTraits<RoughPack>::kCount == 0);
  const FindConstraints<CpuExec> work = shared;  // a copy that no store can be thought to change
  if (work.c.counters->needs != 0) return 0;
  std::int32_t count = 0;
  for (const auto [item, kind] : std::span(findings, sift_pairs(work, first, end, findings))) {
    const Pair pair = work.c.pairs[work.place_of(item)];
    const int meeting = pair.kind() == PairKind::kSegment ? kind : static_cast<int>(work.find(item));
    findings[count] = {item, meeting};
    count += meeting != 0 && work.is_wanted(pair, item) ? 1 : 0;
  }
  return count;
}

}  // namespace cleave::contact
