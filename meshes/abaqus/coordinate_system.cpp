#include "meshes/abaqus/coordinate_system.hpp"

#include <cmath>

#include "meshes/circle.hpp"

namespace cleave::abaqus {
namespace {

Point3 plus(Point3 a, double scale, Point3 b) {
  return {a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]};
}
double dot3(Point3 a, Point3 b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Point3 cross3(Point3 a, Point3 b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Point3 unit(Point3 axis, const Deck& deck) {
  const double length = std::sqrt(dot3(axis, axis));
  if (!(length > 0.0)) deck.refuse("these points define no axis", "Move them apart");
  return {axis[0] / length, axis[1] / length, axis[2] / length};
}

/// Its cosine and sine; exact for quarter turns.
Vec2 direction_of(double degrees) {
  return std::isfinite(degrees) ? direction_at(std::fmod(degrees, 360.0) / 360.0) : Vec2{degrees, degrees};
}

/// Rodrigues' formula.
Point3 rotated(Point3 vector, Point3 axis, Vec2 rotation) {
  const Point3 along = plus({}, dot3(vector, axis), axis);
  return plus(plus(along, rotation.x, plus(vector, -1.0, along)), rotation.y, cross3(axis, vector));
}

}  // namespace

Point3 CoordinateSystem::to_global(Point3 local) const {
  return plus(plus(plus(origin, local[0], axes[0]), local[1], axes[1]), local[2], axes[2]);
}

CoordinateSystem read_placement(Deck& deck) {
  CoordinateSystem system;
  while (deck.next_data_line()) {
    if (deck.field_count() <= 3) {
      system.origin = plus(system.origin, 1.0, deck.point(0));
      continue;
    }
    if (deck.field_count() != 7) {
      deck.refuse("this is neither a translation nor a rotation",
                  "Give x, y, z; or two points on an axis, and an angle");
    }
    if (deck.real(6) == 0.0) continue;
    const Point3 pivot = deck.point(0);
    const Point3 axis = unit(plus(deck.point(3), -1.0, pivot), deck);
    const Vec2 rotation = direction_of(deck.real(6));
    system.origin = plus(pivot, 1.0, rotated(plus(system.origin, -1.0, pivot), axis, rotation));
    for (Point3& direction : system.axes) direction = rotated(direction, axis, rotation);
  }
  return system;
}

CoordinateSystem read_system(Deck& deck) {
  CoordinateSystem system;
  if (!deck.next_data_line()) return system;
  system.origin = deck.point(0);
  if (deck.field_count() <= 3) return system;
  auto& [x, y, z] = system.axes;
  x = plus(deck.point(3), -1.0, system.origin);
  if (deck.next_data_line()) {
    z = unit(cross3(x, plus(deck.point(0), -1.0, system.origin)), deck);
  } else {
    x[2] = 0.0;  // without a third point, z stays as it is
  }
  x = unit(x, deck);
  y = cross3(z, x);
  return system;
}

Point3 to_cartesian(Point3 given, char system) {
  if (system == 'r') return given;
  const Vec2 around = direction_of(given[1]);
  const Vec2 section = system == 'c' ? Vec2{given[0], given[2]} : given[0] * direction_of(given[2]);
  return {section.x * around.x, section.x * around.y, section.y};
}

Point3 between(Point3 a, Point3 b, double fraction) { return plus(a, fraction, plus(b, -1.0, a)); }

}  // namespace cleave::abaqus
