#include "topology/exec/cpu.hpp"

#include "kernels/statics/assembled_tangent.hpp"

namespace cleave::statics {

std::unique_ptr<TangentSystem> make_cpu_tangent(const StaticBody& body, const Target& target) {
  return make_assembled_tangent(std::make_unique<CpuExec>(target.threads, target.profile), body);
}

}  // namespace cleave::statics
