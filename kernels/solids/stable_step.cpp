#include "kernels/solids/stable_step.hpp"

#include "kernels/elements/tet_stiffness.hpp"
#include "kernels/solids/bulk.hpp"
#include "topology/core/parallel.hpp"

namespace cleave::solids {

std::vector<double> unit_frequency_densities(const Problem& problem) {
  const std::vector<Lame<double>> lame = tabulate_lame(problem);
  std::vector<double> densities(problem.element_count());
  parallel_for(problem.element_count(), [&](ElementId element) {
    const TetShape shape = TetShape::of(problem.solid.corners(element));
    densities[element] =
        frequency_factor(problem.order) * stiffness_bound(shape, lame[problem.constants_index(element)]);
  });
  return densities;
}

StableStep stable_step(const Problem& problem) {
  std::vector<double> squares = unit_frequency_densities(problem);
  parallel_for(problem.element_count(),
               [&](ElementId element) { squares[element] /= problem.inertial_density(element); });
  const auto highest = std::ranges::max_element(squares);
  return {share_left_by_damping(problem) * 2 / std::sqrt(*highest), static_cast<ElementId>(highest - squares.begin())};
}

std::vector<double> densities_for_step(const Problem& problem, double step) {
  // A little lower, so that rounding cannot leave the stable step short.
  const double frequency = (1 - 1e-12) * share_left_by_damping(problem) * 2 / step;
  std::vector<double> densities = unit_frequency_densities(problem);
  parallel_for(problem.element_count(), [&](ElementId element) {
    densities[element] = larger(problem.inertial_density(element), densities[element] / (frequency * frequency));
  });
  return densities;
}

}  // namespace cleave::solids
