// Random points that keep their distance are joined by Delaunay's rule, and then evened out a little. More smoothing
// would grow the grains of a lattice.

#include "meshes/irregular/rectangle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "meshes/delaunay.hpp"
#include "meshes/irregular/even_out.hpp"
#include "meshes/irregular/poisson_disc.hpp"
#include "meshes/irregular/triangulate_points.hpp"
#include "meshes/limits.hpp"
#include "topology/facets.hpp"

namespace cleave {
namespace {

constexpr double kEquilateralArea = std::numbers::sqrt3 / 4;  // in squared edges
constexpr int kRectangleSmoothings = 2;
constexpr int kMostHalvings = 12;

/// Triangulates, and halves each of the `edges` that the triangles miss, as where two lines come close.
void triangulate_along(Mesh& mesh, std::vector<Edge>& edges, double extent) {
  for (int halvings = 0;; ++halvings) {
    triangulate_points(mesh, extent);
    const std::vector<FacetId> facets = facets_on_edges(mesh, find_facets(mesh), edges);
    if (std::ranges::count(facets, kNone) == 0) return;
    for (std::size_t k = 0; k < facets.size(); ++k) {
      if (facets[k] != kNone) continue;
      const auto [start, end] = edges[k];
      const Vec2 middle = 0.5 * (mesh.points[start] + mesh.points[end]);
      if (halvings == kMostHalvings) {
        throw InputError({}, "", fmt::format("two lines all but coincide near ({:g}, {:g})", middle.x, middle.y),
                         "Move them apart, or give them the same ends");
      }
      const auto added = static_cast<SiteId>(mesh.points.size());
      mesh.points.push_back(middle);
      edges[k] = {start, added};
      edges.push_back({added, end});
    }
  }
}

Group side_group(const char* name, const Mesh& mesh, const std::vector<Edge>& edges, int axis, double place) {
  Group group{.name = name, .dimension = 1};
  for (const Edge& edge : edges) {
    if (mesh.points[edge[0]][axis] == place && mesh.points[edge[1]][axis] == place) group.edges.push_back(edge);
  }
  return group;
}

}  // namespace

double irregular_rectangle_spacing(Vec2 size, double element_size) {
  return smaller(element_size, 2.0 * smaller(size.x, size.y));
}

double irregular_rectangle_triangles(Vec2 size, double element_size, const std::vector<Segment>& lines) {
  const double spacing = irregular_rectangle_spacing(size, element_size);
  double length = size.x + size.y;
  for (const auto& [from, to] : lines) length += norm(to - from);
  return larger((size.x / spacing) * (size.y / spacing) / kEquilateralArea, 2.0 * length / spacing);
}

Mesh irregular_rectangle_mesh(Vec2 size, double element_size, std::uint64_t seed, const std::vector<Segment>& lines) {
  for (const double length : {size.x, size.y, element_size}) {
    if (length > 0.0 && length <= kMaxCoordinate) continue;
    throw InputError({}, "mesh", fmt::format("a length of {} makes no rectangle", length),
                     "Give a positive size and element_size");
  }
  check_triangle_count(1.01 * irregular_rectangle_triangles(size, element_size, lines), {},
                       "Use a larger mesh.element_size");
  const double spacing = irregular_rectangle_spacing(size, element_size);
  auto [points, edges] = rectangle_skeleton(size, spacing, lines);
  // As many points as equilateral triangles would have, which is one for every two.
  add_poisson_disc_points(size, spacing * std::sqrt(2.0 * kEquilateralArea * kPoissonDiscDensity), seed, points);

  Mesh mesh{.points = std::move(points)};
  triangulate_along(mesh, edges, larger(size.x, size.y));
  make_delaunay(mesh, kRectangleSmoothings, edges);
  std::vector<bool> is_free(mesh.points.size(), true);
  for (const auto& [start, end] : edges) is_free[start] = is_free[end] = false;
  even_out(mesh, is_free);
  mesh.groups = {side_group("left", mesh, edges, 0, 0.0), side_group("right", mesh, edges, 0, size.x),
                 side_group("top", mesh, edges, 1, size.y), side_group("bottom", mesh, edges, 1, 0.0)};
  return mesh;
}

}  // namespace cleave
