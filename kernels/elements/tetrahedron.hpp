#pragma once

#include <array>

#include "kernels/math/mat3.hpp"
#include "topology/solid/tetrahedron.hpp"

// The four-node tetrahedron, and the composite ten-node one of Thoutireddy, Molinari, Repetto and Ortiz (2002). That is
// twelve linear tetrahedra, whose gradients are projected on a linear field. With straight sides the projection has a
// closed form, so each of its four Gauss points acts as a four-node element whose corners move by set mixes of the ten.

namespace cleave::solids {

CLEAVE_HD constexpr int gauss_points(int order) { return order == 1 ? 1 : 4; }

/// Gauss point k of a T10 has the barycentric coordinate kNear for corner k, and kFar for the others.
inline constexpr double kNear = 0.5854101966249685, kFar = 0.1381966011250105;

template <int kOrder>
inline constexpr int kNodesOf = element_nodes(kOrder);
template <int kOrder>
inline constexpr int kPointsOf = gauss_points(kOrder);

template <int kOrder>
using NodeVectors = std::array<Vec3, element_nodes(kOrder)>;
template <int kOrder>
using PointTensors = std::array<Mat3, gauss_points(kOrder)>;
using Barycentric4 = std::array<double, kCorners>;

struct TetShape {
  Mat3 gradients;  // of the barycentric coordinates of corners 1, 2 and 3
  double volume;

  static CLEAVE_HD TetShape of(const std::array<Vec3, kCorners>& corners) {
    const Mat3 edges{corners[1] - corners[0], corners[2] - corners[0], corners[3] - corners[0]};
    const Mat3 normals = edges.cofactors();
    const double six_volumes = dot(edges.x, normals.x);
    return {1 / six_volumes * normals, 1.0 / 6 * six_volumes};
  }

  [[nodiscard]] CLEAVE_HD Vec3 gradient(int corner) const {
    if (corner == 0) return -(gradients.x + gradients.y + gradients.z);
    return corner == 1 ? gradients.x : corner == 2 ? gradients.y : gradients.z;
  }

  /// Outward, and as long as the side's area.
  [[nodiscard]] CLEAVE_HD Vec3 side_vector(int side) const { return -3 * volume * gradient(side); }

  /// The sum of the outer squares of the four gradients.
  [[nodiscard]] CLEAVE_HD Symmetric3 spread() const {
    return Symmetric3::square_of(gradients.transposed()) +
           Symmetric3::square_of(Mat3{gradient(0), {}, {}}.transposed());
  }
};

/// Calls `visit(corner, node, weight)` for each term of the mixes that give a T10 its gradient at corner `at`.
template <class Visit>
CLEAVE_HD void for_each_mix(int at, const Visit& visit) {
  visit(at, at, 17.0 / 8);
  CLEAVE_UNROLL
  for (int turn = 1; turn < kCorners; ++turn) {
    const int other = at ^ turn;
    const int between = edge_node(at, other), opposite = edge_node(at ^ (turn % 3 + 1), other ^ (turn % 3 + 1));
    visit(at, between, 1.0 / 3);
    visit(at, opposite, 1.0 / 12);
    visit(other, other, -3.0 / 8);
    visit(other, between, 13.0 / 4);
    visit(other, opposite, 1.0 / 2);
  }
}

/// From a linear field's values at the corners to those at the Gauss points. As a matrix, it is its own transpose.
CLEAVE_HD void mix_toward_center(PointTensors<2>& values) {
  const Mat3 shared = kFar * ((values[0] + values[1]) + (values[2] + values[3]));
  CLEAVE_UNROLL
  for (int k = 0; k < kCorners; ++k) values[k] = values[k].scaled_onto(kNear - kFar, shared);
}

/// The gradient of a field of the nodes, at each Gauss point.
template <int kOrder>
CLEAVE_HD PointTensors<kOrder> point_gradients(const TetShape& shape, const NodeVectors<kOrder>& u) {
  PointTensors<kOrder> h;
  if constexpr (kOrder == 1) {
    h[0] = {u[1] - u[0], u[2] - u[0], u[3] - u[0]};
  } else {
    CLEAVE_UNROLL
    for (int at = 0; at < kCorners; ++at) {
      std::array<Vec3, kCorners> mix{};
      for_each_mix(
          at, [&](int corner, int node, double weight) { mix[corner] = mul_add(weight, u[node] - u[0], mix[corner]); });
      h[at] = {mix[1] - mix[0], mix[2] - mix[0], mix[3] - mix[0]};
    }
    mix_toward_center(h);
  }
  CLEAVE_UNROLL
  for (int k = 0; k < kPointsOf<kOrder>; ++k) h[k] = h[k] * shape.gradients.transposed();
  return h;
}

/// What the nominal stresses at the Gauss points put on the nodes.
template <int kOrder>
CLEAVE_HD NodeVectors<kOrder> node_forces(const TetShape& shape, PointTensors<kOrder> stress) {
  const Mat3 pull = -shape.volume / gauss_points(kOrder) * shape.gradients;
  CLEAVE_UNROLL
  for (int k = 0; k < kPointsOf<kOrder>; ++k) stress[k] = stress[k] * pull;
  const auto on_corners = [](const Mat3& m) { return NodeVectors<1>{-(m.x + m.y + m.z), m.x, m.y, m.z}; };
  if constexpr (kOrder == 1) {
    return on_corners(stress[0]);
  } else {
    mix_toward_center(stress);
    NodeVectors<2> forces{};
    CLEAVE_UNROLL
    for (int at = 0; at < kCorners; ++at) {
      const NodeVectors<1> on_mix = on_corners(stress[at]);
      for_each_mix(at, [&](int corner, int node, double weight) {
        forces[node] = mul_add(weight, on_mix[corner], forces[node]);
      });
    }
    return forces;
  }
}

/// The weight of a T10's Gauss point in a linear field, where its corner has that barycentric coordinate.
CLEAVE_HD constexpr double linear_weight(double coordinate) { return (coordinate - kFar) / (kNear - kFar); }

/// The mean traction on a side, times its undeformed area.
template <int kOrder>
CLEAVE_HD Vec3 side_force(const TetShape& shape, const PointTensors<kOrder>& stress, int side) {
  if constexpr (kOrder == 1) {
    return stress[0] * shape.side_vector(side);
  } else {
    constexpr double kInSide = linear_weight(1.0 / 3), kOpposite = linear_weight(0);
    const Mat3 all = kInSide * ((stress[0] + stress[1]) + (stress[2] + stress[3]));
    return stress[side].scaled_onto(kOpposite - kInSide, all) * shape.side_vector(side);
  }
}

CLEAVE_HD Barycentric4 place_of_node(int node) {
  Barycentric4 place{};
  for (int end = 0; end < 2; ++end) place[edge_end(node, end)] += 0.5;
  return place;
}

/// A node's weight at a place, for probes. In a T10 it is the quadratic one.
CLEAVE_HD double node_weight(int order, int node, const Barycentric4& at) {
  if (order == 1) return at[node];
  const double first = at[edge_end(node, 0)];
  return node < kCorners ? first * (2 * first - 1) : 4 * first * at[edge_end(node, 1)];
}

/// An element's squared frequencies are at most this times its stiffness_bound, over its density. For a T10 it is the
/// most that the mixes can make of the motion of its masses.
CLEAVE_HD constexpr double frequency_factor(int order) { return order == 1 ? 4 : 10; }

}  // namespace cleave::solids
