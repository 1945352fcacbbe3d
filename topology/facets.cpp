#include "topology/facets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "topology/core/buckets.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

/// A side of an element, filed under its lower corner.
struct FiledSide {
  SiteId upper_corner;
  std::int32_t side;  // 3 x element + side
};

Buckets<FiledSide> file_sides(const Mesh& mesh) {
  auto sides = sort_into_buckets<FiledSide>(mesh.points.size(), [&](auto put) {
    for (ElementId element = 0; element < mesh.element_count(); ++element) {
      for (int k = 0; k < 3; ++k) {
        const auto [low, high] = std::minmax(mesh.triangles[element][k], mesh.triangles[element][next_corner(k)]);
        put(low, FiledSide{high, 3 * element + k});
      }
    }
  });
  parallel_for(sides.count(), [&](SiteId corner) {
    std::sort(sides.items.begin() + sides.first[corner], sides.items.begin() + sides.first[corner + 1],
              [](FiledSide a, FiledSide b) { return a.upper_corner < b.upper_corner; });
  });
  return sides;
}

[[noreturn]] void refuse_edge(const Location& source, Vec2 from, Vec2 to, const char* fault) {
  throw InputError(source, "", fmt::format("the edge from ({}, {}) to ({}, {}) {}", from.x, from.y, to.x, to.y, fault),
                   "Remove the surfaces that lie on top of each other, and mesh again");
}

/// For each side (3 x element + side), the one that faces it, or kNone.
std::vector<std::int32_t> pair_sides(const Mesh& mesh, const Location& source) {
  const auto sides = file_sides(mesh);
  const auto start = [&](std::int32_t side) { return mesh.triangles[side / 3][side % 3]; };
  std::vector<std::int32_t> opposite(sides.items.size(), kNone);
  parallel_for(sides.count(), [&](SiteId corner) {
    const auto filed = sides[corner];
    for (std::size_t i = 0; i + 1 < filed.size(); ++i) {
      const FiledSide a = filed[i];
      const FiledSide b = filed[i + 1];
      if (a.upper_corner != b.upper_corner) continue;
      const Vec2& from = mesh.points[corner];
      const Vec2& to = mesh.points[a.upper_corner];
      if (i + 2 < filed.size() && filed[i + 2].upper_corner == a.upper_corner) {
        refuse_edge(source, from, to, "belongs to more than two triangles, so the mesh is non-manifold");
      }
      if (start(a.side) == start(b.side)) {
        refuse_edge(source, from, to, "has both its triangles on one side, so they overlap: one is inverted");
      }
      opposite[a.side] = b.side;
      opposite[b.side] = a.side;
    }
  });
  return opposite;
}

}  // namespace

Facets find_facets(const Mesh& mesh, const Location& source) {
  const auto opposite = pair_sides(mesh, source);
  Facets facets;
  facets.element_to_facets.resize(mesh.triangles.size());
  facets.list.reserve((opposite.size() + std::ranges::count(opposite, kNone)) / 2);
  for (std::int32_t side = 0; side < std::ssize(opposite); ++side) {
    const std::int32_t other = opposite[side];
    FacetId& facet = facets.element_to_facets[side / 3][side % 3];
    if (other != kNone && other < side) {
      facet = facets.element_to_facets[other / 3][other % 3];
      continue;
    }
    facet = facets.count();
    facets.list.push_back({{side / 3, other == kNone ? kNone : other / 3},
                           {static_cast<std::int8_t>(side % 3), static_cast<std::int8_t>(other % 3)}});
  }
  return facets;
}

std::vector<FacetId> facets_on_edges(const Mesh& mesh, const Facets& facets, const std::vector<Edge>& edges) {
  std::vector<FacetId> found(edges.size(), kNone);
  if (edges.empty()) return found;
  const auto asked = sort_into_buckets<std::int32_t>(mesh.points.size(), [&](auto put) {
    for (std::int32_t i = 0; i < std::ssize(edges); ++i) put(std::min(edges[i][0], edges[i][1]), i);
  });
  parallel_for(facets.count(), [&](FacetId facet) {
    const auto [start, end] = facet_corners(mesh, facets.list[facet]);
    for (const std::int32_t i : asked[std::min(start, end)]) {
      if (std::max(edges[i][0], edges[i][1]) == std::max(start, end)) found[i] = facet;
    }
  });
  return found;
}

}  // namespace cleave
