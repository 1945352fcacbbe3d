#include <metis.h>

#include <new>
#include <numeric>

#include "src/ranks/partition.hpp"
#include "topology/core/errors.hpp"

namespace cleave::ranks {

std::vector<std::int32_t> partition_graph(const std::vector<std::int32_t>& weights, const std::vector<GraphLink>& links,
                                          int sets) {
  // Its integers may be wider than ours, and it takes nothing as const.
  std::vector<idx_t> vertex_weights(weights.begin(), weights.end()), first(weights.size() + 1), ends, link_weights;
  for (const auto [from, to, weight] : links) {
    ++first[from + 1];
    ends.push_back(to);
    link_weights.push_back(weight);
  }
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<idx_t> vertex_to_set(weights.size()), options(METIS_NOPTIONS);
  idx_t vertices = static_cast<idx_t>(weights.size()), constraints = 1, set_count = sets, cut = 0;
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_UFACTOR] = 10;  // a set may be 1% too heavy
  const int status = METIS_PartGraphKway(&vertices, &constraints, first.data(), ends.data(), vertex_weights.data(),
                                         nullptr, link_weights.data(), &set_count, nullptr, nullptr, options.data(),
                                         &cut, vertex_to_set.data());
  if (status == METIS_ERROR_MEMORY) throw std::bad_alloc();
  CLEAVE_EXPECT(status == METIS_OK);
  return {vertex_to_set.begin(), vertex_to_set.end()};
}

}  // namespace cleave::ranks
