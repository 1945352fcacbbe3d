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

/// Tests the pairs of a vertex and a segment, one in each lane of a vector. It lists those that touch by their places
/// in `pairs`, and with them all pairs of other kinds. Returns their count.
inline std::size_t sift_pairs(const ContactView<CpuExec>& c, double dt, std::span<const Pair> pairs,
                              Finding* findings) {
  constexpr int kLanes = LaneTraits<RoughPack>::kCount, kAhead = 48;
  // A pair of another kind is given its own vertex for a segment, and so are the lanes past the end.
  const auto count = static_cast<int>(pairs.size());
  std::int32_t vertices[kItemsAtOnce + kLanes + kAhead], segments[kItemsAtOnce + kLanes + kAhead];
  for (int k = 0; k < count; ++k) {
    vertices[k] = pairs[k].point;
    segments[k] = pairs[k].kind() == PairKind::kSegment ? pairs[k].target() : pairs[k].point;
  }
  std::fill_n(vertices + count, kLanes + kAhead, pairs[0].point);
  std::fill_n(segments + count, kLanes + kAhead, pairs[0].point);

  const OutlineView<CpuExec>& outline = c.outline;
  std::size_t found = 0;
  for (int k = -kAhead; k < count; k += kLanes) {
    // Pairs mostly lie in the order of their vertices, so two of those stand for all.
    for (const int lane : {0, kLanes / 2})
      prefetch_each(vertices[k + kAhead + lane] + 2, outline.motions, outline.discs);
    for_all_lanes<RoughPack>(
        [&](int lane) { prefetch_each(segments[k + kAhead + lane], outline.motions, outline.discs); });
    if (k < 0) continue;
    prefetch(&pairs[k], pairs.size_bytes());
    const auto [on_side, at_corner] = Encounter<RoughPack, CpuExec>(c, dt, vertices + k, segments + k).outcome();
    const auto differences = from_lanes<RoughPack>([&](int lane) { return vertices[k + lane] ^ segments[k + lane]; });
    const unsigned corners = at_corner.bits(), listed = (on_side | at_corner | !has_flag(differences, ~0U)).bits();
    for_all_lanes<RoughPack>([&](int lane) {
      findings[found].item = k + lane;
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
  const OutlineView<CpuExec>& outline = work.c.outline;
  if (work.c.counters->needs != 0) return 0;
  const std::span<const Pair> pairs(&work.c.pairs[work.place_of(first)], end - first);
  const std::span<const Finding> sifted(findings, sift_pairs(work.c, work.dt, pairs, findings));
  for (const Finding& finding : sifted) {
    prefetch_each(outline.face_of(pairs[finding.item].point), outline.faces);
    prefetch_each(outline.face_of(pairs[finding.item].target()), outline.faces);
  }
  std::int32_t count = 0;
  for (const auto [place, kind] : sifted) {
    const int meeting = pairs[place].kind() == PairKind::kSegment ? kind : static_cast<int>(work.find(first + place));
    findings[count] = {first + place, meeting};
    count += meeting != 0 && work.is_wanted(pairs[place], first + place) ? 1 : 0;
  }
  return count;
}

}  // namespace cleave::contact
