#include "src/model/mechanics/absorbing_edges.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/engine/state.hpp"
#include "kernels/solids/bulk.hpp"
#include "src/model/selection/selection.hpp"

namespace cleave {
namespace {

Symmetric3 impedance_of(const Problem& problem, Face face) {
  const std::int32_t index = problem.constants_index(face.element);
  const double density = problem.inertial_density(face.element);
  const Vec3 normal = side_shape(problem, face.element, face.side).normal;
  if (problem.is_solid()) return solids::solid_impedance(solids::stiffness_of(problem, index), density, normal);
  const auto [xx, yy, xy] = impedance(in_plane(stiffness_at(problem, index), problem.plane), density, xy_of(normal));
  return {{xx, yy, 0}, {xy, 0, 0}};
}

/// Lysmer and Kuhlemeyer's (1969): each face resists as the ground beyond would resist a plane wave that leaves
/// head-on.
void add_dashpots(Draft& draft, const std::vector<AbsorbingFace>& faces) {
  Problem& problem = draft.problem;
  std::map<NodeId, std::size_t> node_to_dashpot;
  for (const auto& [face, boundary] : faces) {
    const Symmetric3 per_area = impedance_of(problem, face);
    for (int point = 0; point < points_per_facet(problem); ++point) {
      const auto [entry, is_new] =
          node_to_dashpot.try_emplace(draft.node_of(node_on(problem, face, point)), problem.dashpots.size());
      if (is_new) problem.dashpots.push_back({node_on(problem, face, point), boundary, {}});
      Symmetric3& sum = problem.dashpots[entry->second].resistance;
      sum = sum + area_at(problem, face, point) * per_area;
    }
  }
}

/// The ground goes on beyond the edge, so a crack that cut through it would free a piece that is not free.
void keep_cracks_off(Problem& problem, const std::vector<AbsorbingFace>& faces) {
  std::vector<bool> is_on_edge(count_corners(problem));
  const auto corner = [&](Face face, int point) { return site_of(problem, node_on(problem, face, point)); };
  for (const auto& [face, boundary] : faces) {
    for (int point = 0; point < problem.dimension(); ++point) is_on_edge[corner(face, point)] = true;
  }
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    const Facet& facet = problem.facets.list[id];
    for (int point = 0; point < problem.dimension() && problem.facet_to_law[id] >= 0; ++point) {
      if (is_on_edge[corner({facet.element[0], facet.side[0]}, point)]) problem.facet_to_law[id] = kUnbreakable;
    }
  }
}

/// The faces among `faces` that a load acts on in the static stage, or with no such stage at t = 0.
std::set<Face> loaded_at_first(const Draft& draft, const std::vector<AbsorbingFace>& faces) {
  const auto acts = [&](int boundary) {
    if (draft.model.stages.statics) return draft.model.static_conditions.amplitudes[boundary].value_or(0) != 0;
    return dynamics::sample_drive(draft.problem.boundaries[boundary], 0, draft.problem.time_step).now != 0;
  };
  std::set<Face> loaded;
  for (const PressureLoad& load : draft.problem.pressures) {
    if (acts(load.boundary)) loaded.insert({load.element, load.side});
  }
  std::set<std::pair<ElementId, int>> nodes;
  for (const NodalLoad& load : draft.problem.loads) {
    if (acts(load.boundary)) nodes.emplace(load.at.element, load.at.node);
  }
  for (const auto& [face, boundary] : faces) {
    bool is_loaded = true;
    for (int point = 0; point < points_per_facet(draft.problem); ++point)
      is_loaded &= nodes.contains({face.element, side_node(draft.problem, face.side, point)});
    if (is_loaded) loaded.insert(face);
  }
  return loaded;
}

/// The initial stress is linear over each element.
Vec3 initial_traction(const Problem& problem, Face face, int point) {
  const Vec3 normal = side_shape(problem, face.element, face.side).normal;
  if (problem.is_solid()) {
    const auto end = [&](int k) {
      return problem.solid_stress[face.element][solids::edge_end(solids::side_node(face.side, point), k)];
    };
    return (0.5 * (end(0) + end(1))).matrix() * normal;
  }
  const auto traction = [&](int turns) {
    return in_plane(problem.initial_stress[face.element].at[(face.side + turns) % 3]) * xy_of(normal);
  };
  // The middles of the triangle's other sides span half of this one.
  return in_space(traction(0) + (point == 2 ? 0.0 : point == 1 ? 1.0 : -1.0) * (traction(1) - traction(2)));
}

/// The ground beyond bears the initial stress, unless the case says what it bears.
void add_ground_loads(Draft& draft, const std::vector<AbsorbingFace>& faces) {
  const Problem& problem = draft.problem;
  const std::set<Face> loaded = loaded_at_first(draft, faces);
  for (const auto& [face, boundary] : faces) {
    if (loaded.contains(face)) continue;
    for (int point = 0; point < points_per_facet(problem); ++point) {
      draft.model.static_conditions.ground_loads.push_back(
          {node_on(problem, face, point), boundary,
           area_at(problem, face, point) * initial_traction(problem, face, point)});
    }
  }
}

}  // namespace

void add_absorbing_edges(Draft& draft, std::vector<AbsorbingFace> faces) {
  if (faces.empty()) return;
  // An edge that two entries select absorbs only once.
  std::ranges::stable_sort(faces, {}, &AbsorbingFace::face);
  faces.erase(std::ranges::unique(faces, {}, &AbsorbingFace::face).begin(), faces.end());
  std::ranges::stable_sort(faces, {}, &AbsorbingFace::boundary);
  add_dashpots(draft, faces);
  keep_cracks_off(draft.problem, faces);
  if (draft.problem.has_initial_stress()) add_ground_loads(draft, faces);
}

}  // namespace cleave
