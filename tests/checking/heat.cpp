#include "topology/exec/checking.hpp"

#include "kernels/heat/device_system.hpp"

namespace cleave::heat {

std::unique_ptr<System> make_checking_system(const Problem& problem, const FacesByCount& faces, const Target& target) {
  return std::make_unique<DeviceSystem<CheckingExec>>(std::make_unique<CheckingExec>(target.shuffle_seed), problem,
                                                      faces);
}

}  // namespace cleave::heat
