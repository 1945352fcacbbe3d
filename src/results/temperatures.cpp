#include "src/results/temperatures.hpp"

#include "kernels/dynamics/heating.hpp"

namespace cleave {

std::vector<double> probe_temperatures(const Model& model, const Heating& heating, double time) {
  std::vector<double> temperatures;
  if (!model.heat) return temperatures;
  const HeatSample when = sample_heating(heating, time);
  for (const auto& weights : model.heat->probes) {
    const double temperature_change = when.blend(interpolate(weights, heating.temperature_change[when.earlier]),
                                                 interpolate(weights, heating.temperature_change[when.later]));
    temperatures.push_back(interpolate(weights, model.heat->initial) + temperature_change);
  }
  return temperatures;
}

void add_temperature(const Model& model, const Heating& heating, Frame& frame) {
  if (!model.heat) return;
  const std::vector<double> temperature_change = temperature_change_at(heating, frame.time);
  const std::vector<SiteId>& sites = model.heat->cells[0].nodes;
  frame.temperature.resize(frame.points.size());
  for (std::size_t k = 0; k < sites.size(); ++k)
    frame.temperature[frame.element_to_nodes[k]] = model.heat->initial[sites[k]] + temperature_change[sites[k]];
}

}  // namespace cleave
