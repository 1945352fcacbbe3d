#pragma once

#include <memory>

#include "topology/exec/ranks.hpp"

namespace cleave::ranks {

/// The processes that a launcher such as mpirun has started. All of them must let it go before any can end.
class World : public Ranks {
 public:
  /// Its place among those on the same machine.
  [[nodiscard]] virtual int own_on_host() const = 0;
  /// How many of those may run on its processors, itself included.
  [[nodiscard]] virtual int sharers_of_cores() const = 0;
  /// Ends them all at once.
  [[noreturn]] virtual void abort(int status) = 0;
};

/// Whether a launcher has started this process beside others, and CLEAVE_MPI is not "off".
bool is_one_of_several();

/// Null in a build without MPI. A process may call it once.
std::unique_ptr<World> join_world();

}  // namespace cleave::ranks
