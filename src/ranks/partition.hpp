#pragma once

#include <vector>

#include "topology/core/buckets.hpp"

namespace cleave::ranks {

/// Parts a mesh's points into sets of about equal weight, with short borders between them. `cells` has the points of
/// each. A set may come out empty.
std::vector<std::int32_t> partition_points(const Buckets<std::int32_t>& cells, const std::vector<std::int32_t>& weights,
                                           int sets);

}  // namespace cleave::ranks
