#pragma once

#include <cstdint>
#include <vector>

namespace cleave::ranks {

/// An edge of a graph, which lists it from both its ends.
struct GraphLink {
  std::int32_t from, to, weight;
};

/// Parts a graph's vertices into sets of about equal weight, with light links between them. `links` are in the order of
/// their `from`. A set may come out empty.
std::vector<std::int32_t> partition_graph(const std::vector<std::int32_t>& weights, const std::vector<GraphLink>& links,
                                          int sets);

}  // namespace cleave::ranks
