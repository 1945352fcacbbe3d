#include "kernels/structures/line_element.hpp"

namespace cleave::structures {
namespace {

/// One unknown of a member: a displacement along, or a rotation about, a direction.
struct Freedom {
  int place;  // the first of its three in a LineElement
  Vec3 direction;
};

template <std::size_t kSize>
using Square = std::array<std::array<double, kSize>, kSize>;

template <std::size_t kSize>
void add_stiffness(LineElement& element, const std::array<Freedom, kSize>& freedoms, double scale,
                   const Square<kSize>& shape) {
  for (std::size_t a = 0; a < kSize; ++a) {
    for (std::size_t b = 0; b < kSize; ++b) {
      for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
          element.stiffness[freedoms[a].place + i][freedoms[b].place + j] +=
              scale * shape[a][b] * (freedoms[a].direction[i] * freedoms[b].direction[j]);
        }
      }
    }
  }
}

void add_load(LineElement& element, int place, Vec3 load) {
  for (int i = 0; i < 3; ++i) element.load[place + i] += load[i];
}

void add_spring(LineElement& element, int place, Vec3 direction, double stiffness) {
  add_stiffness<2>(element, {{{place, direction}, {place + 6, direction}}}, stiffness, {{{1, -1}, {-1, 1}}});
}

/// Bending that moves the beam along `across`, with the cubic shapes and the loads consistent with them.
void add_bending(LineElement& element, Vec3 span, Vec3 across, double rigidity, const LineLoad& load) {
  const double length = norm(span);
  const Vec3 slope = cross(span, across);  // turns a rotation into the slope times the length
  const std::array<Freedom, 4> freedoms{{{0, across}, {3, slope}, {6, across}, {9, slope}}};
  add_stiffness<4>(element, freedoms, rigidity / (length * length * length),
                   {{{12, 6, -12, 6}, {6, 4, -6, 2}, {-12, -6, 12, -6}, {6, 2, -6, 4}}});
  for (int k = 0; k < 4; ++k) {
    add_load(element, freedoms[k].place,
             (length * dot(across, weighted_mean(load, kCubicShapes[k]))) * freedoms[k].direction);
  }
}

void add_three_node_bar(LineElement& element, const Axes& axes, double length, double stiffness, const LineLoad& load) {
  const auto at_each_node = [](Vec3 direction) {
    return std::array<Freedom, 3>{{{0, direction}, {6, direction}, {12, direction}}};
  };
  add_stiffness<3>(element, at_each_node(axes.unit[0]), stiffness / 3, {{{7, 1, -8}, {1, 7, -8}, {-8, -8, 16}}});
  // Nothing else would hold the middle node sideways. This keeps it on the chord, and resists no motion of the ends.
  for (const Vec3 across : {axes.unit[1], axes.unit[2]}) {
    add_stiffness<3>(element, at_each_node(across), stiffness, {{{1, 1, -2}, {1, 1, -2}, {-2, -2, 4}}});
  }
  for (int node = 0; node < 3; ++node) {
    add_load(element, 6 * node,
             (length * dot(axes.unit[0], weighted_mean(load, kQuadraticShapes[node]))) * axes.unit[0]);
  }
}

}  // namespace

Axes member_axes(Vec3 span, Vec3 orientation) {
  const auto unit = [](Vec3 v) { return Vec3{v.x / norm(v), v.y / norm(v), v.z / norm(v)}; };
  const Vec3 x = unit(span);
  if (orientation == Vec3{}) {
    orientation = cross(Vec3{0, 0, 1}, x);
    // Generous, or a column that leans by a mesh's round-off would have its axes swapped.
    if (norm(orientation) < 1e-3) orientation = {0, 1, 0};
  }
  const Vec3 z = unit(cross(x, orientation));
  return {{x, cross(z, x), z}};
}

LineElement line_element(const Structure& structure, std::int32_t index, double weight) {
  const Line& line = structure.lines[index];
  const Section& section = structure.sections[line.section];
  const Vec3 span = structure.span(line);
  const double length = norm(span);
  const Axes axes = member_axes(span, section.orientation);
  const Vec3 along = axes.unit[0];
  const LineLoad load = structure.line_load(index);
  const double young = weight * section.young;
  const auto shares = end_shares(load, length);

  LineElement element{};
  const Vec3 end_force = (weight * section.prestress * section.area) * along;
  add_load(element, 0, end_force);
  add_load(element, 6, -end_force);
  if (line.middle != kNone) {
    add_three_node_bar(element, axes, length, young * section.area / length, load);
    for (int end = 0; end < 2; ++end) add_load(element, 6 * end, shares[end] - dot(along, shares[end]) * along);
    return element;
  }
  add_spring(element, 0, along, young * section.area / length);
  if (section.kind != MemberKind::kBeam) {
    for (int end = 0; end < 2; ++end) add_load(element, 6 * end, shares[end]);
    return element;
  }
  for (int end = 0; end < 2; ++end) add_load(element, 6 * end, dot(along, shares[end]) * along);
  add_spring(element, 3, along, young / (2 + 2 * section.poisson) * section.torsion / length);
  add_bending(element, span, axes.unit[1], young * section.inertia_z, load);
  add_bending(element, span, axes.unit[2], young * section.inertia_y, load);
  return element;
}

}  // namespace cleave::structures
