#include "src/ranks/partition.hpp"
#include "src/ranks/world.hpp"
#include "topology/core/errors.hpp"

namespace cleave::ranks {

std::unique_ptr<World> join_world() { return nullptr; }

std::vector<std::int32_t> partition_graph(const std::vector<std::int32_t>& /*weights*/,
                                          const std::vector<GraphLink>& /*links*/, int /*sets*/) {
  throw RunError("this build has no METIS", "Build again with MPI and METIS installed");
}

}  // namespace cleave::ranks
