#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numbers>
#include <utility>

#include "meshes/formats.hpp"
#include "meshes/generators.hpp"
#include "meshes/given_mesh.hpp"
#include "meshes/irregular/rectangle.hpp"
#include "meshes/limits.hpp"
#include "meshes/mesh_file.hpp"
#include "meshes/reshape.hpp"
#include "src/input/text.hpp"
#include "src/model/draft.hpp"
#include "src/model/plane/embedded_lines.hpp"
#include "src/model/solid/solid_mesh.hpp"

namespace cleave {
namespace {

constexpr double kModelBytesPerElement = 150;

void check_size(double triangles, const Entry& cause, double bytes_each = kModelBytesPerElement) {
  check_mesh_size(triangles, 2, cause, bytes_each);
}

std::array<int, 2> read_cells(const Entry& table, int least_first, const char* example) {
  const Entry cells = table.require("cells", example);
  const auto [first, second] = cells.pair(example);
  const std::array counts{static_cast<int>(first.integer(least_first, kMaxElements)),
                          static_cast<int>(second.integer(1, kMaxElements))};
  check_size(4.0 * counts[0] * counts[1], cells);
  return counts;
}

double read_element_size(const Entry& table, double inner, double outer) {
  const Entry entry = table.require("element_size", fmt::format("{:g}", (outer - inner) / 10));
  const double size = entry.number(kAnyLength);
  const double equilateral_area = std::numbers::sqrt3 / 4 * size * size;
  check_size(std::numbers::pi * (outer - inner) * (outer + inner) / equilateral_area, entry);
  return size;
}

Mesh irregular_rectangle(const Draft& draft, const Entry& table, Vec2 size) {
  const Entry entry = *table.find("element_size");
  const double element_size = entry.number(kAnyLength);
  const std::vector<Segment> lines = read_embedded_lines(draft, table, size, element_size);
  // Triangulating takes twice the memory that the model keeps.
  check_size(irregular_rectangle_triangles(size, element_size, lines), entry, 2 * kModelBytesPerElement);
  return generate(table, irregular_rectangle_mesh, size, element_size, read_mesh_seed(table), lines);
}

Mesh generated_mesh(const Draft& draft, const Entry& table, const std::string& shape) {
  if (shape == "rectangle") {
    const Vec2 size = table.require("size", "[0.016, 0.004]").vector(kAnyLength);
    if (table.one_of({"cells", "element_size"}) == "element_size") return irregular_rectangle(draft, table, size);
    const auto [nx, ny] = read_cells(table, 1, "[192, 48]");
    return generate(table, rectangle_mesh, size, nx, ny);
  }
  if (shape == "disc") {
    const double radius = table.require("radius", "0.025").number(kAnyLength);
    return generate(table, disc_mesh, radius, read_element_size(table, 0, radius));
  }
  const Entry radii = table.require("radii", "[0.08, 0.15]");
  const auto [inner, outer] = radii.vector(kAnyLength);
  if (inner >= outer) radii.refuse("the inner radius is not below the outer", "Write them as [inner, outer]");
  if (table.one_of({"cells", "element_size"}) == "element_size") {
    return generate(table, unstructured_ring_mesh, inner, outer, read_element_size(table, inner, outer));
  }
  const auto [around, across] = read_cells(table, 3, "[120, 20]");
  return generate(table, ring_mesh, inner, outer, around, across);
}

/// Of the mesh and not of the file's bytes, which would miss the files that it includes.
std::string fingerprint(const Mesh& mesh) {
  Fingerprint hash;
  const auto add_all = [&](const auto& numbers) {
    hash.add(numbers.size());
    for (const auto number : numbers) hash.add(static_cast<std::uint64_t>(number));
  };
  for (const Vec2 point : mesh.points) {
    hash.add(std::bit_cast<std::uint64_t>(point.x));
    hash.add(std::bit_cast<std::uint64_t>(point.y));
  }
  for (const auto& triangle : mesh.triangles) add_all(triangle);
  for (const Edge& seam : mesh.seams) add_all(seam);
  for (const Group& group : mesh.groups) {
    hash.add(group.name);
    add_all(std::array{group.number, group.dimension});
    add_all(group.points);
    add_all(group.elements);
    for (const Edge& edge : group.edges) add_all(edge);
  }
  for (const CellArray& array : mesh.cell_arrays) {
    hash.add(array.name);
    add_all(array.values);
  }
  return hash.text();
}

/// A node set along an edge of a linear mesh stands for that edge. Left as it is, it would miss the nodes that
/// T6 elements or refinement put between its members, and a clamped edge would be held at every other node only.
void extend_node_sets_along_boundary(Mesh& mesh, const Facets& facets) {
  if (std::ranges::none_of(mesh.groups, [](const Group& group) { return group.points.size() > 1; })) return;
  std::vector<Edge> boundary;
  for (const Facet& facet : facets.list) {
    if (!facet.interior()) boundary.push_back(facet_corners(mesh, facet));
  }
  std::vector<bool> is_member(mesh.points.size());
  for (Group& group : mesh.groups) {
    if (group.points.size() < 2 || !group.edges.empty()) continue;
    for (const SiteId point : group.points) is_member[point] = true;
    for (const Edge& edge : boundary) {
      if (is_member[edge[0]] && is_member[edge[1]]) group.edges.push_back(edge);
    }
    for (const SiteId point : group.points) is_member[point] = false;
  }
}

/// What the case asks for, or else what suits it.
MeshPattern read_pattern(const Draft& draft, const Entry& table) {
  const auto pattern = table.find("pattern");
  if (!pattern) {
    const bool can_crack = draft.model.stages.time && draft.root.has("cohesive");
    return can_crack ? MeshPattern::kIrregularUnlessScripted : MeshPattern::kGmsh;
  }
  if (pattern->choice({"irregular", "gmsh"}) == "gmsh") return MeshPattern::kGmsh;
  if (table.has("geometry") || (table.has("generate") && table.has("element_size"))) return MeshPattern::kIrregular;
  if (table.has("generate")) pattern->refuse("cells make a lattice", "Give element_size in place of cells");
  pattern->refuse("a mesh that is already made keeps its pattern",
                  "Give its geometry instead, or make it again with Mesh.Algorithm = 5 in Gmsh and remove this key");
}

Mesh adopt_plane(Draft& draft, MeshFile file, bool has_node_sets) {
  for (std::string& note : file.notes) draft.model.advice.notes.push_back(std::move(note));
  draft.arrays_of_reals = std::move(file.arrays_of_reals);
  if (file.order == 1 && has_node_sets) extend_node_sets_along_boundary(file.mesh, file.facets);
  draft.problem.facets = std::move(file.facets);
  return std::move(file.mesh);
}

/// Empty if the file holds a solid.
Mesh mesh_from_file(Draft& draft, const Entry& table, std::string_view source) {
  const Entry entry = *table.find(source);
  const auto path = draft.files.locate(entry);
  const ReadOptions options{.split_quads = table.get_or("split_quads", false).flag(),
                            .pattern = read_pattern(draft, table)};
  std::optional<double> element_size;
  if (source == "geometry" && table.has("element_size")) element_size = table.find("element_size")->number(kAnyLength);

  PlaneOrSolid read =
      source == "file" ? read_plane_or_solid(path, options) : mesh_plane_or_solid(path, element_size, options);
  const MeshPattern pattern = std::visit([](const auto& mesh) { return mesh.pattern; }, read);
  if (source == "geometry")
    static_cast<void>(table.get_or("pattern", std::string(pattern == MeshPattern::kGmsh ? "gmsh" : "irregular")));
  if (auto* solid = std::get_if<SolidMesh>(&read)) {
    draft.spans_node_sets = solid->order == 1 && has_node_sets(format_of(path));
    adopt_solid(draft, std::move(*solid), entry, "a solid");
    return {};
  }
  auto& file = std::get<MeshFile>(read);
  entry.value().fingerprint = fingerprint(file.mesh);
  return adopt_plane(draft, std::move(file), has_node_sets(format_of(path)));
}

/// Likewise.
Mesh mesh_from_memory(Draft& draft, const Entry& table) {
  PlaneOrSolid checked = check_given_mesh(*std::exchange(draft.given_mesh, std::nullopt), MeshKind::kSolid,
                                          {.split_quads = table.get_or("split_quads", false).flag()});
  if (auto* solid = std::get_if<SolidMesh>(&checked)) {
    draft.spans_node_sets = solid->order == 1;
    adopt_solid(draft, std::move(*solid), table, "a solid");
    return {};
  }
  auto& file = std::get<MeshFile>(checked);
  draft.model.settings["mesh"] = fingerprint(file.mesh);
  return adopt_plane(draft, std::move(file), true);
}

void scale_mesh(Mesh& mesh, const Entry& scale) {
  const double factor = read_scale(scale);
  for (Vec2& point : mesh.points) {
    point = factor * point;
    if (norm(point) > kMaxCoordinate) scale.refuse("it makes a coordinate larger than 1e50", "Use a smaller factor");
  }
}

/// The key that says where the mesh comes from, or nothing if it is given in memory.
std::string_view source_of(const Draft& draft, const Entry& table) {
  const std::string_view source = table.one_of({"file", "geometry", "generate"});
  if (draft.given_mesh && !source.empty())
    table.find(source)->refuse("the mesh is given in memory, so this would be a second one", "Remove this key");
  if (source.empty() && !draft.given_mesh) {
    table.refuse("it does not say where the mesh comes from",
                 R"(Add file = "part.msh", geometry = "part.geo" or generate = "rectangle")");
  }
  return source;
}

}  // namespace

double read_scale(const Entry& scale) {
  return scale.number({1e-20, 1e20, "Use a positive factor, such as 1e-3 to turn millimeters into meters"});
}

std::uint64_t read_mesh_seed(const Entry& table) { return table.get_or("seed", std::int64_t{1}).integer(0, INT64_MAX); }

void read_mesh_table(Draft& draft) {
  if (!draft.root.has("mesh") && !draft.given_mesh) {
    draft.root.refuse("the case has no [mesh]", "Add one; `cleave example notched_bar` prints a case to start from");
  }
  const Entry table = draft.root.get_or("mesh", Value::Table{});
  const std::string_view source = source_of(draft, table);
  Problem& problem = draft.problem;
  std::string subject = source == "file" ? "a mesh file" : "a geometry file";
  if (source == "generate") {
    const std::string shape = table.find(source)->choice({"rectangle", "ring", "disc", "box", "cylinder", "sphere"});
    if (shape == "box" || shape == "cylinder" || shape == "sphere") {
      static_cast<void>(read_pattern(draft, table));
      adopt_solid(draft, generated_solid(table, shape), table, "a generated " + shape);
      return;
    }
    problem.mesh = generated_mesh(draft, table, shape);
    subject = "a generated " + shape + (table.has("embed") && table.has("cells") ? " of cells" : "");
    if (const auto split = table.find("split_quads"); split && split->flag()) {
      split->refuse("this key has no effect on " + subject, "Remove it");
    }
  } else {
    if (source.empty()) subject = "a mesh in memory";
    Mesh mesh = source.empty() ? mesh_from_memory(draft, table) : mesh_from_file(draft, table, source);
    if (draft.dimension() == 3) return;
    problem.mesh = std::move(mesh);
  }

  problem.order = static_cast<int>(table.get_or("order", std::int64_t{2}).integer(1, 2));
  scale_mesh(problem.mesh, table.get_or("scale", 1.0));
  const Entry refinements = table.get_or("refine", std::int64_t{0});
  const auto times = refinements.integer(0, 13);
  if (times > 0) check_size(std::ldexp(problem.mesh.element_count(), 2 * static_cast<int>(times)), refinements);
  for (int k = 0; k < times; ++k) problem.mesh = refine(problem.mesh);

  static_cast<void>(read_pattern(draft, table));  // a mesh that Gmsh does not make must have that pattern already
  for (const char* later : {"jitter", "seed"}) static_cast<void>(table.find(later));
  table.refuse_unread(subject);
  if (source == "generate" || times > 0)  // a mesh that was read has brought its own
    problem.facets = find_facets(problem.mesh, (source.empty() ? table : *table.find(source)).value().where);
  draft.groups.emplace(problem.mesh, problem.facets);
}

}  // namespace cleave
