#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "meshes/mesh_report.hpp"
#include "outputs/readable.hpp"
#include "src/cli/console.hpp"
#include "src/cli/request.hpp"

namespace cleave::cli {
namespace {

nlohmann::ordered_json groups_by_name(const std::vector<GroupReport>& groups) {
  auto by_name = nlohmann::ordered_json::object();
  for (const GroupReport& group : groups)
    by_name[group.name] = {{"dimension", group.dimension}, {"count", group.count}};
  return by_name;
}

/// `sizes`, and then the keys that meshes of every kind have.
nlohmann::ordered_json with_parts(nlohmann::ordered_json sizes, const PartsReport& report) {
  auto unnamed = nlohmann::ordered_json::array();
  for (const GroupReport& group : report.unnamed_groups)
    unnamed.push_back({{"number", group.number}, {"dimension", group.dimension}, {"count", group.count}});
  // One name may serve three dimensions or four, which the two objects by name cannot hold.
  auto named = nlohmann::ordered_json::array();
  for (const auto* groups : {&report.groups, &report.groups_sharing_a_name})
    for (const GroupReport& group : *groups)
      named.push_back({{"name", group.name}, {"dimension", group.dimension}, {"count", group.count}});
  auto arrays = nlohmann::ordered_json::object();
  for (const CellArrayReport& array : report.cell_arrays)
    arrays[array.name] = {{"lowest", array.lowest}, {"highest", array.highest}, {"distinct", array.distinct_values}};
  sizes["groups"] = groups_by_name(report.groups);
  sizes["groups_sharing_a_name"] = groups_by_name(report.groups_sharing_a_name);
  sizes["named_groups"] = named;
  sizes["unnamed_groups"] = unnamed;
  sizes["cell_arrays"] = arrays;
  sizes["notes"] = report.notes;
  return sizes;
}

/// What a mesh of one kind has to say of itself.
struct Description {
  nlohmann::ordered_json sizes;
  std::string text;
  PartsReport parts;
  std::array<const char*, 4> members;  // of its groups, by dimension
  const char* element;
};

std::string describe_group(const GroupReport& group, const Description& mesh) {
  std::string text = group.name.empty() ? "" : fmt::format("\"{}\"", group.name);
  if (group.number != kNone) text += fmt::format("{}number {}", text.empty() ? "" : ", ", group.number);
  text += ": " + readable_count(group.count, mesh.members.at(group.dimension));
  if (group.stray_members > 0)
    text += fmt::format(", {} of them on no {}", readable_count(group.stray_members), mesh.element);
  return text;
}

std::string mesh_as_text(const std::filesystem::path& file, const Description& mesh) {
  const PartsReport& report = mesh.parts;
  std::string text = file.string() + '\n' + mesh.text;
  const char* label = "groups";
  for (const auto* groups : {&report.groups, &report.groups_sharing_a_name, &report.unnamed_groups})
    for (const GroupReport& group : *groups) text += labelled(std::exchange(label, ""), describe_group(group, mesh));
  if (report.groups.empty() && report.unnamed_groups.empty()) text += labelled("groups", "none");
  label = "cell arrays";
  for (const CellArrayReport& array : report.cell_arrays)
    text += labelled(std::exchange(label, ""),
                     fmt::format("\"{}\": {} from {} to {}", array.name, readable_count(array.distinct_values, "value"),
                                 array.lowest, array.highest));
  for (const std::string& note : report.notes) text += "note: " + note + '\n';
  return printable(text);
}

Description describe(const MeshFile& file) {
  const MeshReport report = describe_mesh(file);
  const auto [xmin, ymin, xmax, ymax] = report.bounds;
  std::string text =
      labelled("mesh", fmt::format("{} (T{}), {}, {}", readable_count(report.triangles, "triangle"),
                                   nodes_per_element(report.order), readable_count(report.corner_nodes, "corner node"),
                                   readable_count(report.pieces, "piece")));
  text += labelled("facets", fmt::format("{} interior, {} on the boundary", readable_count(report.interior_facets),
                                         readable_count(report.boundary_facets)));
  text += labelled("extent", fmt::format("x from {:g} to {:g}, y from {:g} to {:g}", xmin, xmax, ymin, ymax));
  text += labelled("area", fmt::format("{:g}", report.area));
  return {{{"triangles", report.triangles},
           {"order", report.order},
           {"corner_nodes", report.corner_nodes},
           {"interior_facets", report.interior_facets},
           {"boundary_facets", report.boundary_facets},
           {"pieces", report.pieces},
           {"area", report.area},
           {"bounds", report.bounds}},
          text,
          static_cast<const PartsReport&>(report),
          {"node", "edge", "triangle", ""},
          "triangle"};
}

void add_extent(const SpatialMesh& mesh, Description& description) {
  const auto [low, high] = box_around(mesh.points);
  description.sizes["bounds"] = {low.x, low.y, low.z, high.x, high.y, high.z};
  description.text += labelled("extent", fmt::format("x from {:g} to {:g}, y from {:g} to {:g}, z from {:g} to {:g}",
                                                     low.x, high.x, low.y, high.y, low.z, high.z));
}

Description describe(const SolidMesh& mesh) {
  const std::int64_t prisms = std::ranges::count_if(mesh.cells, &SolidCell::is_prism);
  const std::int64_t tetrahedra = std::ssize(mesh.cells) - prisms;
  double volume = 0;
  for (const SolidCell& cell : mesh.cells) volume += volume_of(mesh.points, cell);
  Description description{
      {{"tetrahedra", tetrahedra},
       {"prisms", prisms},
       {"order", mesh.order},
       {"corner_nodes", mesh.points.size()},
       {"interior_facets", mesh.interior_faces},
       {"boundary_facets", mesh.boundary_faces},
       {"pieces", mesh.pieces},
       {"volume", volume}},
      labelled("mesh", fmt::format("{} {}, {}, {}, {}", readable_count(tetrahedra),
                                   tetrahedra == 1 ? "tetrahedron" : "tetrahedra", readable_count(prisms, "prism"),
                                   readable_count(std::ssize(mesh.points), "corner node"),
                                   readable_count(mesh.pieces, "piece"))),
      describe_parts(mesh.groups, mesh.cell_arrays, mesh.notes),
      {"node", "edge", "face", "element"},
      "element"};
  description.text +=
      labelled("facets", fmt::format("{} interior, {} on the boundary", readable_count(mesh.interior_faces),
                                     readable_count(mesh.boundary_faces)));
  add_extent(mesh, description);
  description.text += labelled("volume", fmt::format("{:g}", volume));
  return description;
}

Description describe(const StructureMesh& mesh) {
  const std::int64_t pieces = count_pieces(mesh);
  double length = 0;
  double area = 0;
  for (const auto& line : mesh.lines) length += norm(mesh.points[line[1]] - mesh.points[line[0]]);
  for (const auto& triangle : mesh.triangles) area += norm(area_vector(mesh.points, triangle));
  Description description{
      {{"lines", mesh.lines.size()},
       {"triangles", mesh.triangles.size()},
       {"order", mesh.order},
       {"nodes", mesh.points.size()},
       {"pieces", pieces},
       {"length", length},
       {"area", area}},
      labelled("mesh", fmt::format("{}, {}, {}, {}", readable_count(std::ssize(mesh.lines), "line"),
                                   readable_count(std::ssize(mesh.triangles), "triangle"),
                                   readable_count(std::ssize(mesh.points), "node"), readable_count(pieces, "piece"))),
      describe_parts(mesh.groups, {}, mesh.notes),
      {"node", "line", "triangle", ""},
      "element"};
  add_extent(mesh, description);
  if (!mesh.lines.empty()) description.text += labelled("length", fmt::format("{:g}", length));
  if (!mesh.triangles.empty()) description.text += labelled("area", fmt::format("{:g}", area));
  return description;
}

Description describe(const MeshRequest& request) {
  const ReadOptions options{.split_quads = request.split_quads};
  if (request.kind == "plane") return describe(read_mesh(request.file, options));
  if (request.kind == "solid") return describe(read_solid_mesh(request.file));
  if (request.kind == "structure") return describe(read_structure_mesh(request.file, options));
  return std::visit([](const auto& mesh) { return describe(mesh); }, read_plane_or_solid(request.file, options));
}

}  // namespace

ExitStatus execute(const MeshRequest& request) {
  const Description mesh = describe(request);
  if (request.json) {
    print_json(with_parts(mesh.sizes, mesh.parts));
  } else {
    print_answer(mesh_as_text(request.file, mesh));
  }
  return kDone;
}

}  // namespace cleave::cli
