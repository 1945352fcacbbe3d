#include "src/results/fragments.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/elements/lumped_mass.hpp"
#include "topology/core/permutation.hpp"

namespace cleave {

Labels label_fragments(const Problem& problem, const dynamics::State& state) {
  std::vector<bool> is_open = notched_facets(problem);
  for (const dynamics::CohesiveElement& element : state.cohesive)
    is_open[element.facet] = element.status.broken_at <= state.step;
  Labels labels = label_pieces(problem.facets, is_open);

  std::vector<double> area(labels.count);
  for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
    area[labels.of[element]] += problem.mesh.area(element);
  }
  std::vector<std::int32_t> by_area(labels.count);
  std::iota(by_area.begin(), by_area.end(), 0);
  std::stable_sort(by_area.begin(), by_area.end(), [&](std::int32_t a, std::int32_t b) { return area[a] > area[b]; });
  const auto id = inverse_permutation(by_area);
  for (std::int32_t& label : labels.of) label = id[label];
  return labels;
}

std::vector<Fragment> measure_fragments(const Problem& problem, const Frame& frame) {
  if (frame.fragment.empty()) return {};
  std::vector<Fragment> fragments(*std::ranges::max_element(frame.fragment) + 1);
  const auto for_each_mass = [&](const auto& visit) {
    for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
      const double density = problem.constants_of(element).density;
      const double mass = density * problem.thickness * problem.mesh.area(element);
      for (int k = 0; k < frame.nodes_per_element; ++k) {
        const NodeId node = frame.element_to_nodes[frame.nodes_per_element * element + k];
        visit(fragments[frame.fragment[element]], mass * mass_share(problem.order, k),
              frame.points[node] + frame.displacement[node], frame.velocity[node]);
      }
    }
  };
  for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
    Fragment& fragment = fragments[frame.fragment[element]];
    fragment.id = frame.fragment[element];
    fragment.area += problem.mesh.area(element);
    ++fragment.elements;
  }
  for_each_mass([](Fragment& fragment, double mass, Vec2 position, Vec2 velocity) {
    fragment.mass += mass;
    fragment.centroid += mass * position;
    fragment.velocity += mass * velocity;
  });
  for (Fragment& fragment : fragments) {
    fragment.centroid = 1 / fragment.mass * fragment.centroid;
    fragment.velocity = 1 / fragment.mass * fragment.velocity;
  }
  std::vector<double> inertia(fragments.size());
  for_each_mass([&](Fragment& fragment, double mass, Vec2 position, Vec2 velocity) {
    const Vec2 arm = position - fragment.centroid;
    inertia[fragment.id] += mass * dot(arm, arm);
    fragment.spin += mass * cross(arm, velocity - fragment.velocity);
  });
  for (Fragment& fragment : fragments) fragment.spin /= inertia[fragment.id];
  return fragments;
}

}  // namespace cleave
