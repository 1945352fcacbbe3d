#include "src/results/fragments.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/elements/lumped_mass.hpp"
#include "topology/core/permutation.hpp"
#include "topology/core/prepared_loop.hpp"

namespace cleave {
namespace {

/// An element, and how its nodes move.
struct MovingElement {
  double area, mass;
  std::array<Vec2, 6> position, velocity;
};

MovingElement moving_element(const Problem& problem, const Frame& frame, ElementId element) {
  const double area = problem.mesh.area(element);
  MovingElement moving{area, problem.constants_of(element).density * problem.thickness * area, {}, {}};
  for (int k = 0; k < frame.nodes_per_element; ++k) {
    const NodeId node = frame.element_to_nodes[frame.nodes_per_element * element + k];
    moving.position[k] = frame.points[node] + frame.displacement[node];
    moving.velocity[k] = frame.velocity[node];
  }
  return moving;
}

}  // namespace

Labels label_fragments(const Problem& problem, const dynamics::State& state) {
  std::vector<bool> is_open = notched_facets(problem);
  for (const dynamics::CohesiveElement& element : state.cohesive)
    is_open[element.facet] = element.status.broken_at <= state.step;
  Labels labels = label_pieces(problem.facets, is_open);

  std::vector<double> area(labels.count);
  const auto area_of = [&](ElementId element) { return problem.mesh.area(element); };
  for_each_prepared(problem.mesh.element_count(), area_of,
                    [&](ElementId element, double own) { area[labels.of[element]] += own; });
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
  const auto for_each_element = [&](const auto& visit) {
    for_each_prepared(
        problem.mesh.element_count(), [&](ElementId element) { return moving_element(problem, frame, element); },
        [&](ElementId element, const MovingElement& moving) { visit(frame.fragment[element], moving); });
  };
  for_each_element([&](std::int32_t id, const MovingElement& element) {
    Fragment& fragment = fragments[id];
    fragment.id = id;
    fragment.area += element.area;
    ++fragment.elements;
    for (int k = 0; k < frame.nodes_per_element; ++k) {
      const double mass = element.mass * mass_share(problem.order, k);
      fragment.mass += mass;
      fragment.centroid += mass * element.position[k];
      fragment.velocity += mass * element.velocity[k];
    }
  });
  for (Fragment& fragment : fragments) {
    fragment.centroid = 1 / fragment.mass * fragment.centroid;
    fragment.velocity = 1 / fragment.mass * fragment.velocity;
  }
  std::vector<double> inertia(fragments.size());
  for_each_element([&](std::int32_t id, const MovingElement& element) {
    Fragment& fragment = fragments[id];
    for (int k = 0; k < frame.nodes_per_element; ++k) {
      const double mass = element.mass * mass_share(problem.order, k);
      const Vec2 arm = element.position[k] - fragment.centroid;
      inertia[id] += mass * dot(arm, arm);
      fragment.spin += mass * cross(arm, element.velocity[k] - fragment.velocity);
    }
  });
  for (Fragment& fragment : fragments) fragment.spin /= inertia[fragment.id];
  return fragments;
}

}  // namespace cleave
