#include "src/results/named_columns.hpp"

#include <span>

namespace cleave {

std::vector<std::string> column_names(const Model& model) {
  std::vector<std::string> columns;
  const auto add = [&](const std::vector<std::string>& names, const std::vector<const char*>& quantities) {
    for (const std::string& name : names) {
      for (const char* quantity : quantities) columns.push_back(name + '.' + quantity);
    }
  };
  if (model.stages.mechanics()) {
    const bool is_solid = model.problem.is_solid();
    using Words = std::vector<const char*>;
    const Words force = is_solid ? Words{"fx", "fy", "fz"} : Words{"fx", "fy"};
    add(model.boundary_names, force);
    add(model.contact_names, force);
    add(model.obstacle_names, is_solid ? Words{"fx", "fy", "fz", "ux", "uy", "uz", "vx", "vy", "vz"}
                                       : Words{"fx", "fy", "ux", "uy", "vx", "vy"});
    add(model.probe_names, is_solid
                               ? Words{"ux", "uy", "uz", "vx", "vy", "vz", "sxx", "syy", "szz", "sxy", "syz", "sxz"}
                               : Words{"ux", "uy", "vx", "vy", "sxx", "syy", "sxy"});
  } else if (model.heat) {
    for (const heat::Boundary& boundary : model.heat->boundaries)
      add({model.boundary_names[boundary.boundary]}, {"heat_flow"});
  }
  if (model.heat) add(model.probe_names, {"temperature"});
  for (const Gauge& gauge : model.gauges) add({gauge.name}, {"opening", "slip"});
  return columns;
}

HistoryColumns history_columns(const Model& model) {
  return {column_names(model), extra_energy_terms(model.extra_energies), model.problem.dimension()};
}

std::vector<double> column_values(const Model& model, const dynamics::Measurement& measurement,
                                  const std::vector<double>& temperatures) {
  std::vector<double> values;
  const bool is_solid = model.problem.is_solid();
  const auto add = [&](std::initializer_list<Vec3> vectors) {
    for (const Vec3& vector : vectors) {
      for (int axis = 0; axis < model.problem.dimension(); ++axis) values.push_back(vector[axis]);
    }
  };
  for (const Vec3 force : measurement.boundary_forces) add({force});
  for (const auto& [force, shift, velocity] : measurement.obstacles) add({force, shift, velocity});
  for (const auto& [u, v, xx, yy, zz, xy, yz, xz] : std::span(measurement.probes).first(model.probe_names.size())) {
    add({u, v, {xx, yy, zz}});
    is_solid ? add({{xy, yz, xz}}) : values.push_back(xy);
  }
  values.insert(values.end(), temperatures.begin(), temperatures.end());
  const auto* ends = measurement.probes.data() + model.probe_names.size();
  for (const Gauge& gauge : model.gauges) {
    const Vec3 base = gauge.to - gauge.from;
    const Vec3 shift = ends[1].displacement - ends[0].displacement;
    // The difference of the two lengths would lose the digits of a small opening.
    values.push_back(dot(2.0 * base + shift, shift) / (norm(base + shift) + norm(base)));
    values.push_back((is_solid ? norm(cross(base, shift)) : cross(base, shift).z) / norm(base));
    ends += 2;
  }
  return values;
}

std::vector<ProbeReading> probe_readings(const Model& model, const dynamics::Measurement& measurement,
                                         const std::vector<double>& temperatures) {
  std::vector<ProbeReading> readings;
  for (std::size_t k = 0; k < model.probe_names.size(); ++k) {
    const auto& [u, v, xx, yy, zz, xy, yz, xz] = measurement.probes[k];
    readings.push_back({model.probe_names[k], u, v, {xx, yy, zz, xy, yz, xz}});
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
