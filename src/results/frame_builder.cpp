#include "src/results/frame_builder.hpp"

#include <atomic>
#include <bit>

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/engine/ownership.hpp"
#include "kernels/dynamics/heating.hpp"
#include "kernels/elements/triangle.hpp"
#include "kernels/materials/cohesive_point.hpp"
#include "src/results/crack_measures.hpp"
#include "src/results/fragments.hpp"
#include "src/results/frame_parts.hpp"
#include "src/results/solid_frames.hpp"
#include "src/results/temperatures.hpp"
#include "topology/core/large_vector.hpp"
#include "topology/core/parallel.hpp"
#include "topology/core/prepared_loop.hpp"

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

/// What an element gives at its nodes, and how much that counts.
template <class F>
struct WeightedReadings {
  double area;
  std::array<BulkReading, F::kNodes> at_nodes;
};

/// Adds those of the elements from `first` on to the frame's sums, and their areas to `weight`. Each node belongs to
/// one thread, so it sums in the order of the elements.
template <class F>
void add_readings(const Mesh& mesh, ElementId first, std::span<const WeightedReadings<F>> batch, Frame& frame,
                  std::vector<double>& weight) {
  constexpr unsigned kNodesTogether = 256;
  constexpr std::size_t kWorthSharing = 1 << 16;
  const unsigned shares = mesh.triangles.size() > kWorthSharing ? std::bit_floor<unsigned>(omp_get_max_threads()) : 1;
  parallel_for(shares, 1, [&](unsigned share) {
    const NodeId* nodes = &frame.element_to_nodes[std::size_t{F::kNodes} * first];
    for (const auto& [area, at_nodes] : batch) {
      for (const BulkReading& reading : at_nodes) {
        const NodeId node = *nodes++;
        if ((node / kNodesTogether & (shares - 1)) != share) continue;
        const CauchyStress& here = reading.stress;
        if (!frame.plastic_strain.empty()) frame.plastic_strain[node] += area * reading.plastic_strain;
        Stress& sum = frame.stress[node];
        sum = {sum.xx + area * here.xx, sum.yy + area * here.yy, sum.zz + area * here.zz, sum.xy + area * here.xy};
        weight[node] += area;
      }
    }
  });
}

/// A node's stress is the mean, by area, of what its own fan's elements give there. So is its plastic strain.
template <class F>
void add_stresses(const Problem& problem, std::span<const double> stored, int substeps, Frame& frame) {
  const Bulk bulk(problem);
  const Mesh& mesh = problem.mesh;
  const std::vector<double> temperature_change = temperature_change_at(problem.heating, frame.time);
  const std::size_t node_count = frame.displacement.size();
  frame.stress = large_vector<Stress>(node_count);
  if (has_plastic_law(problem)) frame.plastic_strain = large_vector<double>(node_count);
  if (!bulk.materials.empty() && frame.cracks.empty()) frame.side_forces.resize(mesh.triangles.size());
  auto weight = large_vector<double>(node_count);

  constexpr ElementId kBatchPerThread = 2048;
  const ElementId batch_size = std::min(kBatchPerThread * omp_get_max_threads(), mesh.element_count());
  std::vector<WeightedReadings<F>> batch;
  for (ElementId first = 0; first < mesh.element_count(); first += batch_size) {
    batch.resize(std::min(batch_size, mesh.element_count() - first));
    parallel_for(static_cast<ElementId>(batch.size()), 256, [&](ElementId place) {
      const ElementId element = first + place;
      const NodeId* const nodes = &frame.element_to_nodes[std::size_t{F::kNodes} * element];
      NodalVectors<F::kOrder> u;
      for (int k = 0; k < F::kNodes; ++k) u[k] = frame.displacement[nodes[k]];
      const auto heat = thermal_strain_of(problem, temperature_change, element);
      batch[place] = {mesh.area(element), read_nodes<F>(problem, bulk, element, u, heat, stored, substeps, frame)};
    });
    add_readings<F>(mesh, first, batch, frame, weight);
  }
  parallel_for(node_count, [&](std::size_t node) {
    Stress& stress = frame.stress[node];
    const double share = 1 / weight[node];
    stress = {share * stress.xx, share * stress.yy, share * stress.zz, share * stress.xy};
    if (!frame.plastic_strain.empty()) frame.plastic_strain[node] *= share;
    weight[node] = 0.5 * (stress.xx + stress.yy) + norm({0.5 * (stress.xx - stress.yy), stress.xy});
  });
  frame.principal_stress = std::move(weight);
}

