#include "kernels/solids/backends/backends.hpp"
#include "kernels/solids/engine/stepper.hpp"
#include "kernels/solids/schedules/host_launches.hpp"
#include "topology/exec/checking.hpp"

namespace cleave::solids {

std::unique_ptr<dynamics::Engine> make_checking_engine(const Problem& problem, const dynamics::State& start,
                                                       const Target& target) {
  return make_stepper<CheckingExec, HostLaunches<CheckingExec>>(problem, start, target, target.shuffle_seed);
}

}  // namespace cleave::solids
