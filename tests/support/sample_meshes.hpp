#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "meshes/generators.hpp"
#include "topology/mesh.hpp"

// Meshes with what the generators never make: holes, pinch points, any valence and no order in their numbering.
namespace cleave {

/// A hub with `valence` triangles, inside `rings - 1` rings of twice as many. An open wheel lacks one more sector, so
/// its hub is on the boundary.
inline Mesh wheel_mesh(Vec2 hub, double radius, int valence, int rings, bool open = false) {
  const int spokes = valence + (open ? 1 : 0);
  Mesh mesh;
  mesh.points.push_back(hub);
  for (int ring = 1; ring <= rings; ++ring) {
    for (int spoke = 0; spoke < spokes; ++spoke) {
      const double angle = 2 * std::numbers::pi * spoke / spokes;
      mesh.points.push_back(hub + (radius * ring / rings) * Vec2{std::cos(angle), std::sin(angle)});
    }
  }
  const auto point = [&](int ring, int spoke) { return 1 + (ring - 1) * spokes + spoke % spokes; };
  for (int k = 0; k < valence; ++k) {
    mesh.triangles.push_back({0, point(1, k), point(1, k + 1)});
    for (int ring = 1; ring < rings; ++ring) {
      mesh.triangles.push_back({point(ring, k), point(ring + 1, k), point(ring + 1, k + 1)});
      mesh.triangles.push_back({point(ring, k), point(ring + 1, k + 1), point(ring, k + 1)});
    }
  }
  return mesh;
}

/// A disc whose first two triangles make a square, with a fan of `fan` triangles from each of its corners to the rim.
/// With large fans, no tile owns any node of those two.
inline Mesh four_hubs_mesh(Vec2 center, double radius, int fan) {
  const auto toward = [&](double turns, double distance) {
    return center + distance * Vec2{std::cos(2 * std::numbers::pi * turns), std::sin(2 * std::numbers::pi * turns)};
  };
  Mesh mesh{.triangles = {{0, 1, 2}, {0, 2, 3}}};
  for (int hub = 0; hub < 4; ++hub) mesh.points.push_back(toward((hub + 0.5) / 4, 0.3 * radius));
  for (int k = 0; k < 4 * fan; ++k) {
    mesh.points.push_back(toward(k / (4.0 * fan), radius));
    const SiteId hub = k / fan;
    mesh.triangles.push_back({hub, 4 + k, 4 + (k + 1) % (4 * fan)});
    if (k % fan == 0) mesh.triangles.push_back({hub, (hub + 3) % 4, 4 + k});
  }
  return mesh;
}

inline void add_piece(Mesh& mesh, const Mesh& piece) {
  const auto first = static_cast<SiteId>(mesh.points.size());
  mesh.points.insert(mesh.points.end(), piece.points.begin(), piece.points.end());
  for (const auto& [a, b, c] : piece.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
}

/// Drops a share of the triangles, and numbers the rest, their points and each one's corners at random.
inline Mesh punched_and_shuffled(const Mesh& whole, double dropped, std::mt19937& random) {
  Mesh mesh;
  mesh.triangles = whole.triangles;
  std::shuffle(mesh.triangles.begin(), mesh.triangles.end(), random);
  mesh.triangles.resize(static_cast<std::size_t>(std::ceil((1 - dropped) * whole.element_count())));
  std::vector<SiteId> old_to_new(whole.points.size(), kNone);
  for (auto& triangle : mesh.triangles) {
    std::rotate(triangle.begin(), triangle.begin() + random() % 3, triangle.end());
    for (SiteId& corner : triangle) {
      if (old_to_new[corner] == kNone) {
        old_to_new[corner] = static_cast<SiteId>(mesh.points.size());
        mesh.points.push_back(whole.points[corner]);
      }
      corner = old_to_new[corner];
    }
  }
  std::shuffle(mesh.triangles.begin(), mesh.triangles.end(), random);
  return mesh;
}

/// A few tiles' worth of a rectangle, an irregular disc and wheels. Two seeds in three leave holes and pinch points.
inline Mesh random_mesh(std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
  Mesh mesh = disc_mesh(1, 1.0 / between(3, 8));
  const int cells_x = between(1, 14);
  Mesh rectangle = rectangle_mesh({2, 2}, cells_x, between(1, 10));
  for (Vec2& point : rectangle.points) point.y += 2;
  add_piece(mesh, rectangle);
  double x = 0;
  for (const int valence : {between(3, 8), between(9, 15), 16, 17, between(18, 70), between(100, 400)}) {
    const int rings = between(1, valence < 100 ? 3 : 1);
    add_piece(mesh, wheel_mesh({x += 3, 0}, 1, valence, rings, random() % 2 == 0));
  }
  add_piece(mesh, four_hubs_mesh({-3, 0}, 1, between(12, 24)));
  return punched_and_shuffled(mesh, 0.15 * (seed % 3), random);
}

}  // namespace cleave
