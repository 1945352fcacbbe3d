#include "topology/core/permutation.hpp"

#include "topology/core/parallel.hpp"

namespace cleave {

std::vector<std::int32_t> inverse_permutation(const std::vector<std::int32_t>& permutation) {
  std::vector<std::int32_t> result(permutation.size());
  parallel_for(permutation.size(), 1 << 16,
               [&](std::size_t k) { result[permutation[k]] = static_cast<std::int32_t>(k); });
  return result;
}

}  // namespace cleave
