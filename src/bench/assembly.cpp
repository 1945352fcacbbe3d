#include "src/bench/assembly.hpp"

#include <algorithm>

#include "kernels/heat/fields.hpp"
#include "topology/core/hasher.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::bench {

heat::Problem cube_of_prisms(int side) {
  const int row = side + 1;
  heat::Problem problem{.cells = {{heat::CellType::kPrism}}, .materials = {{{1}, {1}, 1}}};
  heat::Cells& cells = problem.cells[0];
  for (SiteId site = 0; site < row * row * row; ++site) {
    const std::array index{site % row, site / row % row, site / row / row};
    Vec3& point = problem.points.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      const double shift = static_cast<double>(scramble(3 * site + axis) % 1001) / 5000 - 0.1;
      point[axis] = (index[axis] + (index[axis] % side == 0 ? 0 : shift)) / side;
    }
    if (std::ranges::max(index) == side) continue;
    for (const auto& base : {std::array{0, 1, row + 1}, std::array{0, row + 1, row}}) {
      for (int k = 0; k < 6; ++k) cells.nodes.push_back(site + base[k % 3] + k / 3 * row * row);
      cells.material.push_back(0);
    }
  }
  problem.initial.resize(problem.points.size());
  return problem;
}

AssemblyBenchmark benchmark_assembly(const Target& target, int side, bool convective) {
  heat::Problem problem = cube_of_prisms(side);
  problem.source = {1};
  if (convective) {
    problem.end = 1e-3;
    problem.steps = 1;
    problem.velocity[0].formula = [](const heat::Point& at) { return 1e3 * (0.5 - at.position.y); };
    problem.velocity[1].formula = [](const heat::Point& at) { return 1e3 * (at.position.x - 0.5); };
    problem.velocity[2] = {100};
  }
  const Stopwatch setup;
  const auto system = heat::make_system(problem, {}, target);
  for (const heat::Field field : heat::kFields) {
    system->set_field(0, field, heat::sample_field(problem, problem.cells[0], field, {0, problem.initial, {}}));
  }
  system->wait();
  AssemblyBenchmark result{.elements = problem.cell_count(),
                           .unknowns = std::ssize(problem.points),
                           .colors = system->colors(),
                           .setup_seconds = setup.seconds()};
  std::array<double, 5> seconds{};
  for (double& trial : seconds) {
    const Stopwatch watch;
    system->assemble(true);
    system->wait();
    trial = watch.seconds();
  }
  std::ranges::sort(seconds);
  result.seconds = seconds[seconds.size() / 2];
  Hasher hash;
  for (const double value : system->matrix_values()) {
    hash.add(value);
    ++result.entries;
  }
  result.hash = hash.text();
  return result;
}

}  // namespace cleave::bench