Frame build_plane_frame(const Problem& problem, dynamics::Observation observation, const Spread& cracks) {
  dynamics::State& state = observation.state;
  Frame frame{.time = state.step * problem.time_step,
              .nodes_per_element = nodes_per_element(problem.order),
              .element_to_nodes = std::move(state.nodes.of),
              .fragment = label_fragments(problem, state).of,
              .material = problem.element_to_material,
              .displacement = std::move(state.displacement),
              .velocity = std::move(state.velocity)};
  frame.cracks = large_vector<Crack>(cracks.own_count());
  parallel_for(cracks.own_count(), 2048, [&](std::int32_t k) {
    const std::int32_t place = cracks[k].place;
    frame.cracks[k] = describe_crack(problem, frame, state.cohesive[place], observation.traction[place], state.step);
  });
  for (std::size_t k = 0; k < state.obstacles.size(); ++k) {
    const Obstacle& obstacle = problem.obstacles[k];
    frame.obstacles.push_back(
        {xy_of(obstacle.point) + state.obstacles[k].shift, xy_of(obstacle.normal), obstacle.radius});
  }
  const std::vector<double> stored = std::move(state.bulk);
  const int substeps = state.substepping.count;
  observation = {};  // before the largest arrays are made
  visit_formulation(problem.order, problem.kinematics == Kinematics::kFinite,
                    [&]<class F>(F /*formulation*/) { add_stresses<F>(problem, stored, substeps, frame); });
  add_points(problem.mesh, frame);
  for (FacetId facet = 0; facet < problem.facets.count(); ++facet) {
    if (problem.facet_to_law[facet] != kNotch || !owns_facet(problem, facet)) continue;
    const auto [start, end] = facet_corners(problem.mesh, problem.facets.list[facet]);
    frame.notches.push_back({.ends = {problem.mesh.points[start], problem.mesh.points[end]},
                             .faces = face_nodes(frame, problem.facets.list[facet])});
  }
  return frame;
}

}  // namespace

Frame build_frame(const Problem& problem, dynamics::Observation observation) {
  const Spread cracks = own_cracks(problem, observation.state.cohesive);
  Frame frame = (problem.is_solid() ? build_solid_frame : build_plane_frame)(problem, std::move(observation), cracks);
  add_temperature(problem, frame);
  if (problem.part != nullptr) join_with_other_parts(problem, cracks, frame);
  return frame;
}

void add_points(const Mesh& mesh, Frame& frame) {
  frame.points = large_vector<Vec2>(frame.displacement.size());
  parallel_for(mesh.element_count(), [&](ElementId element) {
    for (int k = 0; k < frame.nodes_per_element; ++k) {
      // Every element of a node gives it the same place.
      Vec2& point = frame.points[frame.element_to_nodes[std::size_t{1} * frame.nodes_per_element * element + k]];
      const Vec2 place = mesh.node_position(element, k);
      std::atomic_ref(point.x).store(place.x, std::memory_order_relaxed);
      std::atomic_ref(point.y).store(place.y, std::memory_order_relaxed);
    }
  });
}

std::int64_t count_crushed(const Problem& problem, const Frame& frame) {
  const auto is_crushed = [&](ElementId element) {
    if (problem.material_of(element).law.kind != kNone || !owns_element(problem, element)) return false;
    if (frame.solid) return mean_gradient(problem, frame, element).plus_identity().determinant() < 0.58;
    const NodeId* const nodes = &frame.element_to_nodes[std::size_t{1} * frame.nodes_per_element * element];
    const auto side = [&](const std::vector<Vec2>& field, int to) { return field[nodes[to]] - field[nodes[0]]; };
    const Vec2 a = side(frame.points, 1);
    const Vec2 b = side(frame.points, 2);
    return cross(a + side(frame.displacement, 1), b + side(frame.displacement, 2)) < 0.58 * cross(a, b);
  };
  std::int64_t crushed = 0;
  for_each_prepared(problem.element_count(), is_crushed,
                    [&](ElementId /*element*/, bool is) { crushed += is ? 1 : 0; });
  return frame.peers().total(crushed);
}

}  // namespace cleave
