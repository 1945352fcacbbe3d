// Points are laid on concentric circles and joined. Cracks would follow those circles, so the points are then jittered,
// joined anew by Delaunay flips, and smoothed.

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "meshes/circle.hpp"
#include "meshes/delaunay.hpp"
#include "meshes/generators.hpp"
#include "meshes/reshape.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

constexpr double kRowHeight = 0.5 * std::numbers::sqrt3;  // of equilateral triangles, in edge lengths
constexpr double kJitterFraction = 0.9;
constexpr int kJitterRounds = 2;
constexpr int kSmoothings = 4;

/// Evenly spaced points, counter-clockwise from `phase` of a spacing past the x axis.
struct Circle {
  SiteId first = 0;
  int count = 0;
  double phase = 0.0;

  [[nodiscard]] SiteId id(int i) const { return first + i % count; }
  [[nodiscard]] double turns(double i) const { return (i + phase) / count; }
};

Circle add_circle(Mesh& mesh, double radius, int count, double phase) {
  const Circle circle{static_cast<SiteId>(mesh.points.size()), count, phase};
  for (int i = 0; i < count; ++i) mesh.points.push_back(radius * direction_at(circle.turns(i)));
  return circle;
}

/// Walks around both circles, taking next whichever edge has its middle first.
void join_circles(Mesh& mesh, const Circle& inner, const Circle& outer) {
  for (int i = 0, j = 0; i < inner.count || j < outer.count;) {
    if (j == outer.count || (i < inner.count && inner.turns(i + 0.5) < outer.turns(j + 0.5))) {
      mesh.triangles.push_back({inner.id(i), outer.id(j), inner.id(i + 1)});
      ++i;
    } else {
      mesh.triangles.push_back({inner.id(i), outer.id(j), outer.id(j + 1)});
      ++j;
    }
  }
}

Group circle_group(const char* name, const Circle& circle) {
  Group group{.name = name, .dimension = 1};
  for (int i = 0; i < circle.count; ++i) group.edges.push_back({circle.id(i), circle.id(i + 1)});
  return group;
}

/// From the inside out; the first is 0 for a disc. Rows thin out toward a hole that is smaller than an element.
std::vector<double> row_radii(double inner, double outer, double size) {
  std::vector<double> radii{inner};
  while (inner > 0.0 && radii.back() < size && 3.0 * radii.back() < outer) radii.push_back(1.7 * radii.back());
  const double start = radii.back();
  const auto rows = std::max(1L, std::lround((outer - start) / (kRowHeight * size)));
  for (long row = 1; row < rows; ++row) {
    radii.push_back(start + (outer - start) * static_cast<double>(row) / static_cast<double>(rows));
  }
  radii.push_back(outer);
  return radii;
}

/// A disc if `inner` is 0.
Mesh round_mesh(double inner, double outer, double element_size) {
  if (!(element_size > 0.0 && element_size <= kMaxCoordinate)) {
    throw InputError({}, "mesh.element_size", fmt::format("{} is out of range", element_size), "Use a positive length");
  }
  // A thin ring needs elements no longer than a few times its width, or its chords would cross.
  const double size = std::min(element_size, 2.0 * (outer - inner));
  const double triangles = std::numbers::pi * ((outer + inner) / size) * std::max(2.0, (outer - inner) / size * 2.31);
  check_triangle_count(1.01 * triangles, {}, "Use a larger mesh.element_size");

  Mesh mesh;
  const std::vector<double> radii = row_radii(inner, outer, size);
  std::vector<Circle> circles;
  for (std::size_t row = inner > 0.0 ? 0 : 1; row < radii.size(); ++row) {
    const double around = 2.0 * std::numbers::pi * radii[row] / size;
    const bool boundary = row == 0 || row + 1 == radii.size();
    // A multiple of four puts boundary nodes on the axes, where platens touch.
    const long count =
        boundary ? 4 * std::max(3L, std::lround(around / 4.0)) : std::max(inner > 0.0 ? 12L : 6L, std::lround(around));
    circles.push_back(
        add_circle(mesh, radii[row], static_cast<int>(count), boundary ? 0.0 : uniform_draw(0, row) - 0.5));
  }
  if (inner == 0.0) {
    const auto center = static_cast<SiteId>(mesh.points.size());
    mesh.points.push_back({0.0, 0.0});
    for (int i = 0; i < circles[0].count; ++i)
      mesh.triangles.push_back({center, circles[0].id(i), circles[0].id(i + 1)});
  }
  for (std::size_t k = 1; k < circles.size(); ++k) join_circles(mesh, circles[k - 1], circles[k]);

  for (int round = 1; round <= kJitterRounds; ++round) {
    jitter(mesh, kJitterFraction, round, {});
    make_delaunay(mesh, round == kJitterRounds ? kSmoothings : 0);
  }
  if (inner > 0.0) mesh.groups.push_back(circle_group("inner", circles.front()));
  mesh.groups.push_back(circle_group("outer", circles.back()));
  return mesh;
}

}  // namespace

Mesh unstructured_ring_mesh(double inner, double outer, double element_size) {
  check_radii(inner, outer);
  return round_mesh(inner, outer, element_size);
}

Mesh disc_mesh(double radius, double element_size) {
  if (!(radius > 0.0 && radius <= kMaxCoordinate)) {
    throw InputError({}, "mesh.radius", fmt::format("{} is out of range", radius), "Use a positive length");
  }
  return round_mesh(0.0, radius, element_size);
}

}  // namespace cleave
