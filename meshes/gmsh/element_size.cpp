#include "meshes/gmsh/element_size.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "meshes/gmsh/log.hpp"
#include "meshes/gmsh/model.hpp"
#include "meshes/limits.hpp"
#include "topology/solid/tet_mesh.hpp"

namespace cleave::gmsh {
namespace {

double face_area(const Listing& listing) {
  double area = 0.0;
  for (const ListedCell& cell : listing.cells) {
    const auto nodes = listing.nodes_of(cell);
    const auto edge = [&](int k, int axis) { return listing.nodes[nodes[k]][axis] - listing.nodes[nodes[0]][axis]; };
    for (int k = 2; k < cell.kind.corners(); ++k) {
      const auto normal = [&](int i, int j) { return edge(k - 1, i) * edge(k, j) - edge(k - 1, j) * edge(k, i); };
      area += 0.5 * std::hypot(normal(0, 1), normal(1, 2), normal(2, 0));
    }
  }
  return area;
}

/// Where the model's box could hold too many triangles, a coarse mesh measures its area.
void check_triangle_size(const Sdk& sdk, const ChildTask& task, double size) {
  const auto triangles_in = [&](double area) { return area / size / size / (0.25 * std::numbers::sqrt3); };
  const double width = std::ranges::max(sdk.extent());
  if (triangles_in(width * width) <= static_cast<double>(kMaxElements)) return;
  const double largest = sdk.option("Mesh.MeshSizeMax");
  sdk.set_option("Mesh.MeshSizeMax", width / 100.0);
  std::vector<std::string> ignored;
  check_log(sdk, task, sdk.make_mesh(2), "Repair the geometry", ignored);
  const double area = face_area(list_model(sdk, sdk.entities(2), task.kind, task.file));
  check_triangle_count(triangles_in(area), {task.file}, "Use a larger mesh.element_size, in the geometry's own unit");
  sdk.clear_mesh();
  sdk.set_option("Mesh.MeshSizeMax", largest);
}

/// A solid's box is taken to be a tenth full at least.
void check_cell_size(const Sdk& sdk, const ChildTask& task, double size) {
  double cells = 0.1 * 6.0 * std::numbers::sqrt2;
  for (const double side : sdk.extent()) cells *= side / size;
  if (cells <= static_cast<double>(solids::kMaxTetrahedra)) return;
  throw InputError({task.file}, "",
                   fmt::format("the mesh would have about {:.1g} tetrahedra, over the limit of {}", 10 * cells,
                               solids::kMaxTetrahedra),
                   "Use a larger mesh.element_size, in the geometry's own unit");
}

}  // namespace

void limit_element_size(const Sdk& sdk, double size) {
  // Gmsh applies its factor after its limit.
  const double factor = std::max(sdk.option("Mesh.MeshSizeFactor"), 1.0);
  sdk.set_option("Mesh.MeshSizeMax", std::min(sdk.option("Mesh.MeshSizeMax"), size / factor));
}

void check_element_size(const Sdk& sdk, const ChildTask& task, double size, int dimension) {
  if (dimension == 3) check_cell_size(sdk, task, size);
  if (dimension == 2) check_triangle_size(sdk, task, size);
  if (dimension == 1) {
    const double lines = std::min(std::ranges::max(sdk.extent()) / size, 1e18);
    check_listed_count(static_cast<std::int64_t>(lines), kMaxElements, "lines of this element_size", {task.file});
  }
}

void note_long_edges(double size, Listing& listing) {
  constexpr double kScatter = 2.0;  // more than Gmsh's own edges on a surface pass their size by
  double longest = 0.0;
  for (const ListedCell& cell : listing.cells) {
    if (cell.kind.is_volume()) continue;
    const auto corners = listing.nodes_of(cell).first(cell.kind.corners());
    for (std::size_t k = 0; k < corners.size(); ++k) {
      const Point3& a = listing.nodes[corners[k]];
      const Point3& b = listing.nodes[corners[(k + 1) % corners.size()]];
      longest = std::max(longest, std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]));
    }
  }
  if (longest <= kScatter * size) return;
  listing.notes.push_back(
      fmt::format("Edges are up to {:.3g} long, though element_size is {:g}: it does not change what a script fixes, "
                  "as with Transfinite or Layers.",
                  longest, size));
}

}  // namespace cleave::gmsh
