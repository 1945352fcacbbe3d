#include "src/results/fragments.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/dynamics/engine/ownership.hpp"
#include "kernels/elements/lumped_mass.hpp"
#include "topology/core/permutation.hpp"

namespace cleave {
namespace {

/// An element, and how its nodes move.
struct MovingElement {
  std::int32_t fragment;
  double size, mass;
  std::array<Vec3, 10> position, velocity;
};

MovingElement moving_element(const Problem& problem, const Frame& frame, ElementId element) {
  const double size = size_of(problem, element);
  MovingElement moving{
      frame.fragment[element], size, problem.constants_of(element).density * problem.thickness * size, {}, {}};
  const auto read = [&](const auto& fields) {
    for (int k = 0; k < frame.nodes_per_element; ++k) {
      const NodeId node = frame.element_to_nodes[place_of(problem, {element, k})];
      moving.position[k] = in_space(fields.points[node] + fields.displacement[node]);
      moving.velocity[k] = in_space(fields.velocity[node]);
    }
  };
  frame.solid ? read(*frame.solid) : read(frame);
  return moving;
}

/// `spread` is the sum of each mass times the outer square of its arm.
Vec3 spin_of(const Symmetric3& spread, Vec3 momentum) {
  const Mat3 inertia = (-1 / spread.trace() * spread).plus(1).matrix();
  return 1 / (spread.trace() * inertia.determinant()) * (inertia.cofactors() * momentum);
}

}  // namespace

Labels label_fragments(const Problem& problem, const dynamics::State& state) {
  std::vector<bool> is_open = notched_facets(problem);
  for (const dynamics::CohesiveElement& element : state.cohesive)
    is_open[element.facet] = element.status.broken_at <= state.step;
  Labels labels = label_whole_pieces(problem, std::move(is_open));

  struct InPiece {
    double size;
    std::int32_t piece;
  };
  const Peers peers = peers_of(problem);
  std::vector<double> size(peers.is_first() ? labels.count : 0);
  own_elements(problem).for_each_in_order(
      [&](ElementId element) {
        return InPiece{size_of(problem, element), labels.of[element]};
      },
      [&](ElementId /*element*/, const InPiece& own) { size[own.piece] += own.size; });
  std::vector<std::int32_t> by_size(size.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::stable_sort(by_size.begin(), by_size.end(), [&](std::int32_t a, std::int32_t b) { return size[a] > size[b]; });
  const auto id = peers.of_first(inverse_permutation(by_size));
  for (std::int32_t& label : labels.of) label = id[label];
  return labels;
}

std::vector<Fragment> measure_fragments(const Problem& problem, const Frame& frame) {
  if (frame.fragment.empty()) return {};
  const std::int32_t count = frame.peers().highest(std::ranges::max(frame.fragment)) + 1;
  std::vector<Fragment> fragments(frame.peers().is_first() ? count : 0);
  const auto for_each_element = [&](const auto& visit) {
    frame.own_elements().for_each_in_order(
        [&](ElementId element) { return moving_element(problem, frame, element); },
        [&](ElementId /*element*/, const MovingElement& moving) { visit(moving.fragment, moving); });
  };

  for_each_element([&](std::int32_t id, const MovingElement& element) {
    Fragment& fragment = fragments[id];
    fragment.id = id;
    (problem.is_solid() ? fragment.volume : fragment.area) += element.size;
    ++fragment.elements;
    for (int k = 0; k < frame.nodes_per_element; ++k) {
      const double mass = element.mass * mass_share(problem, k);
      fragment.mass += mass;
      fragment.centroid += mass * element.position[k];
      fragment.velocity += mass * element.velocity[k];
    }
  });
  for (Fragment& fragment : fragments) {
    fragment.centroid = 1 / fragment.mass * fragment.centroid;
    fragment.velocity = 1 / fragment.mass * fragment.velocity;
  }
  std::vector<Symmetric3> spread(fragments.size());
  for_each_element([&](std::int32_t id, const MovingElement& element) {
    Fragment& fragment = fragments[id];
    for (int k = 0; k < frame.nodes_per_element; ++k) {
      const double mass = element.mass * mass_share(problem, k);
      const Vec3 arm = element.position[k] - fragment.centroid;
      spread[id] = spread[id] + mass * Symmetric3::square_of(Mat3{arm, {}, {}}.transposed());
      fragment.spin += mass * cross(arm, element.velocity[k] - fragment.velocity);
    }
  });
  for (Fragment& fragment : fragments) fragment.spin = spin_of(spread[fragment.id], fragment.spin);
  return fragments;
}

}  // namespace cleave
