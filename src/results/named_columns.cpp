#include "src/results/named_columns.hpp"

#include <span>

namespace cleave {

std::vector<std::string> column_names(const Model& model) {
  std::vector<std::string> columns;
  const auto add = [&](const std::vector<std::string>& names, std::initializer_list<const char*> quantities) {
    for (const std::string& name : names) {
      for (const char* quantity : quantities) columns.push_back(name + '.' + quantity);
    }
  };
  if (model.stages.mechanics()) {
    add(model.boundary_names, {"fx", "fy"});
    add(model.contact_names, {"fx", "fy"});
    add(model.obstacle_names, {"fx", "fy", "ux", "uy", "vx", "vy"});
    add(model.probe_names, {"ux", "uy", "vx", "vy", "sxx", "syy", "sxy"});
  } else if (model.heat) {
    for (const heat::Boundary& boundary : model.heat->boundaries)
      add({model.boundary_names[boundary.boundary]}, {"heat_flow"});
  }
  if (model.heat) add(model.probe_names, {"temperature"});
  for (const Gauge& gauge : model.gauges) add({gauge.name}, {"opening", "slip"});
  return columns;
}

std::vector<double> column_values(const Model& model, const dynamics::Measurement& measurement,
                                  const std::vector<double>& temperatures) {
  std::vector<double> values;
  for (const Vec2 force : measurement.boundary_forces) values.insert(values.end(), {force.x, force.y});
  for (const auto& [force, shift, velocity] : measurement.obstacles) {
    values.insert(values.end(), {force.x, force.y, shift.x, shift.y, velocity.x, velocity.y});
  }
  for (const auto& [u, v, xx, yy, zz, xy] : std::span(measurement.probes).first(model.probe_names.size()))
    values.insert(values.end(), {u.x, u.y, v.x, v.y, xx, yy, xy});
  values.insert(values.end(), temperatures.begin(), temperatures.end());
  const auto* ends = measurement.probes.data() + model.probe_names.size();
  for (const Gauge& gauge : model.gauges) {
    const Vec2 base = gauge.to - gauge.from;
    const Vec2 shift = ends[1].displacement - ends[0].displacement;
    // The difference of the two lengths would lose the digits of a small opening.
    values.push_back(dot(2.0 * base + shift, shift) / (norm(base + shift) + norm(base)));
    values.push_back(cross(base, shift) / norm(base));
    ends += 2;
  }
  return values;
}

std::vector<ProbeReading> probe_readings(const Model& model, const dynamics::Measurement& measurement,
                                         const std::vector<double>& temperatures) {
  std::vector<ProbeReading> readings;
  for (std::size_t k = 0; k < model.probe_names.size(); ++k) {
    const auto& [u, v, xx, yy, zz, xy] = measurement.probes[k];
    readings.push_back({model.probe_names[k], u, v, {xx, yy, zz, xy}});
    if (!temperatures.empty()) readings.back().temperature = temperatures[k];
  }
  return readings;
}

std::vector<GaugeReading> gauge_readings(const Model& model, const std::vector<double>& values) {
  std::vector<GaugeReading> readings;
  std::size_t column = values.size() - 2 * model.gauges.size();
  for (const Gauge& gauge : model.gauges) {
    readings.push_back({gauge.name, values.at(column), values.at(column + 1)});
    column += 2;
  }
  return readings;
}

}  // namespace cleave
