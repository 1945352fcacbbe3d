#include "src/ranks/deal.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "src/ranks/partition.hpp"
#include "src/ranks/reach.hpp"
#include "topology/core/distinct.hpp"

namespace cleave::ranks {
namespace {

template <class Visit>
void for_each_corner(const Problem& problem, ElementId element, const Visit& visit) {
  for (int k = 0; k < corners_per_element(problem); ++k) visit(site_of(problem, {element, k}));
}

/// A guess, which the times that the ranks have taken then correct.
std::vector<double> work_at_corners(const Problem& problem, const dynamics::State& state) {
  constexpr double kCrackToElement = 12;
  std::vector<double> work(count_corners(problem));
  for (ElementId element = 0; element < problem.element_count(); ++element)
    for_each_corner(problem, element, [&](SiteId corner) { ++work[corner]; });
  for (const dynamics::CohesiveElement& crack : state.cohesive) {
    const Facet& facet = problem.facets.list[crack.facet];
    for (int point = 0; point < problem.dimension(); ++point)
      work[site_of(problem, {facet.element[0], side_node(problem, facet.side[0], point)})] += kCrackToElement;
  }
  return work;
}

void fit_to_times(std::span<const std::int32_t> site_to_rank, std::span<const double> seconds,
                  std::vector<double>& work) {
  std::vector<double> guessed(seconds.size());
  for (std::size_t corner = 0; corner < work.size(); ++corner) guessed[site_to_rank[corner]] += work[corner];
  for (std::size_t corner = 0; corner < work.size(); ++corner)
    work[corner] *= seconds[site_to_rank[corner]] / guessed[site_to_rank[corner]];
}

/// Their sum must fit an int.
std::vector<std::int32_t> whole_weights(const std::vector<double>& work) {
  const double scale = 0x1p29 / std::reduce(work.begin(), work.end());
  std::vector<std::int32_t> weights(work.size());
  std::ranges::transform(work, weights.begin(), [&](double own) { return 1 + static_cast<std::int32_t>(scale * own); });
  return weights;
}

/// So that those which follow each other lie near each other.
void sort_in_space(const Problem& problem, std::span<SiteId> corners) {
  if (corners.size() <= 2) return;
  const auto along = [&](int axis) {
    return [&problem, axis](SiteId corner) { return corner_point(problem, corner)[axis]; };
  };
  std::array<double, 3> widths{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::ranges::minmax(corners, {}, along(axis));
    widths[axis] = along(axis)(high) - along(axis)(low);
  }
  const std::size_t half = corners.size() / 2;
  std::ranges::nth_element(corners, corners.begin() + half, {},
                           along(static_cast<int>(std::ranges::max_element(widths) - widths.begin())));
  sort_in_space(problem, corners.first(half));
  sort_in_space(problem, corners.subspan(half));
}

/// The corners of each element. Bodies that are meshed apart would be scattered over the ranks, each of which would
/// then need ghosts everywhere, so more cells chain them together.
Buckets<SiteId> cells_of(const Problem& problem) {
  const Labels bodies = label_pieces(problem, {});
  std::vector<SiteId> chain(bodies.count);
  for (ElementId element = 0; element < problem.element_count(); ++element)
    chain[bodies.of[element]] = site_of(problem, {element, 0});
  make_distinct(chain);
  sort_in_space(problem, chain);
  return sort_into_buckets<SiteId>(problem.element_count() + chain.size() - 1, [&](auto put) {
    for (ElementId element = 0; element < problem.element_count(); ++element)
      for_each_corner(problem, element, [&](SiteId corner) { put(element, corner); });
    for (std::int32_t link = 0; link + 1 < std::ssize(chain); ++link) {
      put(problem.element_count() + link, chain[link]);
      put(problem.element_count() + link, chain[link + 1]);
    }
  });
}

void leave_none_idle(int ranks, std::vector<std::int32_t>& corner_to_rank) {
  std::vector<std::int32_t> counts(ranks);
  for (const std::int32_t rank : corner_to_rank) ++counts[rank];
  for (int rank = 0; rank < ranks; ++rank) {
    if (counts[rank] > 0) continue;
    const auto fullest = std::ranges::max_element(counts);
    *std::ranges::find(corner_to_rank, fullest - counts.begin()) = rank;
    --*fullest;
    counts[rank] = 1;
  }
}

void add_middles(const Problem& problem, std::vector<std::int32_t>& site_to_rank) {
  site_to_rank.resize(count_sites(problem));
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    for (int node = corners_per_element(problem); node < nodes_per_element(problem); ++node) {
      const auto end = [&](int which) {
        return site_of(problem, {element, problem.is_solid() ? solids::edge_end(node, which) : (node + which) % 3});
      };
      site_to_rank[site_of(problem, {element, node})] = site_to_rank[std::min(end(0), end(1))];
    }
  }
}

}  // namespace

std::vector<std::int32_t> share_sites(const Problem& problem, const dynamics::State& state, int ranks,
                                      std::span<const std::int32_t> site_to_rank, std::span<const double> seconds) {
  std::vector<double> work = work_at_corners(problem, state);
  if (!seconds.empty() && std::ranges::min(seconds) > 0) fit_to_times(site_to_rank, seconds, work);
  std::vector<std::int32_t> shared = partition_points(cells_of(problem), whole_weights(work), ranks);
  leave_none_idle(ranks, shared);
  add_middles(problem, shared);
  return shared;
}

std::vector<std::vector<ElementId>> held_elements(const Problem& problem, const dynamics::State& state,
                                                  const std::vector<std::int32_t>& site_to_rank, int ranks,
                                                  double leeway) {
  // The ranks that need all the elements at a corner, beside its owner.
  Buckets<std::int32_t> corner_to_guests;
  if (problem.contact.is_on()) {
    const auto in_reach = elements_in_reach(problem, state, site_to_rank, ranks, leeway);
    corner_to_guests = sort_into_buckets<std::int32_t>(count_corners(problem), [&](auto put) {
      std::vector<std::int32_t> last_guest(site_to_rank.begin(), site_to_rank.begin() + count_corners(problem));
      for (int rank = 0; rank < ranks; ++rank) {
        for (const ElementId element : in_reach[rank]) {
          for_each_corner(problem, element, [&](SiteId corner) {
            if (std::exchange(last_guest[corner], rank) != rank) put(corner, rank);
          });
        }
      }
    });
  }
  std::vector<std::vector<ElementId>> held(ranks);
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    const auto give = [&](std::int32_t rank) {
      if (held[rank].empty() || held[rank].back() != element) held[rank].push_back(element);
    };
    for_each_corner(problem, element, [&](SiteId corner) {
      give(site_to_rank[corner]);
      if (problem.contact.is_on()) std::ranges::for_each(corner_to_guests[corner], give);
    });
  }
  return held;
}

}  // namespace cleave::ranks
