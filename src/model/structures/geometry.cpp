#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "meshes/given_mesh.hpp"
#include "meshes/limits.hpp"
#include "src/model/structures/draft.hpp"
#include "src/model/structures/generators.hpp"
#include "topology/exec/host_memory.hpp"

namespace cleave::structures {
namespace {

/// Refuses a mesh that could not even be set up, before the attempt gets the process killed.
void check_size(double items, const Entry& cause) {
  if (!(items <= kMaxElements)) {
    cause.refuse(
        fmt::format("the mesh would have {:.4g} lines and triangles, over the limit of {}", items, kMaxElements),
        "Use a coarser mesh");
  }
  constexpr double kBytesPerItem = 200;
  const auto free = static_cast<double>(free_host_bytes());
  if (items * kBytesPerItem <= free) return;
  throw RunError(cause.remark(fmt::format("{:.0f} lines and triangles need {:.1f} GB of memory, and {:.1f} GB are free",
                                          items, items * kBytesPerItem / 1e9, free / 1e9)),
                 "Use a coarser mesh, or a machine with more memory");
}

std::vector<Entry> rows_of(const Entry& list, std::string_view example) {
  if (!list.value().is<Value::List>() || list.value().items.empty())
    list.refuse(fmt::format("{} is not a list of lists", list.shown()), fmt::format("Write it as {}", example));
  return list.items();
}

std::vector<std::array<SiteId, 3>> typed_cells(const Entry& list, std::size_t least_nodes, std::size_t nodes,
                                               std::string_view example) {
  std::vector<std::array<SiteId, 3>> cells;
  for (const Entry& row : rows_of(list, example)) {
    const auto items = row.items();
    if (!row.value().is<Value::List>() || items.size() < least_nodes || items.size() > 3) {
      row.refuse(fmt::format("{} is not a list of {} nodes", row.shown(), least_nodes == 2 ? "two or three" : "three"),
                 fmt::format("Write it as {}, counting the nodes from 1", example));
    }
    std::array<SiteId, 3> cell{kNone, kNone, kNone};
    for (std::size_t k = 0; k < items.size(); ++k)
      cell[k] = static_cast<SiteId>(items[k].integer(1, static_cast<std::int64_t>(nodes)) - 1);
    cells.push_back(cell);
  }
  return cells;
}

/// Programs differ in where they list it, so it is told by its place: the ends are the two farthest apart.
void put_middle_last(const std::vector<Vec3>& points, std::array<SiteId, 3>& line) {
  if (line[2] == kNone) return;
  const auto [a, b, c] = line;
  const auto apart = [&](const std::array<SiteId, 3>& order) { return norm(points[order[0]] - points[order[1]]); };
  line = std::ranges::max({line, std::array{a, c, b}, std::array{b, c, a}}, {}, apart);
}

StructureMesh typed_mesh(const Entry& table) {
  StructureMesh mesh;
  for (const Entry& row : rows_of(*table.find("nodes"), "[[0, 0, 0], [4, 0, 0]]"))
    mesh.points.push_back(read_vector(row, "[x, y, z]"));
  if (const auto triangles = table.find("triangles"))
    mesh.triangles = typed_cells(*triangles, 3, mesh.points.size(), "[[1, 2, 3], [1, 3, 4]]");
  if (table.has("lines") || mesh.triangles.empty())
    mesh.lines = typed_cells(table.require("lines", "[[1, 2]]"), 2, mesh.points.size(), "[[1, 2], [2, 3]]");
  for (auto& line : mesh.lines) put_middle_last(mesh.points, line);
  return mesh;
}

std::array<int, 2> read_cells(const Entry& table, int least_first) {
  const Entry cells = table.require("cells", "[24, 12]");
  const auto [first, second] = cells.pair("[24, 12]");
  const std::array counts{static_cast<int>(first.integer(least_first, kMaxElements)),
                          static_cast<int>(second.integer(1, kMaxElements))};
  check_size(4.0 * (counts[0] + 1) * (counts[1] + 1), cells);
  return counts;
}

StructureMesh generated_frame(const Entry& table) {
  const Entry bays = table.require("bays", "3, or [3, 2] for a space frame");
  const Entry size = table.require("bay_size", "6");
  const auto count = [](const Entry& entry) { return static_cast<int>(entry.integer(1, kMaxElements)); };
  std::array counts{0, 0};
  if (bays.value().is<Value::List>()) {
    const auto [x, y] = bays.pair("[3, 2], or as one number for a plane frame");
    counts = {count(x), count(y)};
  } else {
    counts[0] = count(bays);
  }
  const bool has_two_sizes = counts[1] > 0 && size.value().is<Value::List>();
  const Vec2 sizes = has_two_sizes ? size.vector(kAnyLength) : size.number(kAnyLength) * Vec2{1, 1};
  const int storeys = count(table.require("storeys", "4"));
  check_size(3.0 * (counts[0] + 1) * (counts[1] + 1) * (storeys + 1), bays);
  return frame_mesh(counts, sizes, storeys, table.require("storey_height", "3.5").number(kAnyLength));
}

StructureMesh generated_mesh(const Entry& table, const std::string& shape) {
  if (shape == "frame") return generated_frame(table);
  if (shape == "tube") {
    const auto [around, along] = read_cells(table, 3);
    const double radius = table.require("radius", "1").number(kAnyLength);
    return tube_mesh(radius, table.require("length", "1").number(kAnyLength), around, along);
  }
  const auto [cells_x, cells_y] = read_cells(table, 1);
  StructureMesh mesh = net_mesh(table.require("size", "[20, 10]").vector(kAnyLength), cells_x, cells_y);
  const Expression height(table.get_or("height", 0.0), Variables::kPosition);
  for (Vec3& point : mesh.points) point.z = height.at(sample_at(point));
  return mesh;
}

StructureMesh mesh_from_file(Draft& draft, const Entry& table, std::string_view source) {
  const auto path = draft.files.locate(*table.find(source));
  const ReadOptions options{.split_quads = table.get_or("split_quads", false).flag()};
  if (source == "file") return read_structure_mesh(path, options);
  const auto size = table.find("element_size");
  return mesh_structure_geometry(path, size ? std::optional(size->number(kAnyLength)) : std::nullopt, options);
}

void number_from_one(std::vector<std::int64_t>& tags, std::size_t count) {
  if (tags.size() == count) return;
  tags.resize(count);
  std::iota(tags.begin(), tags.end(), 1);
}

}  // namespace

void read_geometry(Draft& draft) {
  if (!draft.root.has("mesh") && !draft.given_mesh)
    draft.root.refuse("the case has no [mesh]", "Add one; `cleave example plane_frame` prints a case to start from");
  const Entry table = draft.root.get_or("mesh", Value::Table{});
  const std::string_view source = table.one_of({"file", "geometry", "generate", "nodes"});
  StructureMesh& mesh = draft.mesh;
  std::string subject = "a mesh from a file";
  if (draft.given_mesh) {
    if (!source.empty())
      table.find(source)->refuse("the mesh is given in memory, so this would be a second one", "Remove this key");
    subject = "a mesh in memory";
    draft.source = Draft::Source::kFile;
    mesh = check_given_structure(*draft.given_mesh, {.split_quads = table.get_or("split_quads", false).flag()});
  } else if (source.empty()) {
    table.refuse("it does not say where the structure comes from",
                 R"(Add nodes and lines, file = "roof.msh", geometry = "roof.geo" or generate = "net")");
  } else if (source == "nodes") {
    subject = "a typed structure";
    mesh = typed_mesh(table);
  } else if (source == "generate") {
    const std::string shape = table.find(source)->choice({"net", "tube", "frame"});
    subject = "a generated " + shape;
    draft.source = Draft::Source::kGenerated;
    mesh = generated_mesh(table, shape);
  } else {
    draft.source = Draft::Source::kFile;
    mesh = mesh_from_file(draft, table, source);
  }
  draft.model.notes = mesh.notes;
  number_from_one(mesh.node_tags, mesh.points.size());

  const Entry scale = table.get_or("scale", 1.0);
  const double factor = scale.number({1e-20, 1e20, "Use a positive factor, such as 1e-3 for millimeters to meters"});
  for (Vec3& point : mesh.points) {
    point = factor * point;
    if (norm(point) > kMaxCoordinate) table.refuse("a coordinate is larger than 1e50", "Use other units");
  }
  const Entry refinements = table.get_or("refine", std::int64_t{0});
  const auto times = static_cast<int>(refinements.integer(0, 26));
  if (times > 0)
    check_size(std::ldexp(mesh.lines.size(), times) + std::ldexp(mesh.triangles.size(), 2 * times), refinements);
  for (int k = 0; k < times; ++k) refine(mesh);
  number_from_one(mesh.line_tags, mesh.lines.size());
  number_from_one(mesh.triangle_tags, mesh.triangles.size());
  if (const auto order = table.find("order")) draft.order = static_cast<int>(order->integer(1, 2));
  if (const auto pattern = table.find("pattern")) static_cast<void>(pattern->choice({"gmsh"}));  // nothing cracks
  table.refuse_unread(subject);

  draft.grouped.groups = std::move(mesh.groups);
  draft.groups.emplace(draft.grouped, draft.no_facets);
  const auto [low, high] = box_around(mesh.points);
  draft.structure.size = norm(high - low);
}

}  // namespace cleave::structures
