#include "topology/exec/cpu.hpp"

#include "kernels/heat/device_system.hpp"

namespace cleave::heat {

std::unique_ptr<System> make_cpu_system(const Problem& problem, const FacesByCount& faces, const Target& target) {
  return std::make_unique<DeviceSystem<CpuExec>>(std::make_unique<CpuExec>(target.threads, target.profile), problem,
                                                 faces);
}

}  // namespace cleave::heat
