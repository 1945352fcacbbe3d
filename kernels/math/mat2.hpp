#pragma once

#include "topology/core/vec2.hpp"

namespace cleave {

/// By columns: for a displacement gradient, `x` is du/dx; for a stress, the traction on a face whose normal is x.
template <class Real>
struct Matrix2 {
  Vector2<Real> x, y;

  friend CLEAVE_HD Matrix2 operator+(const Matrix2& a, const Matrix2& b) { return {a.x + b.x, a.y + b.y}; }
  friend CLEAVE_HD Vector2<Real> operator*(const Matrix2& m, Vector2<Real> v) { return mul_add(v.x, m.x, v.y * m.y); }
  friend CLEAVE_HD Matrix2 operator*(const Matrix2& a, const Matrix2& b) { return {a * b.x, a * b.y}; }
  friend CLEAVE_HD Matrix2 operator*(Real factor, const Matrix2& m) { return {factor * m.x, factor * m.y}; }
};
using Mat2 = Matrix2<double>;

template <class Real>
CLEAVE_HD Matrix2<Real> outer(Vector2<Real> a, Vector2<Real> b) {
  return {b.x * a, b.y * a};
}

/// m + outer(a, b)
template <class Real>
CLEAVE_HD Matrix2<Real> add_outer(const Matrix2<Real>& m, Vector2<Real> a, Vector2<Real> b) {
  return {mul_add(b.x, a, m.x), mul_add(b.y, a, m.y)};
}

/// factor m + sum
template <class Real>
CLEAVE_HD Matrix2<Real> mul_add(Real factor, const Matrix2<Real>& m, const Matrix2<Real>& sum) {
  return {mul_add(factor, m.x, sum.x), mul_add(factor, m.y, sum.y)};
}

/// a b + sum
template <class Real>
CLEAVE_HD Matrix2<Real> mul_add(const Matrix2<Real>& a, const Matrix2<Real>& b, const Matrix2<Real>& sum) {
  return {mul_add(b.x.x, a.x, mul_add(b.x.y, a.y, sum.x)), mul_add(b.y.x, a.x, mul_add(b.y.y, a.y, sum.y))};
}

/// The sum of the products of like entries.
template <class Real>
CLEAVE_HD Real contract(const Matrix2<Real>& a, const Matrix2<Real>& b) {
  return mul_add(a.x.x, b.x.x, mul_add(a.x.y, b.x.y, dot(a.y, b.y)));
}

/// The squared Frobenius norm, which no traction's square can exceed.
template <class Real>
CLEAVE_HD Real squared_norm(const Matrix2<Real>& m) {
  return contract(m, m);
}

/// `xy` is the tensor component: half the engineering shear strain.
template <class Real>
struct Symmetric2 {
  Real xx, yy, xy;
};

/// A symmetric tensor of three dimensions that has one of its axes across the plane.
struct PlaneTensor {
  double xx, yy, zz, xy;
};

template <class Real = double>
CLEAVE_HD Matrix2<Real> transposed(const Matrix2<Real>& m) {
  return {{m.x.x, m.y.x}, {m.x.y, m.y.y}};
}

/// The inverse's transpose, times the determinant.
template <class Real = double>
CLEAVE_HD Matrix2<Real> cofactors(const Matrix2<Real>& m) {
  return {turn_right(m.y), -turn_right(m.x)};
}

template <class Real = double>
CLEAVE_HD Matrix2<Real> plus_identity(const Matrix2<Real>& m) {
  return {{1 + m.x.x, m.x.y}, {m.y.x, 1 + m.y.y}};
}

/// The inverse of the identity less `m`.
template <class Real>
CLEAVE_HD Matrix2<Real> resolvent(const Matrix2<Real>& m) {
  const Matrix2<Real> rest{{1 - m.x.x, -m.x.y}, {-m.y.x, 1 - m.y.y}};
  return 1 / cross(rest.x, rest.y) * transposed(cofactors(rest));
}

CLEAVE_HD Mat2 in_plane(const PlaneTensor& t) { return {{t.xx, t.xy}, {t.xy, t.yy}}; }

}  // namespace cleave
