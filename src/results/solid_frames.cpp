#include "src/results/solid_frames.hpp"

#include "kernels/dynamics/engine/ownership.hpp"
#include "kernels/dynamics/heating.hpp"
#include "src/results/crack_measures.hpp"
#include "src/results/fragments.hpp"
#include "topology/core/prepared_loop.hpp"

namespace cleave {
namespace {

/// A node's stress is the mean, by volume, of what its own fan's elements give there. So is its plastic strain.
void add_solid_stresses(const Problem& problem, const solids::Deformation& body, Frame& frame) {
  const solids::Bulk bulk(problem);
  const std::size_t count = body.displacement.size();
  std::vector<Symmetric3> sums(count);
  std::vector<double> weights(count);
  frame.plastic_strain.resize(has_plastic_law(problem) ? count : 0);
  frame.solid->points.resize(count);

  const auto stress_in = [&](ElementId element) { return bulk.stress(element, body); };
  for_each_prepared(problem.element_count(), stress_in, [&](ElementId element, const solids::TetStress& stress) {
    const double volume = problem.solid.volume(element);
    for (int k = 0; k < frame.nodes_per_element; ++k) {
      const NodeId node = body.element_to_nodes[place_of(problem, {element, k})];
      const solids::TetReading reading = solids::reading_in(problem.order, stress, solids::place_of_node(k));
      if (weights[node] == 0) frame.solid->points[node] = problem.solid.node_position(element, k);
      weights[node] += volume;
      sums[node] = sums[node] + volume * reading.stress;
      if (!frame.plastic_strain.empty()) frame.plastic_strain[node] += volume * reading.plastic_strain;
    }
  });

  frame.solid->stress.resize(count);
  parallel_for(count, [&](std::size_t node) {
    const auto [normal, shear] = 1 / weights[node] * sums[node];
    frame.solid->stress[node] = {normal.x, normal.y, normal.z, shear.x, shear.y, shear.z};
    if (!frame.plastic_strain.empty()) frame.plastic_strain[node] /= weights[node];
    weights[node] = Spectrum({normal, shear}).largest();
  });
  frame.principal_stress = std::move(weights);
}

}  // namespace

Frame build_solid_frame(const Problem& problem, dynamics::Observation observation, const Spread& cracks) {
  dynamics::State& state = observation.state;
  Frame frame{.time = state.step * problem.time_step,
              .nodes_per_element = nodes_per_element(problem),
              .element_to_nodes = std::move(state.nodes.of),
              .fragment = label_fragments(problem, state).of,
              .material = problem.element_to_material,
              .cracks = std::vector<Crack>(cracks.own_count()),
              .solid = SolidFields{.displacement = std::move(state.solid.displacement),
                                   .velocity = std::move(state.solid.velocity)}};
  SolidFields& solid = *frame.solid;
  const std::vector<double> temperature_change = temperature_change_at(problem.heating, frame.time);
  const solids::Deformation body{frame.element_to_nodes, solid.displacement, temperature_change, state.bulk,
                                 state.substepping.count};

  solid.cracks.resize(cracks.own_count());
  parallel_for(cracks.own_count(), 2048, [&](std::int32_t k) {
    frame.cracks[k] = describe_solid_crack(problem, body, observation, cracks[k].place);
    solid.cracks[k] = problem.facets.list[state.cohesive[cracks[k].place].facet];
  });
  state.cohesive = std::vector<dynamics::CohesiveElement>();
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    if (!owns_facet(problem, id)) continue;
    if (!problem.facets.list[id].interior()) solid.boundary.push_back(problem.facets.list[id]);
    if (problem.facet_to_law[id] == kNotch) solid.notches.push_back(problem.facets.list[id]);
  }
  for (std::size_t k = 0; k < problem.obstacles.size(); ++k) {
    const Obstacle& obstacle = problem.obstacles[k];
    solid.obstacles.push_back({obstacle.point + state.solid.obstacles[k].shift, obstacle.normal, obstacle.radius});
  }
  add_solid_stresses(problem, body, frame);
  if (cracks.whole_count() == 0) solid.shares_of_strength = solids::shares_of_strength(problem, body);
  return frame;
}

Mat3 mean_gradient(const Problem& problem, const Frame& frame, ElementId element) {
  return solids::visit_order(problem.order, [&](auto order) {
    solids::NodeVectors<order> u;
    for (int k = 0; k < frame.nodes_per_element; ++k)
      u[k] = frame.solid->displacement[frame.element_to_nodes[place_of(problem, {element, k})]];
    Mat3 mean{};
    for (const Mat3& h : solids::point_gradients<order>(solids::TetShape::of(problem.solid.corners(element)), u))
      mean = h.scaled_onto(1.0 / solids::gauss_points(order), mean);
    return mean;
  });
}

}  // namespace cleave
