#include "src/bench/sample_systems.hpp"

#include <cmath>

#include "topology/core/random.hpp"

namespace cleave::bench {

algebra::HostSystem seven_point_system(std::array<std::int32_t, 3> points, double cell_peclet) {
  const std::array<std::int32_t, 3> step{1, points[0], points[0] * points[1]};
  const std::int32_t size = step[2] * points[2];
  algebra::HostSystem system{.pattern = {.first = {0}}};
  system.pattern.items.reserve(std::size_t{7} * size);
  system.values.reserve(std::size_t{7} * size);
  const auto put = [&](std::int32_t column, double value) {
    system.pattern.items.push_back(column);
    system.values.push_back(value);
  };
  for (std::int32_t row = 0; row < size; ++row) {
    const auto place = [&](int axis) { return row / step[axis] % points[axis]; };
    for (int axis = 2; axis >= 0; --axis) {
      if (place(axis) > 0) put(row - step[axis], -1 - cell_peclet);
    }
    put(row, 6 + 3 * cell_peclet + 0.2 * uniform_draw(1, row));
    for (int axis = 0; axis < 3; ++axis) {
      if (place(axis) + 1 < points[axis]) put(row + step[axis], -1);
    }
    system.pattern.first.push_back(static_cast<std::int32_t>(system.values.size()));
    system.load.push_back(uniform_draw(2, row) - 0.5);
  }
  return system;
}

algebra::HostSystem axial_bar_system(std::int32_t elements) {
  constexpr double kThirds[3][3] = {{7, -8, 1}, {-8, 16, -8}, {1, -8, 7}};
  const std::int32_t size = 2 * elements + 1;
  std::vector<std::int32_t> nodes;
  for (std::int32_t first = 0; first + 1 < size; first += 2) nodes.insert(nodes.end(), {first, first + 1, first + 2});
  algebra::HostSystem system{.pattern = algebra::make_pattern(size, 1, {{3, nodes}}),
                             .load = std::vector<double>(size)};
  const algebra::Pattern& pattern = system.pattern;
  system.values.resize(pattern.items.size());
  for (std::int32_t first = 0; first + 1 < size; first += 2) {
    for (int a = 0; a < 3; ++a) {
      const std::int32_t position = pattern.first[first + a] + first - pattern[first + a][0];
      for (int b = 0; b < 3; ++b) system.values[position + b] += kThirds[a][b] * elements / 3;
    }
  }
  system.values[0] += 1;
  system.load.back() = 1;
  return system;
}

double relative_residual(const algebra::HostSystem& system, const std::vector<double>& x) {
  const algebra::Pattern& pattern = system.pattern;
  double residual_square = 0, load_square = 0;
  for (std::int32_t row = 0; row < pattern.count(); ++row) {
    if (!system.held.empty() && system.held[row] != 0) continue;
    double left = system.load[row];
    load_square += left * left;
    for (std::int32_t k = pattern.first[row]; k < pattern.first[row + 1]; ++k)
      left -= system.values[k] * x[pattern.items[k]];
    residual_square += left * left;
  }
  return std::sqrt(residual_square / load_square);
}

}  // namespace cleave::bench
