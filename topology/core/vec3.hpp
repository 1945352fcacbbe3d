#pragma once

#include "topology/core/vec2.hpp"

namespace cleave {

struct Vec3 {
  double x, y, z;

  CLEAVE_HD double& operator[](int component) { return component == 0 ? x : component == 1 ? y : z; }
  CLEAVE_HD const double& operator[](int component) const { return component == 0 ? x : component == 1 ? y : z; }
  friend CLEAVE_HD Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend CLEAVE_HD Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend CLEAVE_HD Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  friend CLEAVE_HD Vec3 operator*(double s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
  friend CLEAVE_HD bool operator==(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
  CLEAVE_HD Vec3& operator+=(Vec3 b) { return *this = *this + b; }
  CLEAVE_HD Vec3& operator-=(Vec3 b) { return *this = *this - b; }
};

/// A plane body lies in z = 0.
CLEAVE_HD Vec3 in_space(Vec2 vector) { return {vector.x, vector.y, 0}; }
CLEAVE_HD Vec2 xy_of(Vec3 vector) { return {vector.x, vector.y}; }

/// For code that serves both kinds of body, with a `Vector` that is a Vec2 or a Vec3.
template <class Vector>
inline constexpr int kComponentsOf = sizeof(Vector) / sizeof(double);

template <class Vector>
CLEAVE_HD Vector as_vector(Vec3 vector) {
  if constexpr (kComponentsOf<Vector> == 2) {
    return xy_of(vector);
  } else {
    return vector;
  }
}

// Templates, so that a braced pair of numbers still means a Vec2.
template <class V>
concept Spatial = std::is_same_v<V, Vec3>;

template <Spatial V>
CLEAVE_HD V in_space(V vector) {
  return vector;
}

template <Spatial V>
CLEAVE_HD V mul_add(double s, V a, V b) {
  return {mul_add(s, a.x, b.x), mul_add(s, a.y, b.y), mul_add(s, a.z, b.z)};
}

template <Spatial V>
CLEAVE_HD double dot(V a, V b) {
  return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z));
}

/// Not fused, so that it is exactly zero for equal vectors.
template <Spatial V>
CLEAVE_HD V cross(V a, V b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <Spatial V>
CLEAVE_HD double norm(V a) {
  return std::sqrt(dot(a, a));
}

}  // namespace cleave
