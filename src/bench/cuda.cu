#include "src/bench/copy_rate.hpp"
#include "src/bench/peers/peers.hpp"
#include "topology/exec/cuda.cuh"
#ifdef CLEAVE_HAS_CUDA_LIBRARIES
#include "src/bench/peers/cusparse_loop.cuh"
#endif

namespace cleave::bench {

double cuda_copy_rate(const Target& target) {
  CudaExec exec(target.cuda_index, false);
  return copy_rate(exec, std::min<std::size_t>(std::size_t{1} << 31, free_device_bytes(target) / 64 * 16));
}

PeerSolution cusparse_bicgstab([[maybe_unused]] const Target& target,
                               [[maybe_unused]] const algebra::HostSystem& system,
                               [[maybe_unused]] std::int64_t iterations) {
#ifdef CLEAVE_HAS_CUDA_LIBRARIES
  CudaExec exec(target.cuda_index, false);
  return CusparseLoop(exec, system).solve(iterations);
#else
  throw RunError("this build found no headers of cuBLAS and cuSPARSE", "Build again with the whole CUDA Toolkit");
#endif
}

}  // namespace cleave::bench
