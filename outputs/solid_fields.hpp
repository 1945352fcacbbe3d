#pragma once

#include <vector>

#include "topology/core/vec3.hpp"
#include "topology/facets.hpp"

namespace cleave {

/// Cauchy stress [Pa], in VTK's order.
struct SolidStress {
  double xx = 0, yy = 0, zz = 0, xy = 0, yz = 0, xz = 0;
};

/// A rigid obstacle, where it is now.
struct SolidObstacle {
  Vec3 point{};       // on the wall or the cylinder's axis, or the sphere's center
  Vec3 direction{};   // a wall's normal, toward the body, or a cylinder's axis. Of unit length, or zero for a sphere
  double radius = 0;  // 0 for a wall
};

/// The parts of a solid's frame that have three components. topology/solid/tetrahedron.hpp gives a facet's nodes.
struct SolidFields {
  std::vector<Vec3> points;  // undeformed
  std::vector<Vec3> displacement;
  std::vector<Vec3> velocity;
  std::vector<SolidStress> stress;

  std::vector<Facet> cracks;  // of each of Frame::cracks
  std::vector<Facet> notches;
  std::vector<Facet> boundary;
  std::vector<SolidObstacle> obstacles;
  std::vector<float> shares_of_strength;  // of each facet's traction, until something cracks
};

}  // namespace cleave
