#include "src/model/solid/solid_mesh.hpp"

#include <fmt/core.h>
#include <bit>
#include <numbers>

#include "meshes/limits.hpp"
#include "meshes/solid/generators.hpp"
#include "src/input/text.hpp"

namespace cleave {
namespace {

constexpr double kModelBytesPerTetrahedron = 250;

std::string solid_fingerprint(const SolidMesh& mesh) {
  Fingerprint hash;
  const auto add_all = [&](const auto& numbers) {
    hash.add(numbers.size());
    for (const auto number : numbers) hash.add(static_cast<std::uint64_t>(number));
  };
  for (const Vec3& point : mesh.points) add_all(std::bit_cast<std::array<std::uint64_t, 3>>(point));
  for (const SolidCell& cell : mesh.cells) add_all(cell.corner);
  for (const Group& group : mesh.groups) {
    hash.add(group.name);
    add_all(group.points);
    add_all(group.elements);
  }
  for (const CellArray& array : mesh.cell_arrays) add_all(array.values);
  return hash.text();
}

double read_tetrahedron_size(const Entry& table, double volume, double width) {
  const Entry entry = table.require("element_size", fmt::format("{:g}", width / 10));
  const double size = entry.number(kAnyLength);
  check_mesh_size(tetrahedra_in(volume, size), 3, entry,
                  4 * kModelBytesPerTetrahedron);  // Gmsh takes more than is kept
  return size;
}

std::vector<Entry> three_of(const Entry& table, const char* key, const char* example) {
  return three_items(table.require(key, example), fmt::format("Write it as {}", example));
}

SolidMesh generated_box(const Entry& table) {
  const std::vector<Entry> sides = three_of(table, "size", "[0.016, 0.004, 0.002]");
  const Vec3 size{sides[0].number(kAnyLength), sides[1].number(kAnyLength), sides[2].number(kAnyLength)};
  if (table.one_of({"cells", "element_size"}) == "element_size") {
    const double element_size =
        read_tetrahedron_size(table, size.x * size.y * size.z, std::min({size.x, size.y, size.z}));
    return generate(table, irregular_box_mesh, size, element_size, read_mesh_seed(table));
  }
  std::array<int, 3> cells{};
  std::ranges::transform(three_of(table, "cells", "[64, 16, 8]"), cells.begin(),
                         [](const Entry& count) { return static_cast<int>(count.integer(1, solids::kMaxTetrahedra)); });
  check_mesh_size(6.0 * cells[0] * cells[1] * cells[2], 3, *table.find("cells"), kModelBytesPerTetrahedron);
  return generate(table, box_mesh, size, cells);
}

void require_tetrahedra(const SolidMesh& mesh, const Entry& source) {
  if (const auto prisms = std::ranges::count_if(mesh.cells, &SolidCell::is_prism); prisms > 0) {
    source.refuse(fmt::format("the mesh has {}, which serve for [heat] alone", count_of(prisms, "prism")),
                  "Mesh it with tetrahedra only: in Gmsh, take Recombine out of each Extrude");
  }
  check_mesh_size(static_cast<double>(mesh.cells.size()), 3, source, 0);
  std::vector<int> valence(mesh.points.size());
  for (const SolidCell& cell : mesh.cells) {
    for (const SiteId corner : cell.corners()) {
      if (++valence[corner] <= solids::kMaxValence) continue;
      const auto [x, y, z] = mesh.points[corner];
      source.refuse(fmt::format("over {} tetrahedra meet at ({:g}, {:g}, {:g})", solids::kMaxValence, x, y, z),
                    "Mesh that place again");
    }
  }
}

/// Also gives each group of faces its facets.
void connect_tetrahedra(Draft& draft, const SolidMesh& mesh) {
  Problem& problem = draft.problem;
  problem.solid.points = mesh.points;
  problem.solid.tetrahedra.reserve(mesh.cells.size());
  for (const SolidCell& cell : mesh.cells)
    problem.solid.tetrahedra.push_back({cell.corner[0], cell.corner[1], cell.corner[2], cell.corner[3]});
  problem.facets.list = solids::connect(problem.solid, problem.order);

  for (const Group& group : problem.mesh.groups) {
    if (group.dimension != 2) continue;
    std::vector<FacetId> facets;
    for (const std::int32_t id : group.elements) {
      const SolidFace& face = mesh.faces[id];
      const auto& corners = problem.solid.tetrahedra[face.cell];
      const auto* const apex =
          std::ranges::find_if(corners, [&](SiteId corner) { return std::ranges::count(face.corner, corner) == 0; });
      facets.push_back(problem.solid.element_to_facets[face.cell][apex - corners.begin()]);
    }
    draft.groups->set_facets(group, std::move(facets));
  }
}

}  // namespace

SolidMesh generated_solid(const Entry& table, const std::string& shape) {
  if (shape == "box") return generated_box(table);
  const double radius = table.require("radius", "0.005").number(kAnyLength);
  const double disc = std::numbers::pi * radius * radius;
  if (shape == "sphere")
    return generate(table, sphere_mesh, radius, read_tetrahedron_size(table, 4.0 / 3 * disc * radius, 2 * radius),
                    read_mesh_seed(table));
  const double height = table.require("height", "0.025").number(kAnyLength);
  return generate(table, cylinder_mesh, radius, height, read_tetrahedron_size(table, disc * height, 2 * radius),
                  read_mesh_seed(table));
}

void adopt_solid(Draft& draft, SolidMesh mesh, const Entry& source, std::string_view subject) {
  const Entry table = *draft.root.find("mesh");
  const bool has_mechanics = draft.model.stages.mechanics();
  if (!table.has("generate")) source.value().fingerprint = solid_fingerprint(mesh);
  if (&source.value() == &table.value() && !table.has("generate"))
    draft.model.settings["mesh"] = source.value().fingerprint;
  const Entry order = table.get_or("order", std::int64_t{has_mechanics ? 2 : 1});
  draft.problem.order = static_cast<int>(order.integer(1, 2));
  if (draft.problem.order == 2 && !has_mechanics)
    order.refuse("for heat, a solid's tetrahedra and prisms are linear", "Use order = 1, or remove the key");
  const Entry scale = table.get_or("scale", 1.0);
  const double factor = read_scale(scale);
  for (Vec3& point : mesh.points) {
    point = factor * point;
    if (norm(point) > kMaxCoordinate) scale.refuse("it makes a coordinate larger than 1e50", "Use a smaller factor");
  }
  if (const auto refine = table.find("refine"); refine && refine->integer(0, 13) > 0)
    refine->refuse("a solid cannot be refined", "Mesh it with smaller elements");
  if (has_mechanics) {
    for (const char* later : {"jitter", "seed"}) static_cast<void>(table.find(later));
    require_tetrahedra(mesh, source);
  } else if (const auto notch = draft.root.find("notch")) {
    notch->refuse("for heat alone, a solid cannot be notched", "Leave the gap in its mesh");
  }
  table.refuse_unread(subject);

  for (std::string& note : mesh.notes) draft.model.advice.notes.push_back(std::move(note));
  draft.model.advice.nodes = std::ssize(mesh.points);
  draft.model.advice.pieces = mesh.pieces;
  Mesh& parts = draft.problem.mesh;  // which has no points and no triangles
  parts.groups = std::move(mesh.groups);
  parts.cell_arrays = std::move(mesh.cell_arrays);
  draft.groups.emplace(parts, draft.problem.facets, 3);
  if (has_mechanics) connect_tetrahedra(draft, mesh);
  if (draft.model.stages.heat) draft.solid = std::make_unique<SolidMesh>(std::move(mesh));
}

}  // namespace cleave
