#include "kernels/halo/routes.hpp"

#include <algorithm>
#include <utility>

#include "kernels/dynamics/geometry.hpp"
#include "topology/core/permutation.hpp"
#include "topology/exec/peers.hpp"

namespace cleave::halo {

Router::Router(const Problem& problem, std::span<const ElementId> input_to_element)
    : problem_(problem),
      part_(*problem.part),
      input_to_element_(input_to_element.begin(), input_to_element.end()),
      element_to_input_(inverse_permutation(input_to_element_)) {}

Route Router::to_ghost_nodes() const {
  const auto by_site = sort_into_buckets<Spot>(count_sites(problem_), [&](auto put) {
    for (const ElementId element : element_to_input_) {
      for (int node = 0; node < nodes_per_element(problem_); ++node) {
        const Spot spot{element, static_cast<std::uint8_t>(node)};
        if (part_.mesh.is_ghost(site_at(spot))) put(site_at(spot), spot);
      }
    }
  });
  return ask_owners(by_site.items);
}

Route Router::to_ghost_points() const {
  std::vector<Spot> wanted;
  for (FacetId id = 0; id < problem_.facets.count(); ++id) {
    if (problem_.facet_to_law[id] < 0) continue;
    const std::size_t before = wanted.size();
    for (int point = 0; point < points_per_facet(problem_); ++point) {
      const Spot spot = point_of(problem_.facets.list[id], point);
      if (part_.mesh.is_ghost(site_at(spot))) wanted.push_back(spot);
    }
    if (std::cmp_equal(wanted.size() - before, points_per_facet(problem_))) wanted.resize(before);
  }
  return ask_owners(wanted);
}

Route Router::to_ghost_facets() const {
  std::vector<Spot> wanted;
  for (FacetId id = 0; id < problem_.facets.count(); ++id) {
    const Spot spot = point_of(problem_.facets.list[id], 0);
    if (problem_.facet_to_law[id] >= 0 && part_.mesh.is_ghost(site_at(spot))) wanted.push_back(spot);
  }
  return ask_owners(wanted);
}

Route Router::to(std::vector<Spot> spots) const {
  std::ranges::sort(spots);
  spots.erase(std::unique(spots.begin(), spots.end()), spots.end());
  for (Spot& spot : spots) spot.element = element_to_input_[spot.element];
  return ask_owners(spots);
}

/// `wanted` has the input's elements.
Route Router::ask_owners(const std::vector<Spot>& wanted) const {
  Route route{.received = sort_into_buckets<Spot>(part_.ranks->count(), [&](auto put) {
                for (const Spot spot : wanted) put(part_.mesh.site_to_rank[site_at(spot)], spot);
              })};
  const std::vector<ElementId>& to_whole = part_.element_to_whole;
  Buckets<Spot> asked{route.received.first, {}};
  for (Spot& spot : route.received.items) {
    asked.items.push_back({to_whole[spot.element], spot.node, spot.side, spot.point});
    spot.element = input_to_element_[spot.element];
  }
  asked = Peers(part_.ranks).swap_lists(std::move(asked));
  route.sent.first = std::move(asked.first);
  for (Spot spot : asked.items) {
    const auto place = std::ranges::lower_bound(to_whole, spot.element);
    CLEAVE_EXPECT(place != to_whole.end() && *place == spot.element);
    spot.element = input_to_element_[place - to_whole.begin()];
    route.sent.items.push_back(spot);
  }
  return route;
}

Spot Router::point_of(const Facet& facet, int point) const {
  return {facet.element[0], static_cast<std::uint8_t>(side_node(problem_, facet.side[0], point)),
          static_cast<std::uint8_t>(facet.side[0]), static_cast<std::uint8_t>(point)};
}

SiteId Router::site_at(Spot spot) const { return site_of(problem_, {spot.element, spot.node}); }

}  // namespace cleave::halo
