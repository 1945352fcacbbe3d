#include "src/model/structures/generators.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "topology/core/elementary.hpp"

namespace cleave::structures {
namespace {

Group& group_named(StructureMesh& mesh, std::string_view name, int dimension) {
  const auto found = std::ranges::find(mesh.groups, name, &Group::name);
  if (found != mesh.groups.end()) return *found;
  return mesh.groups.emplace_back(Group{.name = std::string(name), .dimension = dimension});
}

/// `side` is the edge that it lies on, if any.
void add_line(StructureMesh& mesh, SiteId from, SiteId to, const char* group, const char* side = nullptr) {
  const auto line = static_cast<ElementId>(mesh.lines.size());
  mesh.lines.push_back({from, to, kNone});
  group_named(mesh, side == nullptr ? group : side, 1).elements.push_back(line);
  if (side != nullptr) group_named(mesh, "edge", 1).elements.push_back(line);
}

using Sides = std::array<const char*, 2>;

const char* side_at(const Sides& sides, int index, int last) {
  return index == 0 ? sides[0] : index == last ? sides[1] : nullptr;
}

/// The names of a grid's lines: of those that run each way, and of the first and the last of them.
struct GridNames {
  const char* rows;
  Sides outer_rows;
  const char* columns;
  Sides outer_columns;
};

/// Points are listed row by row. With as many in a row as there are cells, the rows close on themselves.
void connect_grid(StructureMesh& mesh, int cells_x, int cells_y, const GridNames& names) {
  const auto width = static_cast<int>(mesh.points.size() / (cells_y + 1));
  const auto node = [&](int i, int j) { return j * width + i % width; };
  for (int j = 0; j <= cells_y; ++j) {
    for (int i = 0; i < cells_x; ++i)
      add_line(mesh, node(i, j), node(i + 1, j), names.rows, side_at(names.outer_rows, j, cells_y));
  }
  for (int j = 0; j < cells_y; ++j) {
    for (int i = 0; i < width; ++i)
      add_line(mesh, node(i, j), node(i, j + 1), names.columns, side_at(names.outer_columns, i, cells_x));
  }
  for (int j = 0; j < cells_y; ++j) {
    for (int i = 0; i < cells_x; ++i) {
      std::array corners{node(i, j), node(i + 1, j), node(i + 1, j + 1), node(i, j + 1)};
      // Diagonals alternate, so that the mesh leans no way.
      std::ranges::rotate(corners, corners.begin() + (i + j) % 2);
      mesh.triangles.push_back({corners[0], corners[1], corners[2]});
      mesh.triangles.push_back({corners[0], corners[2], corners[3]});
    }
  }
  auto& surface = group_named(mesh, "surface", 2).elements;
  surface.resize(mesh.triangles.size());
  std::iota(surface.begin(), surface.end(), 0);
}

}  // namespace

StructureMesh net_mesh(Vec2 size, int cells_x, int cells_y) {
  StructureMesh mesh;
  for (int j = 0; j <= cells_y; ++j) {
    for (int i = 0; i <= cells_x; ++i) mesh.points.push_back({size.x * i / cells_x, size.y * j / cells_y, 0});
  }
  connect_grid(mesh, cells_x, cells_y, {"along_x", {"front", "back"}, "along_y", {"left", "right"}});
  const auto last = static_cast<SiteId>(mesh.points.size()) - 1;
  group_named(mesh, "corners", 0).points = {0, cells_x, last - cells_x, last};
  return mesh;
}

StructureMesh tube_mesh(double radius, double length, int around, int along) {
  StructureMesh mesh;
  for (int j = 0; j <= along; ++j) {
    for (int i = 0; i < around; ++i) {
      const double angle = 2 * std::numbers::pi * i / around;
      mesh.points.push_back({radius * portable::cos(angle), radius * portable::sin(angle), length * j / along});
    }
  }
  connect_grid(mesh, around, along, {"around", {"bottom", "top"}, "along", {}});
  return mesh;
}

StructureMesh frame_mesh(std::array<int, 2> bays, Vec2 bay_size, int storeys, double storey_height) {
  StructureMesh mesh;
  const bool is_plane = bays[1] == 0;
  const int row = bays[0] + 1;
  const int floor = row * (bays[1] + 1);
  for (SiteId node = 0; node < floor * (storeys + 1); ++node) {
    const int i = node % row;
    const int j = node % floor / row;
    const int storey = node / floor;
    const double height = storey * storey_height;
    mesh.points.push_back(is_plane ? Vec3{i * bay_size.x, height, 0} : Vec3{i * bay_size.x, j * bay_size.y, height});
    for (const char* side : {side_at({"base", "roof"}, storey, storeys), side_at({"left", "right"}, i, bays[0]),
                             is_plane ? nullptr : side_at({"front", "back"}, j, bays[1])}) {
      if (side != nullptr) group_named(mesh, side, 0).points.push_back(node);
    }
    if (storey == 0) continue;
    add_line(mesh, node - floor, node, "columns");
    if (i > 0) add_line(mesh, node - 1, node, "beams");
    if (j > 0) add_line(mesh, node - row, node, "beams");
  }
  return mesh;
}

void refine(StructureMesh& mesh) {
  std::int64_t last_tag = std::ranges::max(mesh.node_tags);
  std::unordered_map<std::int64_t, SiteId> middles;
  const auto middle = [&](SiteId a, SiteId b, SiteId listed = kNone) {
    const auto [at, is_new] = middles.try_emplace(std::int64_t{std::min(a, b)} << 32 | std::max(a, b),
                                                  listed == kNone ? static_cast<SiteId>(mesh.points.size()) : listed);
    if (listed != kNone) return listed;
    if (is_new) {
      mesh.points.push_back(0.5 * (mesh.points[a] + mesh.points[b]));
      mesh.node_tags.push_back(++last_tag);
    }
    return at->second;
  };
  for (const auto& [a, b, listed] : std::exchange(mesh.lines, {})) {
    const SiteId m = middle(a, b, listed);
    mesh.lines.insert(mesh.lines.end(), {{a, m, kNone}, {m, b, kNone}});
  }
  for (const auto& [a, b, c] : std::exchange(mesh.triangles, {})) {
    const SiteId ab = middle(a, b);
    const SiteId bc = middle(b, c);
    const SiteId ca = middle(c, a);
    mesh.triangles.insert(mesh.triangles.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
  }
  for (Group& group : mesh.groups) {
    const int parts = 2 * group.dimension;
    for (const ElementId parent : std::exchange(group.elements, {})) {
      for (int k = 0; k < parts; ++k) group.elements.push_back(parts * parent + k);
    }
  }
  mesh.line_tags.clear();
  mesh.triangle_tags.clear();
}

}  // namespace cleave::structures
