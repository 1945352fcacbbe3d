#include "src/results/frame_builder.hpp"

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/heating.hpp"
#include "kernels/elements/triangle.hpp"
#include "kernels/materials/cohesive_point.hpp"
#include "src/results/crack_measures.hpp"
#include "src/results/fragments.hpp"
#include "topology/core/hasher.hpp"

namespace cleave {
namespace {

constexpr std::array<Barycentric, 6> kNodePlaces{
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.5, 0.5, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}}};

/// What an element gives at each of its nodes. `stored` and `substeps` are as in State. It also fills in the frame's
/// side_forces.
template <class F>
std::array<BulkReading, F::kNodes> read_nodes(const Problem& problem, const Bulk& bulk, ElementId element,
                                              const NodalVectors<F::kOrder>& u,
                                              const ElementThermalStrain<double>& heat, std::span<const double> stored,
                                              int substeps, Frame& frame) {
  std::array<BulkReading, F::kNodes> readings{};
  if (bulk.materials.empty()) {
    const auto gradients = side_gradients<F::kOrder>(shape_of(problem.mesh, element), u);
    const Lame<double> lame = lame_of(problem, element);
    for (int k = 0; k < F::kNodes; ++k) {
      readings[k].stress = cauchy_stress(lame, gradient_at(gradients, kNodePlaces[k]), F::kFinite, heat.plane_stress,
                                         heat.at(kNodePlaces[k]));
    }
    return readings;
  }
  ElementState state = bulk.state_of(element, stored);
  const ElementStress stress = bulk.stress<F>(element, u, heat.strain, state, substeps);
  for (int k = 0; k < F::kNodes; ++k) readings[k] = reading_at(F::kOrder, stress, state, kNodePlaces[k]);
  for (int side = 0; side < 3 && !frame.side_forces.empty(); ++side)
    frame.side_forces[element][side] = side_force(shape_of(problem.mesh, element), stress.nominal[side], side);
  return readings;
}

/// A node's stress is the mean, by area, of what its own fan's elements give there. So is its plastic strain.
template <class F>
void add_points_and_stresses(const Problem& problem, std::span<const double> stored, int substeps, Frame& frame) {
  const Bulk bulk(problem);
  const std::vector<double> temperature_change = temperature_change_at(problem.heating, frame.time);
  frame.points.resize(frame.displacement.size());
  frame.stress.resize(frame.points.size());
  if (has_plastic_law(problem)) frame.plastic_strain.resize(frame.points.size());
  if (!bulk.materials.empty() && frame.cracks.empty()) frame.side_forces.resize(problem.mesh.triangles.size());
  std::vector<double> weight(frame.points.size());
  for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
    const NodeId* const nodes = &frame.element_to_nodes[std::size_t{F::kNodes} * element];
    NodalVectors<F::kOrder> u;
    for (int k = 0; k < F::kNodes; ++k) u[k] = frame.displacement[nodes[k]];
    const auto readings = read_nodes<F>(
        problem, bulk, element, u, thermal_strain_of(problem, temperature_change, element), stored, substeps, frame);
    const double area = problem.mesh.area(element);
    for (int k = 0; k < F::kNodes; ++k) {
      const CauchyStress& here = readings[k].stress;
      if (!frame.plastic_strain.empty()) frame.plastic_strain[nodes[k]] += area * readings[k].plastic_strain;
      Stress& sum = frame.stress[nodes[k]];
      sum = {sum.xx + area * here.xx, sum.yy + area * here.yy, sum.zz + area * here.zz, sum.xy + area * here.xy};
      weight[nodes[k]] += area;
      frame.points[nodes[k]] = problem.mesh.node_position(element, k);
    }
  }
  for (std::size_t node = 0; node < weight.size(); ++node) {
    Stress& stress = frame.stress[node];
    const double share = 1 / weight[node];
    stress = {share * stress.xx, share * stress.yy, share * stress.zz, share * stress.xy};
    if (!frame.plastic_strain.empty()) frame.plastic_strain[node] *= share;
    weight[node] = 0.5 * (stress.xx + stress.yy) + norm({0.5 * (stress.xx - stress.yy), stress.xy});
  }
  frame.principal_stress = std::move(weight);
}

}  // namespace

Frame build_frame(const Problem& problem, dynamics::Observation observation) {
  dynamics::State& state = observation.state;
  Frame frame{.time = state.step * problem.time_step,
              .nodes_per_element = nodes_per_element(problem.order),
              .element_to_nodes = std::move(state.nodes.of),
              .fragment = label_fragments(problem, state).of,
              .material = problem.element_to_material,
              .displacement = std::move(state.displacement),
              .velocity = std::move(state.velocity)};
  frame.cracks.reserve(state.cohesive.size());
  for (std::size_t k = 0; k < state.cohesive.size(); ++k) {
    frame.cracks.push_back(describe_crack(problem, frame, state.cohesive[k], observation.traction[k], state.step));
  }
  for (std::size_t k = 0; k < state.obstacles.size(); ++k) {
    const Obstacle& obstacle = problem.obstacles[k];
    frame.obstacles.push_back({obstacle.point + state.obstacles[k].shift, obstacle.normal, obstacle.radius});
  }
  const std::vector<double> stored = std::move(state.bulk);
  const int substeps = state.substepping.count;
  observation = {};  // before the largest arrays are made
  visit_formulation(problem.order, problem.kinematics == Kinematics::kFinite,
                    [&]<class F>(F /*formulation*/) { add_points_and_stresses<F>(problem, stored, substeps, frame); });
  for (FacetId facet = 0; facet < problem.facets.count(); ++facet) {
    if (problem.facet_to_law[facet] != kNotch) continue;
    const auto [start, end] = facet_corners(problem.mesh, problem.facets.list[facet]);
    frame.notches.push_back({.ends = {problem.mesh.points[start], problem.mesh.points[end]},
                             .faces = face_nodes(frame, problem.facets.list[facet])});
  }
  return frame;
}

std::int64_t count_crushed(const Problem& problem, const Frame& frame) {
  std::int64_t crushed = 0;
  for (std::size_t first = 0; first < frame.element_to_nodes.size(); first += frame.nodes_per_element) {
    if (problem.material_of(static_cast<ElementId>(first / frame.nodes_per_element)).law.kind != kNone) continue;
    const auto side = [&](const std::vector<Vec2>& field, int to) {
      return field[frame.element_to_nodes[first + to]] - field[frame.element_to_nodes[first]];
    };
    const Vec2 a = side(frame.points, 1);
    const Vec2 b = side(frame.points, 2);
    crushed += cross(a + side(frame.displacement, 1), b + side(frame.displacement, 2)) < 0.58 * cross(a, b) ? 1 : 0;
  }
  return crushed;
}

std::string state_hash(const dynamics::State& state) {
  Hasher hasher;
  for (const NodeId node : state.nodes.of) {
    hasher.add(state.displacement[node]);
    hasher.add(state.velocity[node]);
  }
  for (const dynamics::CohesiveElement& element : state.cohesive) {
    hasher.add_word(element.facet);
    hasher.add_word(element.inserted_at);
    hasher.add_word(element.status.broken_at);
    hasher.add_word(element.status.marks);
    for (const History& history : element.history) {
      for (const double value : history) hasher.add(value);
    }
  }
  for (const double number : state.bulk) hasher.add(number);
  return hasher.text();
}

}  // namespace cleave
