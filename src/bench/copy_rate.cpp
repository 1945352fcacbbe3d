#include "src/bench/copy_rate.hpp"

#include "topology/exec/cpu.hpp"

namespace cleave::bench {

double measure_copy_rate(const Target& target) {
#ifdef CLEAVE_HAS_CUDA
  if (target.device == Target::Device::kCuda) return cuda_copy_rate(target);
#endif
  CpuExec exec(target.threads, false);
  return copy_rate(exec, std::size_t{1} << 29);
}

}  // namespace cleave::bench
