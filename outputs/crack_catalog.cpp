#include "outputs/crack_catalog.hpp"

#include <algorithm>
#include <limits>
#include <queue>
#include <tuple>
#include <utility>

namespace cleave {
namespace {

/// Finds paths through broken facets. End 2 k + j is end j of facet k.
class CrackPaths {
 public:
  explicit CrackPaths(std::span<const Crack* const> broken)
      : broken_(broken), by_place_(2 * broken.size()), previous_(broken.size(), kUnreached) {
    for (std::size_t end = 0; end < by_place_.size(); ++end) by_place_[end] = end;
    std::ranges::stable_sort(by_place_, {}, [this](std::size_t end) { return place_of(end); });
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

  [[nodiscard]] std::pair<double, double> place_of(std::size_t end) const {
    const Vec2 point = broken_[end / 2]->ends[end % 2];
    return {point.x, point.y};
  }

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
        const auto place = [this](std::size_t other) { return place_of(other); };
        for (const std::size_t other : std::ranges::equal_range(by_place_, place_of(end), {}, place)) {
          const auto [start, stop] = broken_[other / 2]->ends;
          if (previous_[other / 2] == kUnreached) waiting.emplace(distance + norm(stop - start), other / 2, facet);
        }
      }
    }
    return farthest;
  }

  std::span<const Crack* const> broken_;
  std::vector<std::size_t> by_place_;
  std::vector<std::size_t> previous_;  // of each facet, on its path
};

}  // namespace

std::vector<const Crack*> broken_in_order(std::span<const Crack> cracks) {
  std::vector<const Crack*> broken;
  for (const Crack& crack : cracks) {
    if (crack.broken_at >= 0) broken.push_back(&crack);
  }
  std::ranges::stable_sort(broken, {}, &Crack::broken_at);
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

}  // namespace cleave
