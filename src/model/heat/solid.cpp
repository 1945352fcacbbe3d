#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "kernels/heat/cell_shapes.hpp"
#include "meshes/limits.hpp"
#include "src/model/heat/parts.hpp"
#include "topology/core/distinct.hpp"

namespace cleave {
namespace {

/// How far outside its cell a probe may lie, in cell heights: a point on a curved surface misses the flat faces.
constexpr double kProbeReach = 0.25;

[[noreturn]] void refuse_empty(const Draft& draft, const Entry& table, std::string_view items) {
  const auto [low, high] = box_around(draft.solid->points);
  table.find("where")
      .value_or(table.find("on").value_or(table))
      .refuse(
          fmt::format("the selection is empty: it matches no {}", items),
          fmt::format("The mesh spans {} to {}. {}", draft.place(low), draft.place(high), draft.groups->inventory()));
}

SiteId nearest_site(const SolidMesh& mesh, Vec3 target) {
  const auto distance = [&](Vec3 point) { return dot(point - target, point - target); };
  return static_cast<SiteId>(std::ranges::min_element(mesh.points, {}, distance) - mesh.points.begin());
}

struct Located {
  std::vector<heat::SiteWeight> weights;
  double least = -kProbeReach;  // of its coordinates in the cell; negative if it lies outside
};

void try_cell(const SolidMesh& mesh, const SolidCell& cell, Vec3 target, Located& best) {
  heat::PerNode<6, Vec3> corner{};
  for (int k = 0; const SiteId site : cell.corners()) corner[k++] = mesh.points[site] - target;
  // Newton's method for the two triangular coordinates and the upright one. On a tetrahedron one step is exact.
  Vec3 at = cell.is_prism() ? Vec3{1.0 / 3, 1.0 / 3, 0.5} : Vec3{};
  Vec3 step{};
  for (int round = 0; round < (cell.is_prism() ? 12 : 1); ++round) {
    const heat::PerNode<3> l{{1 - at.x - at.y, at.x, at.y}};
    const heat::PerNode<6> value = heat::PrismShape::values_at(l, at.z);
    Vec3 miss{};
    for (int k = 0; k < 6; ++k) miss = mul_add(value[k], corner[k], miss);
    const heat::DualBasis dual =
        cell.is_prism()
            ? heat::PrismShape(corner).dual_at(l, at.z)
            : heat::TetrahedronShape(heat::PerNode<4, Vec3>{{corner[0], corner[1], corner[2], corner[3]}}).dual;
    step = {dot(dual.first, miss), dot(dual.second, miss), dot(dual.third, miss)};
    at -= step;
  }
  if (cell.is_prism() && !(norm(step) < 1e-6)) return;
  heat::PerNode<3> l{{1 - at.x - at.y - (cell.is_prism() ? 0 : at.z), at.x, at.y}};
  const double least = std::min({l[0], l[1], l[2], at.z, 1 - at.z});
  if (!(least > best.least)) return;
  for (double& weight : l.of) weight = positive_part(weight);
  const double up = std::clamp(at.z, 0.0, 1.0);
  const heat::PerNode<6> value =
      cell.is_prism() ? heat::PrismShape::values_at(l, up) : heat::PerNode<6>{{l[0], l[1], l[2], up}};
  const double sum = std::accumulate(std::begin(value.of), std::end(value.of), 0.0);
  best = {.least = least};
  for (int k = 0; const SiteId site : cell.corners()) best.weights.push_back({site, value[k++] / sum});
}

void read_solid_probes(Draft& draft, heat::Problem& heat) {
  const SolidMesh& mesh = *draft.solid;
  const auto tables = draft.root.tables("probe");
  if (tables.empty()) return;
  if (!draft.model.stages.mechanics()) draft.model.probe_names = draft.names.claim(draft.root, "probe");
  std::vector<Vec3> targets;
  targets.reserve(tables.size());
  for (const Entry& table : tables) targets.push_back(draft.vector(table.require("at", "[0.5, 0.5, 0.5]")));
  std::vector<Located> found(tables.size());
  for (const SolidCell& cell : mesh.cells) {
    const Vec3 middle = middle_of(mesh.points, cell.corners());
    double reach = 0;
    for (const SiteId site : cell.corners()) reach = larger(reach, 2 * norm(mesh.points[site] - middle));
    for (std::size_t k = 0; k < targets.size(); ++k) {
      if (dot(targets[k] - middle, targets[k] - middle) <= reach * reach) try_cell(mesh, cell, targets[k], found[k]);
    }
  }
  for (std::size_t k = 0; k < tables.size(); ++k) {
    const Entry at = *tables[k].find("at");
    if (found[k].weights.empty()) {
      at.refuse(fmt::format("{} is outside the body", draft.place(targets[k])),
                "Move it inside; the nearest node is at " + draft.place(mesh.points[nearest_site(mesh, targets[k])]));
    }
    if (found[k].least < -1e-6 && !draft.model.stages.mechanics())
      draft.note(at, "the point lies just outside the mesh, so the probe sits on its surface");
    heat.probes.push_back(std::move(found[k].weights));
  }
}

HeatPart nearest_solid_node(Draft& draft, const Entry& at) {
  const SolidMesh& mesh = *draft.solid;
  const Vec3 target = draft.vector(at);
  const SiteId site = nearest_site(mesh, target);
  const auto cell = std::ranges::find_if(
      mesh.cells, [&](const SolidCell& each) { return std::ranges::count(each.corner, site) > 0; });
  if (norm(mesh.points[site] - target) > 2 * norm(mesh.points[site] - middle_of(mesh.points, cell->corners()))) {
    draft.warn(at, fmt::format("the nearest node, at {}, is over an element away. Check the point's units",
                               draft.place(mesh.points[site])));
  }
  return {.sites = {site}};
}

/// A flag for each item that a boundary's `on` names. With no `on`, that is every cell.
struct Named {
  std::vector<bool> sites, faces, cells;
  bool spans_faces = false;  // it has a group of nodes, and not only lines
};

/// Sites must pass `where` too.
Named named_by(Draft& draft, const Entry& table) {
  const SolidMesh& mesh = *draft.solid;
  const auto on = table.find("on");
  Named named{std::vector<bool>(mesh.points.size()), std::vector<bool>(mesh.faces.size()),
              std::vector<bool>(mesh.cells.size(), !on)};
  if (!on) return named;
  for (const Group* group : draft.groups->match(*on, {2, 1, 0, 3})) {
    named.spans_faces |= group->dimension == 0;
    for (const SiteId site : group->points) named.sites[site] = true;
    for (const ElementId item : group->elements) (group->dimension == 2 ? named.faces : named.cells)[item] = true;
  }
  if (std::ranges::count(named.cells, true) > 0) {
    draft.note(*on, "a group of elements here means its part of the boundary, not its inner nodes");
  }
  if (const auto where = table.find("where"); where && std::ranges::count(named.sites, true) > 0) {
    const Expression test(*where, Variables::kPosition);
    for (std::size_t site = 0; site < mesh.points.size(); ++site) {
      named.sites[site] = named.sites[site] && test.at(sample_at(mesh.points[site])) != 0;
    }
  }
  return named;
}

}  // namespace

void place_heat_on_solid(Draft& draft, heat::Problem& heat) {
  const SolidMesh& mesh = *draft.solid;
  heat.points = mesh.points;
  heat.cells = {{heat::CellType::kTetrahedron}, {heat::CellType::kPrism}};
  for (std::size_t id = 0; id < mesh.cells.size(); ++id) {
    const SolidCell& cell = mesh.cells[id];
    heat::Cells& alike = heat.cells[cell.is_prism() ? 1 : 0];
    alike.nodes.insert(alike.nodes.end(), cell.corners().begin(), cell.corners().end());
    alike.material.push_back(draft.problem.element_to_material[id]);
  }
  std::erase_if(heat.cells, [](const heat::Cells& cells) { return cells.count() == 0; });
  read_solid_probes(draft, heat);
}

std::vector<ElementId> select_cells(Draft& draft, const Entry& table) {
  const SolidMesh& mesh = *draft.solid;
  const auto on = table.find("on");
  std::vector<ElementId> cells(on ? 0 : mesh.cells.size());
  std::iota(cells.begin(), cells.end(), 0);
  for (const Group* group : on ? draft.groups->match(*on, {3}) : std::vector<const Group*>{}) {
    cells.insert(cells.end(), group->elements.begin(), group->elements.end());
  }
  make_distinct(cells);
  if (const auto where = table.find("where")) {
    const Expression test(*where, Variables::kPosition);
    std::erase_if(cells, [&](ElementId cell) {
      return test.at(sample_at(middle_of(mesh.points, mesh.cells[cell].corners()))) == 0;
    });
  }
  if (cells.empty()) refuse_empty(draft, table, "element");
  return cells;
}

HeatPart select_on_solid(Draft& draft, const Entry& table) {
  for (const char* rival : {"on", "where"}) static_cast<void>(table.one_of({rival, "at"}));
  if (const auto at = table.find("at")) return nearest_solid_node(draft, *at);
  const SolidMesh& mesh = *draft.solid;
  const Named named = named_by(draft, table);
  const auto where = table.find("where");
  HeatPart part;
  for (SiteId site = 0; site < std::ssize(mesh.points); ++site) {
    if (named.sites[site]) part.sites.push_back(site);
  }
  const auto test = where ? std::optional<Expression>(std::in_place, *where, Variables::kSolidFace) : std::nullopt;
  for (std::int32_t id = 0; id < std::ssize(mesh.faces); ++id) {
    const SolidFace& face = mesh.faces[id];
    const bool is_outer = id < mesh.boundary_faces;
    const Vec3 middle = middle_of(mesh.points, face.corners());
    const Vec3 area = area_vector(mesh.points, face.corners());
    const Vec3 normal{area.x / norm(area), area.y / norm(area), area.z / norm(area)};
    const bool is_named = named.faces[id] || (is_outer && named.cells[face.cell]);
    const bool is_spanned = is_outer && named.spans_faces &&
                            std::ranges::all_of(face.corners(), [&](SiteId site) { return named.sites[site]; });
    if (!is_spanned && (!is_named || (test && test->at(sample_at(middle, normal)) == 0))) continue;
    if (!is_outer) part.buried = middle;
    part.faces.push_back({face.corner, static_cast<int>(face.corners().size())});
    part.sites.insert(part.sites.end(), face.corners().begin(), face.corners().end());
  }
  if (part.sites.empty()) refuse_empty(draft, table, "boundary face or grouped node");
  return part;
}

}  // namespace cleave
