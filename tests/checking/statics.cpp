#include "topology/exec/checking.hpp"

#include "kernels/statics/assembled_tangent.hpp"

namespace cleave::statics {

std::unique_ptr<TangentSystem> make_checking_tangent(const StaticBody& body, const Target& target) {
  return make_assembled_tangent(std::make_unique<CheckingExec>(target.shuffle_seed), body);
}

}  // namespace cleave::statics
