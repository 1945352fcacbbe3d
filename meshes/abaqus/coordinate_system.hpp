#pragma once

#include "meshes/abaqus/deck.hpp"

namespace cleave::abaqus {

/// Cartesian axes and their origin, in global coordinates.
struct CoordinateSystem {
  Point3 origin{};
  std::array<Point3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  [[nodiscard]] Point3 to_global(Point3 local) const;
};

/// Where an *Instance puts its part: a translation, then a rotation about an axis.
CoordinateSystem read_placement(Deck& deck);

/// The coordinate system that a *System sets for the nodes after it.
CoordinateSystem read_system(Deck& deck);

/// A node's coordinates, as given under `system=` R, C or S.
Point3 to_cartesian(Point3 given, char system);

/// The point `fraction` of the way from `a` to `b`.
Point3 between(Point3 a, Point3 b, double fraction);

}  // namespace cleave::abaqus
