#include "topology/exec/cpu.hpp"

#include "kernels/contact/cpu/constraints.hpp"
#include "kernels/contact/cpu/forces.hpp"
#include "kernels/contact/cpu/jacobi.hpp"
#include "kernels/contact/cpu/outline.hpp"
#include "kernels/contact/cpu/search.hpp"
#include "kernels/dynamics/backends/make_engine.hpp"
#include "kernels/dynamics/engine/stepper.hpp"
#include "kernels/dynamics/schedules/strain_energy_host.hpp"
#include "kernels/dynamics/schedules/tile_forces_host.hpp"

// No name of contact/cpu or strain_energy_host.hpp appears here: they overload those of item_runs.hpp.
namespace cleave::dynamics {

std::unique_ptr<Engine> make_cpu_engine(const Problem& problem, const State& start, const Target& target) {
  return make_stepper<CpuExec>(problem, start, target, target.threads, target.profile);
}

}  // namespace cleave::dynamics
