#include "topology/exec/checking.hpp"

#include "kernels/dynamics/backends/make_engine.hpp"
#include "kernels/dynamics/engine/stepper.hpp"
#include "kernels/dynamics/schedules/tile_forces_host.hpp"

namespace cleave::dynamics {

std::unique_ptr<Engine> make_checking_engine(const Problem& problem, const State& start, const Target& target) {
  return make_stepper<CheckingExec>(problem, start, target, target.shuffle_seed);
}

}  // namespace cleave::dynamics
