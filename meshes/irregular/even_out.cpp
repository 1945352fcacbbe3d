#include "meshes/irregular/even_out.hpp"

#include <algorithm>

#include "topology/layout/coloring.hpp"

namespace cleave {
namespace {

constexpr int kEveningRounds = 8;
constexpr double kReach = 0.25;       // in shortest edges
constexpr double kMostStretch = 1.1;  // of a point's longest edge, which must resolve the cohesive zone

/// A triangle's other two corners, counter-clockwise.
using FarSide = std::array<Vec2, 2>;

struct Penalty {
  double value = 0.0;
  Vec2 gradient{};
};

/// A triangle's highest frequency grows as the root of (sum of squared sides) / area^2. A high power of that, summed
/// around a point, is a smooth stand-in for the worst of them.
Penalty penalty_at(Vec2 point, const std::vector<FarSide>& fan) {
  Penalty penalty;
  for (const FarSide& side : fan) {
    const Vec2 a = side[0] - point;
    const Vec2 b = side[1] - point;
    const double twice_area = cross(a, b);
    if (!(twice_area > 0.0)) return {.value = HUGE_VAL};
    const double squares = dot(a, a) + dot(b, b) + dot(b - a, b - a);
    double power = squares / (twice_area * twice_area);
    for (int k = 0; k < 3; ++k) power *= power;
    penalty.value += power;
    penalty.gradient += (power / twice_area) * turn_right(b - a) - (power / squares) * (a + b);
  }
  return penalty;
}

/// One step downhill that stays within reach of the origin, and makes no edge longer than `longest`.
Vec2 descend(Vec2 point, const std::vector<FarSide>& fan, double longest) {
  const Penalty here = penalty_at(point, fan);
  if (!(norm(here.gradient) > 0.0 && norm(here.gradient) < HUGE_VAL)) return point;
  const Vec2 downhill = (-1.0 / norm(here.gradient)) * here.gradient;
  for (const double stride : {0.08, 0.025, 0.008}) {
    Vec2 trial = point + stride * downhill;
    if (norm(trial) > kReach) trial = (kReach / norm(trial)) * trial;
    const auto is_too_far = [&](const FarSide& side) {
      const double squared = dot(side[0] - trial, side[0] - trial);
      return squared > longest * longest && squared > dot(side[0] - point, side[0] - point);
    };
    if (std::ranges::none_of(fan, is_too_far) && penalty_at(trial, fan).value < here.value) return trial;
  }
  return point;
}

}  // namespace

void even_out(Mesh& mesh, const std::vector<bool>& is_free) {
  const auto site_to_elements = elements_at_corners(mesh);
  const std::vector<Vec2> home = mesh.points;
  std::vector<double> shortest_edge(home.size(), HUGE_VAL);
  std::vector<double> longest_edge(home.size());
  for (const auto& triangle : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      const SiteId site = triangle[k];
      const double length = norm(home[triangle[next_corner(k)]] - home[site]);
      shortest_edge[site] = smaller(shortest_edge[site], length);
      longest_edge[site] = larger(longest_edge[site], length);
    }
  }
  std::vector<FarSide> fan;
  for (int round = 0; round < kEveningRounds; ++round) {
    for (SiteId site = 0; site < site_to_elements.count(); ++site) {
      if (!is_free[site]) continue;
      // From the point's home, in its shortest edges, so that no unit of length can overflow the powers.
      const auto local = [&, scale = 1.0 / shortest_edge[site]](Vec2 point) { return scale * (point - home[site]); };
      fan.clear();
      for (const ElementId element : site_to_elements[site]) {
        const auto& triangle = mesh.triangles[element];
        const int next = next_corner(static_cast<int>(std::ranges::find(triangle, site) - triangle.begin()));
        fan.push_back({local(mesh.corner(element, next)), local(mesh.corner(element, next_corner(next)))});
      }
      const double longest = kMostStretch * longest_edge[site] / shortest_edge[site];
      mesh.points[site] = home[site] + shortest_edge[site] * descend(local(mesh.points[site]), fan, longest);
    }
  }
}

}  // namespace cleave
