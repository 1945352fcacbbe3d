#include "src/ranks/partition.hpp"
#include "src/ranks/world.hpp"
#include "topology/core/errors.hpp"

namespace cleave::ranks {

std::unique_ptr<World> join_world() { return nullptr; }

std::vector<std::int32_t> partition_points(const Buckets<std::int32_t>& /*cells*/,
                                           const std::vector<std::int32_t>& /*weights*/, int /*sets*/) {
  throw RunError("this build has no METIS", "Build again with MPI and METIS installed");
}

}  // namespace cleave::ranks
