#include "src/model/plane/initial_stress.hpp"

#include "kernels/dynamics/bulk.hpp"
#include "kernels/materials/cohesive_point.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

/// In the middle of each side. In finite kinematics from Green's strain, so that a body that starts turned shows none.
std::array<Mat2, 3> side_stresses(const Draft& draft, const Bulk& bulk, ElementId element) {
  const Problem& problem = draft.problem;
  const Lame<double> lame = lame_of(problem, element);
  return visit_formulation(problem.order, problem.kinematics == Kinematics::kFinite, [&]<class F>(F /*formulation*/) {
    NodalVectors<F::kOrder> u;
    for (int k = 0; k < F::kNodes; ++k) u[k] = xy_of(draft.displacement_of({element, k}));
    std::array<Mat2, 3> stresses = side_gradients<F::kOrder>(shape_of(problem.mesh, element), u);
    if (!bulk.materials.empty()) {
      ElementState state = bulk.state_of(element);
      const auto nominal = bulk.stress<F>(element, u, {}, state).nominal;
      for (int side = 0; side < 3; ++side) {
        const Mat2 f = plus_identity(F::kFinite ? stresses[side] : Mat2{});
        stresses[side] = 1 / cross(f.x, f.y) * (transposed(cofactors(f)) * nominal[side]);
      }
      return stresses;
    }
    for (Mat2& entry : stresses) {
      const auto [xx, yy, xy] = elastic_stress(lame, strain_of<F::kFinite>(entry));
      entry = {{xx, xy}, {xy, yy}};
    }
    return stresses;
  });
}

/// A bit for each side whose stress could bring its facet near its strength, whichever way that faced.
std::uint8_t sides_near_strength(const Draft& draft, const Bulk& bulk, ElementId element) {
  const Problem& problem = draft.problem;
  const auto stresses = side_stresses(draft, bulk, element);
  unsigned sides = 0;
  for (int side = 0; side < 3; ++side) {
    const FacetId id = problem.facets.element_to_facets[element][side];
    if (problem.facet_to_law[id] < 0) continue;
    const double lowest = smaller(problem.facet_strength[id].normal, problem.facet_strength[id].shear);
    if (!(squared_norm(stresses[side]) < 0.99 * lowest * lowest)) sides |= 1U << side;
  }
  return static_cast<std::uint8_t>(sides);
}

/// Effective traction over strength.
double load_ratio(const Draft& draft, const Bulk& bulk, FacetId id) {
  const Problem& problem = draft.problem;
  const Facet& facet = problem.facets.list[id];
  const Vec2 along = facet_vector(problem.mesh, facet);
  const Vec2 normal = (1 / norm(along)) * turn_right(along);
  const Vec2 mean = 0.5 * (side_stresses(draft, bulk, facet.element[0])[facet.side[0]] * normal +
                           side_stresses(draft, bulk, facet.element[1])[facet.side[1]] * normal);
  return share_of_strength({dot(mean, normal), cross(normal, mean)}, problem.facet_strength[id],
                           problem.laws[problem.facet_to_law[id]].friction);
}

}  // namespace

Overload initial_overload(const Draft& draft) {
  const Problem& problem = draft.problem;
  Overload overload;
  if (draft.model.stages.statics || (draft.initial_displacement.empty() && problem.initial_stress.empty()))
    return overload;
  const Bulk bulk(problem);
  std::vector<std::uint8_t> near_sides(problem.mesh.triangles.size());
  parallel_for(problem.mesh.element_count(),
               [&](ElementId element) { near_sides[element] = sides_near_strength(draft, bulk, element); });
  std::vector<FacetId> near_facets;
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    const auto& [element, side, twist] = problem.facets.list[id];
    if (problem.facet_to_law[id] >= 0 &&
        ((near_sides[element[0]] >> side[0] | near_sides[element[1]] >> side[1]) & 1) != 0)
      near_facets.push_back(id);
  }
  std::vector<double> ratios(near_facets.size());
  parallel_for(near_facets.size(), [&](std::size_t k) { ratios[k] = load_ratio(draft, bulk, near_facets[k]); });
  for (std::size_t k = 0; k < near_facets.size(); ++k) {
    if (ratios[k] < 1) continue;
    overload = {overload.facets + 1, ratios[k] > overload.worst_ratio ? near_facets[k] : overload.worst,
                larger(ratios[k], overload.worst_ratio)};
  }
  return overload;
}

}  // namespace cleave
