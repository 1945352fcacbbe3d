#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

#include "src/run/run.hpp"

namespace cleave {

inline Vec2 middle_of(const Crack& crack) { return 0.5 * (crack.ends[0] + crack.ends[1]); }
inline double length_of(const Crack& crack) { return norm(crack.ends[1] - crack.ends[0]); }

/// In the order in which they broke.
inline std::vector<Crack> broken_cracks(const RunResult& result) {
  std::vector<Crack> broken;
  std::ranges::copy_if(result.last_frame.cracks, std::back_inserter(broken),
                       [](const Crack& crack) { return crack.broken_at >= 0; });
  std::ranges::stable_sort(broken, {}, &Crack::broken_at);
  return broken;
}

/// Whether the crack meets the line on which the coordinate `axis` is `place`.
inline bool meets_section(const Crack& crack, double Vec2::*axis, double place) {
  return (crack.ends[0].*axis < place) != (crack.ends[1].*axis < place);
}

/// The share of a hundred even sections across `axis` that some crack meets.
inline double share_cut(const std::vector<Crack>& cracks, double Vec2::*axis, double from, double to) {
  int met = 0;
  for (int section = 0; section < 100; ++section) {
    const double place = from + (section + 0.5) * (to - from) / 100;
    met += std::ranges::any_of(cracks, [&](const Crack& crack) { return meets_section(crack, axis, place); });
  }
  return met / 100.0;
}

/// How many fragments hold more than `share` of the body's area.
inline auto fragments_above(const RunResult& result, double share) {
  double area = 0;
  for (const Fragment& fragment : result.fragments) area += fragment.area;
  return std::ranges::count_if(result.fragments, [&](const Fragment& piece) { return piece.area > share * area; });
}

}  // namespace cleave
