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
  const auto at_site = [&](SiteId site) { return model.heat->initial[site] + temperature_change[site]; };
  frame.temperature.resize(frame.node_count());
  for (std::size_t k = 0; k < frame.element_to_nodes.size(); ++k) {
    // A solid has temperatures only at its corners.
    const auto at_end = [&](int end) {
      const int corner = solids::edge_end(static_cast<int>(k % frame.nodes_per_element), end);
      return at_site(model.problem.solid.tetrahedra[k / frame.nodes_per_element][corner]);
    };
    frame.temperature[frame.element_to_nodes[k]] =
        frame.solid ? 0.5 * (at_end(0) + at_end(1)) : at_site(model.heat->cells[0].nodes[k]);
  }
}

}  // namespace cleave
