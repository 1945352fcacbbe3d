#include <fmt/format.h>

#include <algorithm>

#include "src/model/draft.hpp"

namespace cleave {
namespace {

/// The greatest of one measure of an element's sides.
double of_largest_side(const Problem& problem, ElementId element, double SideShape::*measure) {
  double largest = 0;
  for (int side = 0; side < corners_per_element(problem); ++side)
    largest = larger(largest, side_shape(problem, element, side).*measure);
  return largest;
}

double longest_edge(const Problem& problem, ElementId element) {
  return of_largest_side(problem, element, &SideShape::longest_edge);
}

double least_height(const Problem& problem, ElementId element) {
  return problem.dimension() * size_of(problem, element) / of_largest_side(problem, element, &SideShape::size);
}

/// The time that a pressure wave takes to cross an element, which its stable step is about proportional to.
double crossing_time(const Model& model, ElementId element) {
  const Problem& problem = model.problem;
  return least_height(problem, element) *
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
  const Problem& problem = model.problem;
  const ElementId worst = model.advice.stable.element;
  const bool is_sliver = longest_edge(problem, worst) > kSliverAspect * least_height(problem, worst);
  const ElementId most = is_sliver ? problem.element_count() / 4 : std::min(problem.element_count() / 4, 20);
  const double shortest = crossing_time(model, worst);
  StepOutliers outliers;
  for (ElementId element = 0; element < problem.element_count(); ++element) {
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
  const Problem& problem = model.problem;
  const ElementId worst = model.advice.stable.element;
  const std::string element = fmt::format("element {} at {}", worst, draft.place(centroid_of(problem, worst)));
  const auto outliers = find_step_outliers(model);
  if (outliers && model.problem.time_step * outliers->slowdown > model.advice.stable.step) {
    const std::string others = outliers->count > 1 ? fmt::format(" and {} more like it", outliers->count - 1) : "";
    draft.warn(*draft.root.find("mesh"),
               fmt::format("the run takes {} steps, about {:.0f} times what it would without {}{}. That is a sliver "
                           "or a tiny element, {:.2g} long and {:.2g} thin. Merge the close points or widen the sharp "
                           "corner there, and mesh again{}",
                           model.steps, outliers->slowdown, element, others, longest_edge(problem, worst),
                           least_height(problem, worst),
                           problem.is_solid() && draft.root.find("mesh")->has("geometry")
                               ? R"(. Gmsh leaves fewer slivers with mesh.pattern = "irregular")"
                               : ""));
  } else if (model.steps > kEndlessRun) {
    draft.warn(*draft.root.find("time")->find("end"),
               fmt::format("the run takes {} steps. Check for mixed units, and for a tiny element: the stable step is "
                           "that of {}",
                           model.steps, element));
  }
}

}  // namespace cleave
