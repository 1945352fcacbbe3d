#include "src/results/crack_measures.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/dynamics/step/slip_energy.hpp"
#include "kernels/materials/cohesive_laws.hpp"

namespace cleave {
namespace {

struct CrackPoint {
  FacetVector jump;
  float traction;
  History history;
};

/// Fills in all but its place. `point_at(k)` gives each CrackPoint.
template <class PointAt>
void measure_crack(const Problem& problem, const dynamics::CohesiveElement& element, double area, Step step,
                   Crack& crack, const PointAt& point_at) {
  const FacetLaw law{problem.facet_strength[element.facet], &problem.laws[problem.facet_to_law[element.facet]]};
  const bool broken = element.status.broken_at <= step;
  crack.strength = law.strength.normal;
  crack.inserted_at = element.inserted_at * problem.time_step;
  crack.broken_at = broken ? element.status.broken_at * problem.time_step : -1;

  double units = 0;
  for (int k = 0; k < points_per_facet(problem); ++k) {
    const double weight = point_weight(problem, k);
    const CrackPoint point = point_at(k);
    crack.opening += weight * point.jump.normal;
    crack.slip += weight * point.jump.shear;
    crack.traction += weight * point.traction;
    crack.damage +=
        weight * CohesiveLaws::visit(law.shared->kind, [&](auto kind) { return kind.damage(law, point.history); });
    const double spent =
        CohesiveLaws::visit(law.shared->kind, [&](auto kind) { return kind.energy(law, point.history, {}).spent; });
    crack.energy += area * weight * spent;
    units += std::floor(dynamics::spent_units(spent, law.strength, weight));
  }
  if (units > 0) crack.mode = std::clamp(element.slip_energy / units, 0.0, 1.0);
  if (broken) crack.damage = 1;
}

}  // namespace

FaceNodes face_nodes(const Frame& frame, const Facet& facet) {
  const auto node = [&](int face, int point) {
    const std::size_t first = static_cast<std::size_t>(frame.nodes_per_element) * facet.element[face];
    return frame.element_to_nodes[first + facet_node(facet.side[face], face, point)];
  };
  return {{{node(0, 0), node(0, 1)}, {node(1, 0), node(1, 1)}}};
}

Crack describe_crack(const Problem& problem, const Frame& frame, const dynamics::CohesiveElement& element,
                     const std::array<float, 3>& traction, Step step) {
  const Facet& facet = problem.facets.list[element.facet];
  const auto u = [&](int face, int point) {
    const int node = facet_node(facet.side[face], face, point);
    return frame.displacement[frame.element_to_nodes[frame.nodes_per_element * facet.element[face] + node]];
  };
  const Vec2 edge = facet_vector(problem.mesh, facet);
  const FacetPose pose = problem.kinematics == Kinematics::kFinite
                             ? facet_pose(edge, u(0, 1) - u(0, 0), u(1, 1) - u(1, 0))
                             : facet_pose(edge);
  const auto [start, end] = facet_corners(problem.mesh, facet);
  Crack crack{.ends = {problem.mesh.points[start], problem.mesh.points[end]}, .faces = face_nodes(frame, facet)};
  measure_crack(problem, element, problem.thickness * pose.length, step, crack, [&](int point) {
    return CrackPoint{pose.frame.resolve(u(1, point) - u(0, point)), traction[point], element.history[point]};
  });
  return crack;
}

Crack describe_solid_crack(const Problem& problem, const solids::Deformation& body,
                           const dynamics::Observation& observation, std::size_t index) {
  const dynamics::State& state = observation.state;
  const dynamics::CohesiveElement& element = state.cohesive[index];
  const Facet& facet = problem.facets.list[element.facet];
  const solids::CrackPose pose = solids::pose_in(problem, body, facet);
  Crack crack;
  measure_crack(problem, element, pose.area, state.step, crack, [&](int point) {
    const auto u = [&](int face) {
      return body.displacement[body.element_to_nodes[place_of(
          problem, {facet.element[face], solids::facet_node(facet, face, point)})]];
    };
    return CrackPoint{pose.resolve(u(1) - u(0)), observation.traction[index][0],
                      point < 3 ? element.history[point] : state.solid.middle_history[index][point - 3]};
  });
  return crack;
}

}  // namespace cleave
