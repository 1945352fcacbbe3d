#include "src/results/temperatures.hpp"

#include "kernels/dynamics/geometry.hpp"
#include "kernels/dynamics/heating.hpp"

namespace cleave {

std::vector<double> temperatures_at(const Heating& heating, double time) {
  std::vector<double> temperatures = temperature_change_at(heating, time);
  for (std::size_t site = 0; site < temperatures.size(); ++site) temperatures[site] += heating.initial[site];
  return temperatures;
}

Heating heating_at_probes(const Model& model, const Heating& heating) {
  if (!model.heat) return {};
  const auto at_probes = [&](const std::vector<double>& field) {
    std::vector<double> values;
    for (const auto& weights : model.heat->probes) values.push_back(interpolate(weights, field));
    return values;
  };
  Heating probed{.times = heating.times, .initial = at_probes(heating.initial)};
  std::ranges::transform(heating.temperature_change, std::back_inserter(probed.temperature_change), at_probes);
  return probed;
}

void add_temperature(const Problem& problem, Frame& frame) {
  if (problem.heating.initial.empty()) return;
  const std::vector<double> at_sites = temperatures_at(problem.heating, frame.time);
  frame.temperature.resize(frame.node_count());
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    const auto at_node = [&](int node) { return at_sites[site_of(problem, {element, node})]; };
    for (int k = 0; k < frame.nodes_per_element; ++k) {
      // A solid has temperatures only at its corners.
      frame.temperature[frame.element_to_nodes[place_of(problem, {element, k})]] =
          frame.solid ? 0.5 * (at_node(solids::edge_end(k, 0)) + at_node(solids::edge_end(k, 1))) : at_node(k);
    }
  }
}

}  // namespace cleave
