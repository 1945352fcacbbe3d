#include "topology/connectivity.hpp"

#include "topology/core/shared_sets.hpp"

namespace cleave {
namespace {

/// Labels `count` items after `join(sets, facet)` has been called for every facet that still holds.
template <class Join>
Labels label_across(const Facets& facets, const std::vector<bool>& is_cut, std::size_t count, Join join) {
  SharedSets sets(count);
  parallel_for(facets.count(), [&](FacetId facet) {
    if (facets.list[facet].interior() && (is_cut.empty() || !is_cut[facet])) join(sets, facets.list[facet]);
  });
  auto [labels, label_count] = std::move(sets).number();
  return {.of = std::move(labels), .count = label_count};
}

}  // namespace

Labels label_nodes(const Facets& facets, int order, const std::vector<bool>& is_cut) {
  const int nodes = nodes_per_element(order);
  return label_across(facets, is_cut, nodes * facets.element_to_facets.size(), [&](SharedSets& sets, Facet facet) {
    const auto node = [&](int face, int point) {
      return nodes * facet.element[face] + facet_node(facet.side[face], face, point);
    };
    sets.join(node(0, 0), node(1, 0));
    sets.join(node(0, 1), node(1, 1));
    if (order == 2) sets.pair(node(0, 2), node(1, 2));
  });
}

Labels label_pieces(const Facets& facets, const std::vector<bool>& is_cut) {
  return label_across(facets, is_cut, facets.element_to_facets.size(),
                      [](SharedSets& sets, Facet facet) { sets.join(facet.element[0], facet.element[1]); });
}

}  // namespace cleave
