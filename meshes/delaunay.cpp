#include "meshes/delaunay.hpp"

#include <algorithm>

#include "topology/facets.hpp"

namespace cleave {
namespace {

/// A side is 3 x element + k.
using Side = std::int32_t;

Side next_side(Side side) { return side % 3 == 2 ? side - 2 : side + 1; }

/// Nothing faces a side on the boundary, or a pinned one.
std::vector<Side> facing_sides(const Mesh& mesh, const std::vector<Edge>& pinned) {
  std::vector<Side> facing(3 * mesh.triangles.size(), kNone);
  const Facets facets = find_facets(mesh);
  for (const Facet& facet : facets.list) {
    if (!facet.interior()) continue;
    const Side a = 3 * facet.element[0] + facet.side[0];
    const Side b = 3 * facet.element[1] + facet.side[1];
    facing[a] = b;
    facing[b] = a;
  }
  for (const FacetId id : facets_on_edges(mesh, facets, pinned)) {
    const Facet& facet = facets.list[id];
    if (!facet.interior()) continue;
    for (const int face : {0, 1}) facing[3 * facet.element[face] + facet.side[face]] = kNone;
  }
  return facing;
}

/// Whether the angles across the edge ab add up to over half a turn. The margin stops four points on one circle from
/// flipping back and forth.
bool should_flip(Vec2 a, Vec2 b, Vec2 left, Vec2 right) {
  const auto cotangent = [](Vec2 u, Vec2 v) { return dot(u, v) / cross(u, v); };
  return cotangent(a - left, b - left) + cotangent(b - right, a - right) < -1e-6;
}

void flip_edges(Mesh& mesh, std::vector<Side>& facing) {
  const auto start = [&](Side side) -> SiteId& { return mesh.triangles[side / 3][side % 3]; };
  const auto join = [&](Side side, Side other) {
    facing[side] = other;
    if (other != kNone) facing[other] = side;
  };
  std::vector<Side> doubtful;
  for (Side first = 0; first < std::ssize(facing); ++first) {
    if (facing[first] > first) doubtful.push_back(first);
    while (!doubtful.empty()) {
      const Side ab = doubtful.back();
      doubtful.pop_back();
      const Side ba = facing[ab];
      if (ba == kNone) continue;
      // The triangles (a, b, c) and (b, a, d) become (d, b, c) and (c, a, d).
      const Side bc = next_side(ab);
      const Side ca = next_side(bc);
      const Side ad = next_side(ba);
      const Side db = next_side(ad);
      const auto at = [&](Side side) { return mesh.points[start(side)]; };
      if (!should_flip(at(ab), at(ba), at(ca), at(db))) continue;
      start(ab) = start(db);
      start(ba) = start(ca);
      join(ab, facing[db]);
      join(ba, facing[ca]);
      join(ca, db);
      doubtful.insert(doubtful.end(), {ab, bc, ba, ad});
    }
  }
}

/// Moves each interior point to the mean of its triangles' circumcenters, weighted by area. Unlike the mean of its
/// neighbors, this does not shrink the triangles around a point that has few, which would set the time step.
void smooth_interior(Mesh& mesh, const std::vector<Side>& facing) {
  std::vector<Side> site_to_side(mesh.points.size());
  for (Side side = 0; side < std::ssize(facing); ++side) site_to_side[mesh.triangles[side / 3][side % 3]] = side;

  std::vector<std::array<Vec2, 2>> fan;  // each triangle's other corners, from the point
  for (SiteId site = 0; site < std::ssize(mesh.points); ++site) {
    const auto from_site = [&](Side side) {
      return mesh.points[mesh.triangles[side / 3][side % 3]] - mesh.points[site];
    };
    fan.clear();
    Side side = site_to_side[site];
    do {
      fan.push_back({from_site(next_side(side)), from_site(next_side(next_side(side)))});
      side = facing[side] == kNone ? kNone : next_side(facing[side]);
    } while (side != kNone && side != site_to_side[site]);
    if (side == kNone) continue;

    Vec2 moment{};
    double weight = 0.0;
    for (const auto& [a, b] : fan) {
      moment += turn_right(dot(a, a) * b - dot(b, b) * a);
      weight += 2.0 * cross(a, b);
    }
    const Vec2 shift = (1.0 / weight) * moment;
    const auto upright = [&](const auto& far) { return cross(far[0] - shift, far[1] - shift) > 0.0; };
    if (std::ranges::all_of(fan, upright)) mesh.points[site] += shift;
  }
}

}  // namespace

void make_delaunay(Mesh& mesh, int smoothings, const std::vector<Edge>& pinned) {
  std::vector<Side> facing = facing_sides(mesh, pinned);
  flip_edges(mesh, facing);
  for (int round = 0; round < smoothings; ++round) {
    smooth_interior(mesh, facing);
    flip_edges(mesh, facing);
  }
}

}  // namespace cleave
