#include <span>

#include "kernels/heat/cell_shapes.hpp"
#include "src/model/heat/parts.hpp"
#include "src/model/selection/boundary_selection.hpp"

namespace cleave {

void place_heat_on_plane(const Draft& draft, heat::Problem& heat) {
  const Problem& problem = draft.problem;
  const int nodes = nodes_per_element(problem.order);
  heat.thickness = problem.thickness;
  heat.points.resize(count_sites(problem));
  heat::Cells& cells = heat.cells.emplace_back(heat::Cells{
      .type = problem.order == 1 ? heat::CellType::kT3 : heat::CellType::kT6, .material = problem.element_to_material});
  cells.nodes.reserve(problem.mesh.triangles.size() * nodes);
  for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
    for (int node = 0; node < nodes; ++node) {
      const Vec2 position = problem.mesh.node_position(element, node);
      heat.points[cells.nodes.emplace_back(site_of(problem, {element, node}))] = {position.x, position.y, 0};
    }
  }
  // Those of the gauges, which come last, read no temperature.
  for (const Probe& probe : std::span(problem.probes).first(draft.model.probe_names.size())) {
    const auto [first, second, third] = probe.barycentric;
    const heat::PerNode<6> quadratic = heat::T6Shape::values_at({{first, second, third}});
    auto& weights = heat.probes.emplace_back();
    for (int node = 0; node < nodes; ++node) {
      weights.push_back({cells.nodes_of(probe.element)[node], nodes == 3 ? probe.barycentric[node] : quadratic[node]});
    }
  }
}

HeatPart select_as_mechanics(Draft& draft, const Entry& table) {
  const Problem& problem = draft.problem;
  const BoundaryPart selected = select_boundary(draft, table);
  HeatPart part;
  // In a solid, heat has only the corners.
  for (const auto& site : selected.sites) {
    for (const ElementNode at : site) {
      if (!problem.is_solid() || at.node < corners_per_element(problem)) part.sites.push_back(site_of(problem, at));
    }
  }
  for (const Face face : selected.faces) {
    heat::Face& side = part.faces.emplace_back(heat::Face{.count = problem.is_solid() ? 3 : points_per_facet(problem)});
    for (int k = 0; k < side.count; ++k)
      side.nodes[k] = site_of(problem, {face.element, side_node(problem, face.side, k)});
  }
  if (selected.buried_facet != kNone) part.buried = facet_shape(problem, selected.buried_facet).middle;
  return part;
}

}  // namespace cleave
