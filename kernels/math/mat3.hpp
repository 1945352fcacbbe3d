#pragma once

#include "topology/core/vec3.hpp"

namespace cleave {

/// By its columns.
struct Mat3 {
  Vec3 x, y, z;

  friend CLEAVE_HD Mat3 operator+(const Mat3& a, const Mat3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend CLEAVE_HD Mat3 operator*(double s, const Mat3& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend CLEAVE_HD Vec3 operator*(const Mat3& a, Vec3 v) { return mul_add(v.x, a.x, mul_add(v.y, a.y, v.z * a.z)); }
  friend CLEAVE_HD Mat3 operator*(const Mat3& a, const Mat3& b) { return {a * b.x, a * b.y, a * b.z}; }

  [[nodiscard]] CLEAVE_HD Mat3 transposed() const { return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}; }
  [[nodiscard]] CLEAVE_HD Mat3 plus_identity() const {
    return {{1 + x.x, x.y, x.z}, {y.x, 1 + y.y, y.z}, {z.x, z.y, 1 + z.z}};
  }
  /// The inverse's transpose, times the determinant.
  [[nodiscard]] CLEAVE_HD Mat3 cofactors() const { return {cross(y, z), cross(z, x), cross(x, y)}; }
  [[nodiscard]] CLEAVE_HD double determinant() const { return dot(x, cross(y, z)); }
  [[nodiscard]] CLEAVE_HD double trace() const { return x.x + y.y + z.z; }
  [[nodiscard]] CLEAVE_HD double squared_norm() const { return dot(x, x) + dot(y, y) + dot(z, z); }
  /// s times this, plus `other`.
  [[nodiscard]] CLEAVE_HD Mat3 scaled_onto(double s, const Mat3& other) const {
    return {mul_add(s, x, other.x), mul_add(s, y, other.y), mul_add(s, z, other.z)};
  }
};

/// The shears are the tensor's own, and in VTK's order.
struct Symmetric3 {
  Vec3 normal;  // xx, yy, zz
  Vec3 shear;   // xy, yz, xz

  friend CLEAVE_HD Symmetric3 operator+(const Symmetric3& a, const Symmetric3& b) {
    return {a.normal + b.normal, a.shear + b.shear};
  }
  friend CLEAVE_HD Symmetric3 operator-(const Symmetric3& a, const Symmetric3& b) {
    return {a.normal - b.normal, a.shear - b.shear};
  }
  friend CLEAVE_HD Symmetric3 operator*(double s, const Symmetric3& a) { return {s * a.normal, s * a.shear}; }

  static CLEAVE_HD Symmetric3 part_of(const Mat3& m) {
    return {{m.x.x, m.y.y, m.z.z}, 0.5 * Vec3{m.x.y + m.y.x, m.y.z + m.z.y, m.x.z + m.z.x}};
  }
  /// The transpose of `m`, times `m`.
  static CLEAVE_HD Symmetric3 square_of(const Mat3& m) {
    return {{dot(m.x, m.x), dot(m.y, m.y), dot(m.z, m.z)}, {dot(m.x, m.y), dot(m.y, m.z), dot(m.x, m.z)}};
  }

  [[nodiscard]] CLEAVE_HD Mat3 matrix() const {
    return {{normal.x, shear.x, shear.z}, {shear.x, normal.y, shear.y}, {shear.z, shear.y, normal.z}};
  }
  [[nodiscard]] CLEAVE_HD double trace() const { return normal.x + normal.y + normal.z; }
  /// With that much more on its diagonal.
  [[nodiscard]] CLEAVE_HD Symmetric3 plus(double value) const { return {normal + Vec3{value, value, value}, shear}; }
  /// The sum of the products of their nine entries.
  [[nodiscard]] CLEAVE_HD double contract(const Symmetric3& other) const {
    return mul_add(2, dot(shear, other.shear), dot(normal, other.normal));
  }
  /// `m` times this, times the transpose of `m`.
  [[nodiscard]] CLEAVE_HD Symmetric3 pushed_by(const Mat3& m) const { return part_of(m * matrix() * m.transposed()); }
};

}  // namespace cleave
