#include <fmt/format.h>

#include <algorithm>

#include "src/model/draft.hpp"

namespace cleave {
namespace {

double longest_edge(const Mesh& mesh, ElementId element) {
  const auto edge = [&](int side) {
    return norm(mesh.corner(element, next_corner(side)) - mesh.corner(element, side));
  };
  return std::max({edge(0), edge(1), edge(2)});
}

double least_height(const Mesh& mesh, ElementId element) {
  return 2 * mesh.area(element) / longest_edge(mesh, element);
}

/// The time that a pressure wave takes to cross an element, which its stable step is about proportional to.
double crossing_time(const Model& model, ElementId element) {
  const Problem& problem = model.problem;
  return least_height(problem.mesh, element) *
         std::sqrt(problem.inertial_density(element) / problem.material_of(element).density) /
         model.advice.wave_speeds[model.problem.element_to_material[element]].pressure;
}

/// Elements that need a far shorter step than the others.
struct StepOutliers {
  std::int64_t count = 0;
  double slowdown = HUGE_VAL;  // of the run, against one without them
};

/// Nothing if there are so many that the mesh is fine there by design.
std::optional<StepOutliers> find_step_outliers(const Model& model) {
  constexpr double kFarShorter = 10;
  constexpr double kSliverAspect = 20;
  const Mesh& mesh = model.problem.mesh;
  const ElementId worst = model.advice.stable.element;
  const bool is_sliver = longest_edge(mesh, worst) > kSliverAspect * least_height(mesh, worst);
  const ElementId most = is_sliver ? mesh.element_count() / 4 : std::min(mesh.element_count() / 4, 20);
  const double shortest = crossing_time(model, worst);
  StepOutliers outliers;
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    const double ratio = crossing_time(model, element) / shortest;
    if (ratio >= kFarShorter) {
      outliers.slowdown = smaller(outliers.slowdown, ratio);
    } else if (++outliers.count > most) {
      return std::nullopt;
    }
  }
  return outliers;
}

}  // namespace

void check_step_count(Draft& draft) {
  constexpr Step kQuickRun = 10'000;
  constexpr Step kEndlessRun = 100'000'000;
  const Model& model = draft.model;
  if (model.steps <= kQuickRun) return;
  const Mesh& mesh = model.problem.mesh;
  const ElementId worst = model.advice.stable.element;
  const Vec2 place = mesh.centroid(worst);
  const std::string element = fmt::format("element {} at ({:g}, {:g})", worst, place.x, place.y);
  const auto outliers = find_step_outliers(model);
  if (outliers && model.problem.time_step * outliers->slowdown > model.advice.stable.step) {
    const std::string others = outliers->count > 1 ? fmt::format(" and {} more like it", outliers->count - 1) : "";
    draft.warn(*draft.root.find("mesh"),
               fmt::format("the run takes {} steps, about {:.0f} times what it would without {}{}. That is a sliver "
                           "or a tiny element, {:.2g} long and {:.2g} thin. Merge the close points or widen the sharp "
                           "corner there, and mesh again",
                           model.steps, outliers->slowdown, element, others, longest_edge(mesh, worst),
                           least_height(mesh, worst)));
  } else if (model.steps > kEndlessRun) {
    draft.warn(*draft.root.find("time")->find("end"),
               fmt::format("the run takes {} steps. Check for mixed units, and for a tiny element: the stable step is "
                           "that of {}",
                           model.steps, element));
  }
}

}  // namespace cleave
