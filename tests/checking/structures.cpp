#include "kernels/structures/device_relaxer.hpp"
#include "topology/exec/checking.hpp"

namespace cleave::structures {

std::unique_ptr<Relaxer> make_checking_relaxer(RelaxationTables tables, const Target& target) {
  return make_device_relaxer(std::make_unique<CheckingExec>(target.shuffle_seed), std::move(tables));
}

}  // namespace cleave::structures
