#include <metis.h>
#include <new>

#include "src/ranks/partition.hpp"
#include "topology/core/errors.hpp"

namespace cleave::ranks {

std::vector<std::int32_t> partition_points(const Buckets<std::int32_t>& cells, const std::vector<std::int32_t>& weights,
                                           int sets) {
  // Its integers may be wider than ours, and it takes nothing as const.
  const auto copy = [](const std::vector<std::int32_t>& values) {
    return std::vector<idx_t>(values.begin(), values.end());
  };
  std::vector<idx_t> first = copy(cells.first), items = copy(cells.items), point_weights = copy(weights);
  std::vector<idx_t> cell_to_set(cells.count()), point_to_set(weights.size());
  idx_t cell_count = cells.count(), point_count = static_cast<idx_t>(weights.size()), set_count = sets, cut = 0;
  std::vector<idx_t> options(METIS_NOPTIONS);
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_UFACTOR] = 10;  // a set may be 1% too heavy
  const int status =
      METIS_PartMeshNodal(&cell_count, &point_count, first.data(), items.data(), point_weights.data(), nullptr,
                          &set_count, nullptr, options.data(), &cut, cell_to_set.data(), point_to_set.data());
  if (status == METIS_ERROR_MEMORY) throw std::bad_alloc();
  CLEAVE_EXPECT(status == METIS_OK);
  return {point_to_set.begin(), point_to_set.end()};
}

}  // namespace cleave::ranks
