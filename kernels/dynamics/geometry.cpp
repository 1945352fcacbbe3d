#include "kernels/dynamics/geometry.hpp"

#include <fmt/core.h>

#include "kernels/elements/lumped_mass.hpp"

namespace cleave {

double mass_share(const Problem& problem, int node) {
  return problem.is_solid() ? solids::node_mass_share(problem.order, node) : mass_share(problem.order, node);
}

SiteId site_of(const Problem& problem, ElementNode at) {
  if (problem.is_solid()) return problem.solid.site(at.element, at.node);
  if (at.node < 3) return problem.mesh.triangles[at.element][at.node];
  return count_corners(problem) + problem.facets.element_to_facets[at.element][at.node - 3];
}

double width_of(const Problem& problem, ElementId element) {
  return problem.is_solid() ? std::cbrt(3 * problem.solid.volume(element)) : std::sqrt(problem.mesh.area(element));
}

double shortest_edge(const Problem& problem, ElementId element) {
  double shortest = HUGE_VAL;
  for (int a = 1; a < corners_per_element(problem); ++a) {
    for (int b = 0; b < a; ++b)
      shortest = smaller(shortest, norm(position_of(problem, {element, a}) - position_of(problem, {element, b})));
  }
  return shortest;
}

SideShape side_shape(const Problem& problem, ElementId element, int side) {
  if (problem.is_solid()) {
    const auto [a, b, c] = problem.solid.side_corners(element, side);
    const Vec3 outward = solids::area_vector({a, b, c});
    const double area = norm(outward);
    return {1.0 / 3 * (a + b + c),
            {outward.x / area, outward.y / area, outward.z / area},
            area,
            std::sqrt(larger(dot(b - a, b - a), larger(dot(c - b, c - b), dot(a - c, a - c))))};
  }
  const Vec2 run = problem.mesh.corner(element, next_corner(side)) - problem.mesh.corner(element, side);
  const Vec2 outward = turn_right(run);
  const double across = norm(outward), length = norm(run);  // they may round differently
  return {in_space(problem.mesh.node_position(element, 3 + side)),
          {outward.x / across, outward.y / across, 0},
          length,
          length};
}

std::array<Vec3, 2> box_of(const Problem& problem) {
  std::array box{corner_point(problem, 0), corner_point(problem, 0)};
  for (SiteId corner = 1; corner < count_corners(problem); ++corner) {
    const Vec3 point = corner_point(problem, corner);
    for (int axis = 0; axis < 3; ++axis) {
      box[0][axis] = smaller(box[0][axis], point[axis]);
      box[1][axis] = larger(box[1][axis], point[axis]);
    }
  }
  return box;
}

Labels label_nodes(const Problem& problem, const std::vector<bool>& is_cut) {
  if (problem.is_solid()) return solids::label_nodes(problem.solid, problem.facets.list, problem.order, is_cut);
  return label_nodes(problem.facets, problem.order, is_cut);
}

Labels label_pieces(const Problem& problem, const std::vector<bool>& is_cut) {
  if (problem.is_solid()) return solids::label_pieces(problem.solid, problem.facets.list, is_cut);
  return label_pieces(problem.facets, is_cut);
}

std::string place_text(const Problem& problem, Vec3 place, int digits) {
  if (problem.is_solid()) return fmt::format("({1:.{0}g}, {2:.{0}g}, {3:.{0}g})", digits, place.x, place.y, place.z);
  return fmt::format("({1:.{0}g}, {2:.{0}g})", digits, place.x, place.y);
}

}  // namespace cleave
