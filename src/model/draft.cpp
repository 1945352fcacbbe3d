#include "src/model/draft.hpp"

#include "kernels/elements/lumped_mass.hpp"

namespace cleave {

double Draft::lumped_mass(ElementNode at) const {
  return problem.inertial_density(at.element) * problem.thickness * problem.mesh.area(at.element) *
         mass_share(problem.order, at.node);
}

double Draft::body_size() const {
  Vec2 low = problem.mesh.points.front();
  Vec2 high = low;
  for (const Vec2 point : problem.mesh.points) {
    low = {smaller(low.x, point.x), smaller(low.y, point.y)};
    high = {larger(high.x, point.x), larger(high.y, point.y)};
  }
  return norm(high - low);
}

bool Draft::is_strained_by_heat() const { return model.heat && model.stages.mechanics() && expands(problem); }

void Draft::require_thickness(const Entry& needing) const {
  if (thickness_given) return;
  needing.refuse("its effect depends on the body's thickness, which the case does not give",
                 "Add thickness to [model]; with thickness = 1 this value is per unit of thickness");
}

}  // namespace cleave
