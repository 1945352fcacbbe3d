#include "src/model/mechanics/absorbing_edges.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/engine/state.hpp"
#include "src/model/selection/selection.hpp"

namespace cleave {
namespace {

ElementNode node_on(Face face, int point) { return {face.element, facet_node(face.side, 0, point)}; }

/// Lysmer and Kuhlemeyer's (1969): each face resists as the ground beyond would resist a plane wave that leaves
/// head-on.
void add_dashpots(Draft& draft, const std::vector<AbsorbingFace>& faces) {
  Problem& problem = draft.problem;
  std::map<NodeId, std::size_t> node_to_dashpot;
  for (const auto& [face, boundary] : faces) {
    const Stiffness stiffness = stiffness_at(problem, problem.constants_index(face.element));
    const auto [xx, yy, xy] = impedance(in_plane(stiffness, problem.plane), problem.inertial_density(face.element),
                                        side_sample(problem.mesh, face.element, face.side).normal);
    for (int point = 0; point < points_per_facet(problem.order); ++point) {
      const auto [entry, is_new] =
          node_to_dashpot.try_emplace(draft.node_of(node_on(face, point)), problem.dashpots.size());
      if (is_new) problem.dashpots.push_back({node_on(face, point), boundary, {}});
      Symmetric2<double>& sum = problem.dashpots[entry->second].resistance;
      const double area = area_at(problem, face, point);
      sum = {sum.xx + area * xx, sum.yy + area * yy, sum.xy + area * xy};
    }
  }
}

/// The ground goes on beyond the edge, so a crack that cut through it would free a piece that is not free.
void keep_cracks_off(Problem& problem, const std::vector<AbsorbingFace>& faces) {
  std::vector<bool> is_on_edge(problem.mesh.points.size());
  for (const auto& [face, boundary] : faces) {
    for (int end = 0; end < 2; ++end) is_on_edge[problem.mesh.triangles[face.element][node_on(face, end).node]] = true;
  }
  for (FacetId facet = 0; facet < problem.facets.count(); ++facet) {
    const auto [start, end] = facet_corners(problem.mesh, problem.facets.list[facet]);
    if (problem.facet_to_law[facet] >= 0 && (is_on_edge[start] || is_on_edge[end]))
      problem.facet_to_law[facet] = kUnbreakable;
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
    const auto is_loaded = [&, side = face](int point) {
      return nodes.contains({side.element, node_on(side, point).node});
    };
    if (is_loaded(0) && is_loaded(1) && (draft.problem.order == 1 || is_loaded(2))) loaded.insert(face);
  }
  return loaded;
}

/// The ground beyond bears the initial stress, unless the case says what it bears.
void add_ground_loads(Draft& draft, const std::vector<AbsorbingFace>& faces) {
  const Problem& problem = draft.problem;
  const std::set<Face> loaded = loaded_at_first(draft, faces);
  for (const auto& [face, boundary] : faces) {
    if (loaded.contains(face)) continue;
    const Vec2 normal = side_sample(problem.mesh, face.element, face.side).normal;
    const auto traction = [&, at = face](int turns) {
      return in_plane(problem.initial_stress[at.element].at[(at.side + turns) % 3]) * normal;
    };
    // The stress is linear over the element, and the middles of its other sides span half of this one.
    const Vec2 half_rise = traction(1) - traction(2);
    for (int point = 0; point < points_per_facet(problem.order); ++point) {
      const Vec2 here = traction(0) + (point == 2 ? 0.0 : point == 1 ? 1.0 : -1.0) * half_rise;
      draft.model.static_conditions.ground_loads.push_back(
          {node_on(face, point), boundary, area_at(problem, face, point) * here});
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
  if (!draft.problem.initial_stress.empty()) add_ground_loads(draft, faces);
}

}  // namespace cleave
