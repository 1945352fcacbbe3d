#include "outputs/crack_catalog.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <queue>
#include <tuple>
#include <utility>

#include "outputs/solid_cracks.hpp"
#include "topology/core/buckets.hpp"

namespace cleave {
namespace {

/// Finds paths through broken facets. End 2 k + j is end j of facet k.
class CrackPaths {
 public:
  explicit CrackPaths(std::span<const Crack* const> broken)
      : broken_(broken),
        end_to_joint_(2 * broken.size()),
        lengths_(broken.size()),
        previous_(broken.size(), kUnreached) {
    std::vector<std::tuple<double, double, std::size_t>> by_place;
    by_place.reserve(2 * broken.size());
    for (std::size_t facet = 0; facet < broken.size(); ++facet) {
      const auto [start, stop] = broken[facet]->ends;
      lengths_[facet] = norm(stop - start);
      by_place.emplace_back(start.x, start.y, 2 * facet);
      by_place.emplace_back(stop.x, stop.y, 2 * facet + 1);
    }
    std::ranges::sort(by_place);
    std::optional<Vec2> place;
    for (const auto& [x, y, end] : by_place) {
      if (std::exchange(place, Vec2{x, y}) != Vec2{x, y})
        joint_to_facets_.first.push_back(static_cast<std::int32_t>(joint_to_facets_.items.size()));
      end_to_joint_[end] = joint_to_facets_.count();
      joint_to_facets_.items.push_back(end / 2);
    }
    joint_to_facets_.first.push_back(static_cast<std::int32_t>(by_place.size()));
  }

  /// From the first facet of its crack to the one that is farthest from there.
  std::vector<const Crack*> longest() {
    std::pair<double, std::size_t> farthest{0, kUnreached};
    for (std::size_t facet = 0; facet < broken_.size(); ++facet) {
      if (previous_[facet] != kUnreached) continue;
      if (const auto reach = explore_from(facet); reach.first > farthest.first) farthest = reach;
    }
    std::vector<const Crack*> path;
    for (std::size_t facet = farthest.second; facet < broken_.size(); facet = previous_[facet])
      path.push_back(broken_[facet]);
    std::ranges::reverse(path);
    return path;
  }

 private:
  static constexpr std::size_t kUnreached = std::numeric_limits<std::size_t>::max();
  static constexpr std::size_t kOrigin = kUnreached - 1;

  /// Dijkstra's method. Returns the distance to the farthest facet, and that facet.
  std::pair<double, std::size_t> explore_from(std::size_t origin) {
    using Visit = std::tuple<double, std::size_t, std::size_t>;  // distance, facet, the facet before
    std::priority_queue<Visit, std::vector<Visit>, std::greater<>> waiting;
    waiting.emplace(0, origin, kOrigin);
    std::pair<double, std::size_t> farthest{0, origin};
    while (!waiting.empty()) {
      const auto [distance, facet, before] = waiting.top();
      waiting.pop();
      if (previous_[facet] != kUnreached) continue;
      previous_[facet] = before;
      farthest = {distance, facet};
      for (const std::size_t end : {2 * facet, 2 * facet + 1}) {
        for (const std::size_t other : joint_to_facets_[end_to_joint_[end]]) {
          if (previous_[other] == kUnreached) waiting.emplace(distance + lengths_[other], other, facet);
        }
      }
    }
    return farthest;
  }

  std::span<const Crack* const> broken_;
  std::vector<std::int32_t> end_to_joint_;  // a joint is a place where facets end
  Buckets<std::size_t> joint_to_facets_;
  std::vector<double> lengths_;
  std::vector<std::size_t> previous_;  // of each facet, on its path
};

}  // namespace

Frame gather_broken_facets(const Frame& part) {
  struct Broken {
    Crack crack;
    std::array<Vec3, 3> corners;
  };
  const Spread cracks = part.own_cracks();
  std::vector<Spread::Row> rows;
  for (std::int32_t k = 0; k < cracks.own_count(); ++k) {
    if (part.cracks[cracks[k].place].broken_at >= 0) rows.push_back(cracks[k]);
  }
  const Spread broken(part.peers(), std::move(rows));
  Frame all{.time = part.time, .nodes_per_element = solids::kCorners};
  if (part.solid) all.solid.emplace();
  if (part.peers().is_first()) all.cracks.reserve(broken.whole_count());
  const auto prepare = [&](std::int32_t k) {
    return Broken{part.cracks[k], part.solid ? corners_of_facet(part, part.solid->cracks[k]) : std::array<Vec3, 3>{}};
  };
  broken.for_each_in_order(prepare, [&](std::int32_t /*facet*/, const Broken& own) {
    all.cracks.push_back(own.crack);
    if (!all.solid) return;
    // A solid's facet is the first side of an element of its own.
    const Facet& facet =
        all.solid->cracks.emplace_back(Facet{{static_cast<ElementId>(all.solid->cracks.size()), kNone}, {}});
    all.element_to_nodes.resize(solids::kCorners * all.cracks.size());
    for (int point = 0; point < 3; ++point) {
      all.element_to_nodes[solids::kCorners * facet.element[0] + solids::facet_node(facet, 0, point)] =
          static_cast<std::int32_t>(all.solid->points.size());
      all.solid->points.push_back(own.corners[point]);
    }
  });
  return all;
}

std::vector<const Crack*> broken_in_order(std::span<const Crack> cracks) {
  std::vector<std::pair<double, const Crack*>> timed;  // so that sorting need not look at the cracks
  for (const Crack& crack : cracks) {
    if (crack.broken_at >= 0) timed.emplace_back(crack.broken_at, &crack);
  }
  std::ranges::sort(timed);
  std::vector<const Crack*> broken(timed.size());
  std::ranges::transform(timed, broken.begin(), [](const auto& entry) { return entry.second; });
  return broken;
}

std::vector<Vec2> crack_speed(std::span<const Crack* const> broken) {
  const std::vector<const Crack*> path = CrackPaths(broken).longest();
  // The tip has reached a facet once all those before it have broken too.
  std::vector<double> arrivals;
  arrivals.reserve(path.size());
  for (const Crack* crack : path) arrivals.push_back(larger(crack->broken_at, arrivals.empty() ? 0 : arrivals.back()));
  const auto middle = [&](std::size_t k) { return 0.5 * (path[k]->ends[0] + path[k]->ends[1]); };
  const std::size_t chord = std::max<std::size_t>(8, path.size() / 25);
  std::vector<Vec2> speeds;
  for (std::size_t k = 0; k + chord < path.size(); ++k) {
    const double duration = arrivals[k + chord] - arrivals[k];
    if (duration > 0) speeds.push_back({arrivals[k] + duration / 2, norm(middle(k + chord) - middle(k)) / duration});
  }
  return speeds;
}

CrackCurves trace_crack_curves(const Frame& frame) {
  const std::vector<const Crack*> broken = broken_in_order(frame.cracks);
  CrackCurves curves;
  if (!frame.solid) curves.speed = crack_speed(broken);
  for (const Crack* crack : broken) {
    std::vector<Vec2>& count = is_shear(*crack) ? curves.shear : curves.tensile;
    count.push_back({crack->broken_at, static_cast<double>(count.size() + 1)});
  }
  return curves;
}

}  // namespace cleave
