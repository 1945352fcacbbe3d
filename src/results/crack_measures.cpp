#include "src/results/crack_measures.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/dynamics/step/slip_energy.hpp"
#include "kernels/materials/cohesive_laws.hpp"

namespace cleave {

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
  const FacetLaw law{problem.facet_strength[element.facet], &problem.laws[problem.facet_to_law[element.facet]]};
  const auto [start, end] = facet_corners(problem.mesh, facet);
  const bool broken = element.status.broken_at <= step;
  Crack crack{.ends = {problem.mesh.points[start], problem.mesh.points[end]},
              .displacement = {0.5 * (u(0, 0) + u(1, 0)), 0.5 * (u(0, 1) + u(1, 1))},
              .strength = law.strength.normal,
              .inserted_at = element.inserted_at * problem.time_step,
              .broken_at = broken ? element.status.broken_at * problem.time_step : -1,
              .faces = face_nodes(frame, facet)};
  double units = 0;
  for (int point = 0; point < points_per_facet(problem.order); ++point) {
    const double weight = facet_point_weight(problem.order, point);
    const FacetVector jump = pose.frame.resolve(u(1, point) - u(0, point));
    crack.opening += weight * jump.normal;
    crack.slip += weight * jump.shear;
    crack.traction += weight * traction[point];
    crack.damage += weight * CohesiveLaws::visit(law.shared->kind,
                                                 [&](auto kind) { return kind.damage(law, element.history[point]); });
    const double spent = CohesiveLaws::visit(
        law.shared->kind, [&](auto kind) { return kind.energy(law, element.history[point], {}).spent; });
    crack.energy += problem.thickness * pose.length * weight * spent;
    units += std::floor(dynamics::spent_units(spent, law.strength, weight));
  }
  if (units > 0) crack.mode = std::clamp(element.slip_energy / units, 0.0, 1.0);
  if (broken) crack.damage = 1;
  return crack;
}

}  // namespace cleave
