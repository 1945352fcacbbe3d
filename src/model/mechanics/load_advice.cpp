#include <fmt/format.h>

#include <algorithm>

#include "src/model/selection/selection.hpp"

namespace cleave {
namespace {

/// What one boundary's loads come to.
struct LoadReach {
  std::optional<ElementNode> first_loaded;
  bool is_felt = false;  // on a component that is not held throughout
};

/// A bit for each component of each node that a support holds in every stage, from start to end.
std::vector<std::uint8_t> always_held(const Draft& draft) {
  const Model& model = draft.model;
  std::vector<std::uint8_t> held(draft.nodes.count);
  for (const Support& support : draft.problem.supports) {
    const Drive& drive = draft.problem.boundaries[support.boundary];
    if (model.stages.statics && !model.static_conditions.amplitudes[support.boundary]) continue;
    if (model.stages.time && (drive.begin > 0 || drive.end < draft.end_time)) continue;
    held[draft.node_of(support.at)] |= 1 << support.component;
  }
  return held;
}

std::vector<LoadReach> trace_loads(const Draft& draft) {
  const Problem& problem = draft.problem;
  if (problem.loads.empty() && problem.pressures.empty()) return {};
  const std::vector<std::uint8_t> held = always_held(draft);
  std::vector<LoadReach> reaches(problem.boundaries.size());
  const auto add = [&](int boundary, ElementNode at, Vec3 force) {
    LoadReach& reach = reaches[boundary];
    for (int component = 0; component < 3; ++component) {
      if (std::abs(force[component]) <= 1e-9 * norm(force)) continue;
      reach = {reach.first_loaded.value_or(at), reach.is_felt || (held[draft.node_of(at)] >> component & 1) == 0};
    }
  };
  for (const NodalLoad& load : problem.loads) add(load.boundary, load.at, load.force);
  for (const PressureLoad& load : problem.pressures) {
    const Vec3 normal = side_shape(problem, load.element, load.side).normal;
    for (int point = 0; point < points_per_facet(problem); ++point)
      add(load.boundary, {load.element, side_node(problem, load.side, point)}, load.pressure[point] * normal);
  }
  return reaches;
}

/// By anything but a boundary's loads.
bool is_otherwise_driven(const Draft& draft) {
  const Problem& problem = draft.problem;
  return draft.has_initial_field || problem.gravity != Vec3{} || draft.is_strained_by_heat() ||
         std::ranges::any_of(problem.supports, [](const Support& support) { return support.value != 0; }) ||
         std::ranges::any_of(problem.obstacles, [](const Obstacle& obstacle) { return obstacle.velocity != Vec3{}; });
}

}  // namespace

void check_loading(Draft& draft) {
  const std::vector<LoadReach> reaches = trace_loads(draft);
  const bool is_idle = std::ranges::none_of(reaches, &LoadReach::is_felt) && !is_otherwise_driven(draft);
  const std::vector<Entry> tables = draft.root.tables("boundary");
  bool has_told = false;
  for (std::size_t k = 0; k < reaches.size(); ++k) {
    const auto& [loaded, is_felt] = reaches[k];
    if (!loaded || is_felt) continue;
    draft.warn(tables[k], fmt::format("its load acts only where supports hold the body, as at {}, so {}. "
                                      "Load another part, or free that component",
                                      draft.place(position_of(draft.problem, *loaded)),
                                      is_idle ? "nothing loads the body" : "it moves nothing"));
    has_told = true;
  }
  // [static] has its own warning, which also knows of ramps.
  if (!is_idle || has_told || draft.model.stages.statics) return;
  draft.warn(*draft.root.find("time"),
             "nothing loads the body, so it stays at rest. Add a load, a support or an obstacle that moves, or an "
             "[initial] velocity");
}

}  // namespace cleave
