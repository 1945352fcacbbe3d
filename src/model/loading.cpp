#include "src/model/loading.hpp"

#include "kernels/dynamics/geometry.hpp"

namespace cleave {

Loading loading_of(const Problem& problem) {
  std::vector<BoundaryAction> actions(problem.boundaries.size());
  for (const Support& support : problem.supports) {
    BoundaryAction& action = actions[support.boundary];
    std::optional<double>& first = action.held[support.component];
    if (!first) first = support.value;
    if (support.value != 0 && !action.driven) action.driven = support;
    action.is_uniform &=
        support.value == *first && (support.value == 0 || support.is_displacement == action.driven->is_displacement);
  }
  const auto add = [&](int boundary, Vec3 force) {
    actions[boundary].net_force += force;
    actions[boundary].gross_force += norm(force);
  };
  for (const NodalLoad& load : problem.loads) add(load.boundary, load.force);
  for (const auto& [element, side, boundary, pressure] : problem.pressures) {
    const SideShape face = side_shape(problem, element, side);
    add(boundary, -(pressure[0] + pressure[1] + pressure[2]) / 3 * problem.thickness * face.size * face.normal);
  }
  return {std::move(actions), box_of(problem), problem.has_initial_stress(), !problem.initial_velocity.empty()};
}

}  // namespace cleave
