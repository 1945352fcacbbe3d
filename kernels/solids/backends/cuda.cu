#include "kernels/solids/backends/backends.hpp"
#include "kernels/solids/engine/stepper.hpp"
#include "kernels/solids/schedules/cuda_launches.cuh"
#include "topology/exec/cuda_collectives.cuh"

namespace cleave::solids {

std::unique_ptr<dynamics::Engine> make_cuda_engine(const Problem& problem, const dynamics::State& start,
                                                   const Target& target) {
  return make_stepper<CudaExec, CudaLaunches>(problem, start, target, target.cuda_index, target.profile);
}

}  // namespace cleave::solids
