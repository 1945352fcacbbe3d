#include "topology/connectivity.hpp"

#include "topology/label_across.hpp"

namespace cleave {

Labels label_nodes(const Facets& facets, int order, const std::vector<bool>& is_cut) {
  const int nodes = nodes_per_element(order);
  return label_across(facets.list, is_cut, nodes * facets.element_to_facets.size(), [&](SharedSets& sets, Facet facet) {
    const auto node = [&](int face, int point) {
      return nodes * facet.element[face] + facet_node(facet.side[face], face, point);
    };
    sets.join(node(0, 0), node(1, 0));
    sets.join(node(0, 1), node(1, 1));
    if (order == 2) sets.pair(node(0, 2), node(1, 2));
  });
}

Labels label_pieces(const Facets& facets, const std::vector<bool>& is_cut) {
  return label_across(facets.list, is_cut, facets.element_to_facets.size(), join_elements);
}

}  // namespace cleave
