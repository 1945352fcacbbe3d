#include "kernels/heat/fields.hpp"

#include <algorithm>

#include "kernels/heat/surfaces.hpp"

namespace cleave::heat {
namespace {

const Coefficient& coefficient_of(const Problem& problem, const Material& material, Field field) {
  if (field == kConductivity) return material.conductivity;
  if (field == kCapacity) return material.heat_capacity;
  return field == kSource ? problem.source : problem.velocity[field - kVelocityX];
}

double factor_of(const Material& material, Field field) { return field == kCapacity ? material.density : 1; }

template <class Shape>
std::vector<double> at_quadrature_points(const Problem& problem, const Cells& cells, Field field,
                                         const Moment& moment) {
  const bool halfway = field == kCapacity && !moment.previous.empty();
  std::vector<double> values;
  values.reserve(cells.material.size() * Shape::kPoints);
  for (ElementId cell = 0; cell < cells.count(); ++cell) {
    const Material& material = problem.materials[cells.material[cell]];
    const Coefficient& coefficient = coefficient_of(problem, material, field);
    const auto nodes = cells.nodes_of(cell);
    for (int q = 0; q < Shape::kPoints; ++q) {
      const auto weight = Shape::values(q);
      Point point{.time = moment.time};
      for (int a = 0; coefficient.formula && a < Shape::kNodes; ++a) {
        const double now = moment.temperature[nodes[a]];
        point.position = mul_add(weight[a], problem.points[nodes[a]], point.position);
        point.temperature =
            mul_add(weight[a], halfway ? 0.5 * (now + moment.previous[nodes[a]]) : now, point.temperature);
      }
      values.push_back(factor_of(material, field) * coefficient.at(point));
    }
  }
  return values;
}

}  // namespace

bool field_is_formula(const Problem& problem, Field field) {
  return std::ranges::any_of(problem.materials, [&](const Material& material) {
    return static_cast<bool>(coefficient_of(problem, material, field).formula);
  });
}

bool field_uses_temperature(const Problem& problem, Field field) {
  return std::ranges::any_of(problem.materials, [&](const Material& material) {
    return coefficient_of(problem, material, field).uses_temperature;
  });
}

std::vector<double> sample_field(const Problem& problem, const Cells& cells, Field field, const Moment& moment) {
  if (field_is_formula(problem, field)) {
    return with_shape(cells.type, [&](auto shape) {
      return at_quadrature_points<typename decltype(shape)::type>(problem, cells, field, moment);
    });
  }
  std::vector<double> of_material;
  of_material.reserve(problem.materials.size());
  for (const Material& material : problem.materials) {
    of_material.push_back(factor_of(material, field) * coefficient_of(problem, material, field).constant);
  }
  if (std::ranges::count(of_material, of_material[0]) == std::ssize(of_material)) return {of_material[0]};
  std::vector<double> values(cells.material.size());
  std::ranges::transform(cells.material, values.begin(), [&](std::int32_t material) { return of_material[material]; });
  return values;
}

std::vector<double> starting_temperature(const Problem& problem) {
  if (!problem.is_steady()) return problem.initial;
  double sum = 0;
  double count = 0;
  bool film_varies = false;
  for (const Boundary& boundary : problem.boundaries) {
    if (!acts_at(problem, boundary, 0)) continue;
    const double amplitude = amplitude_of(boundary, 0);
    for (const HeldTemperature& held : boundary.held) sum += amplitude * held.value;
    count += static_cast<double>(boundary.held.size());
    if (boundary.film.is_zero()) continue;
    film_varies = film_varies || boundary.film.uses_temperature;
    for (const Face& face : boundary.faces) {
      const FacePoint first = face_points(problem, face).front();
      sum += amplitude * boundary.ambient.at({first.position, first.normal});
    }
    count += static_cast<double>(boundary.faces.size());
  }
  // Off the ambient temperature, at which the film of natural convection vanishes.
  std::vector<double> start(problem.points.size(), sum / larger(count, 1) + (film_varies ? 1 : 0));
  return start;
}

}  // namespace cleave::heat
