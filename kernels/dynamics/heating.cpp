#include "kernels/dynamics/heating.hpp"

#include <algorithm>

namespace cleave {

HeatSample sample_heating(const Heating& heating, double time) {
  const auto next = static_cast<std::int32_t>(std::ranges::upper_bound(heating.times, time) - heating.times.begin());
  if (next == 0) return {0, 0, 0};
  if (next == std::ssize(heating.times)) return {next - 1, next - 1, 0};
  return {next - 1, next, (time - heating.times[next - 1]) / (heating.times[next] - heating.times[next - 1])};
}

std::array<SiteId, 3> heated_sites(const Problem& problem, ElementId element) {
  if (problem.order == 1) return problem.mesh.triangles[element];
  std::array<SiteId, 3> sites = problem.facets.element_to_facets[element];
  for (SiteId& site : sites) site += static_cast<SiteId>(problem.mesh.points.size());
  return sites;
}

std::vector<double> temperature_change_at(const Heating& heating, double time) {
  if (heating.empty()) return {};
  const HeatSample sample = sample_heating(heating, time);
  std::vector<double> temperature_change = heating.temperature_change[sample.earlier];
  for (std::size_t site = 0; site < temperature_change.size(); ++site) {
    temperature_change[site] = sample.blend(temperature_change[site], heating.temperature_change[sample.later][site]);
  }
  return temperature_change;
}

ElementThermalStrain<double> thermal_strain_of(const Problem& problem, std::span<const double> temperature_change,
                                               ElementId element) {
  if (temperature_change.empty()) return {.plane_stress = problem.plane == Plane::kStress};
  const auto [a, b, c] = heated_sites(problem, element);
  const double expansion = problem.materials[problem.element_to_material[element]].expansion;
  return element_thermal_strain(problem.order, problem.plane == Plane::kStress, expansion,
                                {temperature_change[a], temperature_change[b], temperature_change[c]});
}

}  // namespace cleave
