#include "kernels/dynamics/backends/make_engine.hpp"
#include "kernels/dynamics/engine/stepper.hpp"
#include "kernels/dynamics/schedules/listed_sites.cuh"
#include "kernels/dynamics/schedules/tile_forces.cuh"
#include "topology/exec/cuda_collectives.cuh"

namespace cleave::dynamics {

std::unique_ptr<Engine> make_cuda_engine(const Problem& problem, const State& start, const Target& target) {
  return make_stepper<CudaExec>(problem, start, target, target.cuda_index, target.profile);
}

}  // namespace cleave::dynamics
