#pragma once

#include <cmath>
#include <concepts>
#include <type_traits>

#include "topology/core/host_device.hpp"

namespace cleave {

/// a b + c, rounded once. Compilers are told not to fuse on their own, so this is the only way to get one.
CLEAVE_HD double mul_add(double a, double b, double c) { return std::fma(a, b, c); }

// Written as comparisons because fmax and fmin treat NaN and -0 differently from one device to another.
CLEAVE_HD double larger(double a, double b) { return a > b ? a : b; }
CLEAVE_HD double smaller(double a, double b) { return a < b ? a : b; }
CLEAVE_HD double positive_part(double a) { return larger(a, 0.0); }
CLEAVE_HD double clamped(double value, double low, double high) {
#if defined(__AVX__) && !defined(__CUDA_ARCH__)
  asm("" : "+x"(low), "+x"(high));  // for bounds that it knows, g++ would make branches
#endif
  return larger(low, smaller(high, value));
}

// So that a SIMD pack can stand in for a double.
CLEAVE_HD double square_root(double a) { return std::sqrt(a); }
CLEAVE_HD double magnitude(double a) { return std::fabs(a); }

// The same in single precision, where every argument is a float.
template <std::same_as<float> Float>
CLEAVE_HD Float mul_add(Float a, Float b, Float c) {
  return std::fma(a, b, c);
}
template <std::same_as<float> Float>
CLEAVE_HD Float larger(Float a, Float b) {
  return a > b ? a : b;
}
template <std::same_as<float> Float>
CLEAVE_HD Float smaller(Float a, Float b) {
  return a < b ? a : b;
}
template <std::same_as<float> Float>
CLEAVE_HD Float positive_part(Float a) {
  return larger(a, 0.0F);
}
template <std::same_as<float> Float>
CLEAVE_HD Float square_root(Float a) {
  return std::sqrt(a);
}
template <std::same_as<float> Float>
CLEAVE_HD Float magnitude(Float a) {
  return std::fabs(a);
}

/// `Real` is a double or a float, or a SIMD pack of them on the CPU. Aligned so that a GPU loads it in one piece.
template <class Real>
struct alignas(alignof(Real) < 16 ? 2 * alignof(Real) : alignof(Real)) Vector2 {
  Real x, y;

  CLEAVE_HD Real& operator[](int component) { return component == 0 ? x : y; }
  CLEAVE_HD const Real& operator[](int component) const { return component == 0 ? x : y; }
  friend CLEAVE_HD Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.y + b.y}; }
  friend CLEAVE_HD Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.y - b.y}; }
  friend CLEAVE_HD Vector2 operator-(Vector2 a) { return {-a.x, -a.y}; }
  friend CLEAVE_HD Vector2 operator*(Real s, Vector2 a) { return {s * a.x, s * a.y}; }
  friend CLEAVE_HD bool operator==(Vector2 a, Vector2 b) { return a.x == b.x && a.y == b.y; }
  CLEAVE_HD Vector2& operator+=(Vector2 b) { return *this = *this + b; }
  CLEAVE_HD Vector2& operator-=(Vector2 b) { return *this = *this - b; }
};
using Vec2 = Vector2<double>;
using RoughVec2 = Vector2<float>;

CLEAVE_HD float rough(double a) { return static_cast<float>(a); }
CLEAVE_HD RoughVec2 rough(Vec2 a) { return {rough(a.x), rough(a.y)}; }
CLEAVE_HD Vec2 widened(RoughVec2 a) { return {a.x, a.y}; }

template <class Real>
CLEAVE_HD Vector2<Real> mul_add(std::type_identity_t<Real> s, Vector2<Real> a, Vector2<Real> b) {
  return {mul_add(s, a.x, b.x), mul_add(s, a.y, b.y)};
}

template <class Real>
CLEAVE_HD Real dot(Vector2<Real> a, Vector2<Real> b) {
  return mul_add(a.x, b.x, a.y * b.y);
}

/// Not fused, so that it is exactly zero for equal vectors and changes sign exactly when they swap.
template <class Real>
CLEAVE_HD Real cross(Vector2<Real> a, Vector2<Real> b) {
  return a.x * b.y - a.y * b.x;
}

template <class Real = double>
CLEAVE_HD Real norm(Vector2<Real> a) {
  return square_root(dot(a, a));
}

/// A quarter turn clockwise: the outward normal of a side that runs counter-clockwise around its element.
template <class Real = double>
CLEAVE_HD Vector2<Real> turn_right(Vector2<Real> a) {
  return {a.y, -a.x};
}

template <class Real = double>
CLEAVE_HD Vector2<Real> turn_left(Vector2<Real> a) {
  return {-a.y, a.x};
}

}  // namespace cleave
