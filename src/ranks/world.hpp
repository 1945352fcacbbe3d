#pragma once

#include <memory>

#include "topology/exec/ranks.hpp"

namespace cleave::ranks {

/// The processes that a launcher such as mpirun has started. All of them must let it go before any can end.
class World : public Ranks {
 public:
  /// How many are on the same machine, and its place among those.
  [[nodiscard]] virtual int count_on_host() const = 0;
  [[nodiscard]] virtual int own_on_host() const = 0;
  /// How many of those may run on its processors, itself included.
  [[nodiscard]] virtual int sharers_of_cores() const = 0;
  /// Ends them all at once.
  [[noreturn]] virtual void abort(int status) = 0;
};

enum class Launch {
  kAlone,     // or CLEAVE_MPI is "off"
  kByScript,  // which a launcher has started. It may run other things, on other ranks too, so joining them is not safe
  kAsRank,    // or CLEAVE_MPI is "on"
};

Launch how_launched();

/// Null in a build without MPI. A process may call it once.
std::unique_ptr<World> join_world();

}  // namespace cleave::ranks
