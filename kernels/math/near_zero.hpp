#pragma once

#include "topology/core/elementary.hpp"
#include "topology/core/vec3.hpp"

// log1p and expm1 of several numbers that are mostly small, such as a metal's elastic strains and one step's flow. A
// short series then gives all their digits, with no division and one branch. The rest is outlined, to keep kernels
// small.
namespace cleave {

template <class Real>
CLEAVE_HD_OUTLINED Real outlined_log1p(Real x) {
  return portable::log1p(x);
}

CLEAVE_HD Vec3 log1p_of_each(Vec3 x) { return {outlined_log1p(x.x), outlined_log1p(x.y), outlined_log1p(x.z)}; }

template <class Pair>
CLEAVE_HD_OUTLINED Pair expm1_of_each(Pair x) {
  return {portable::expm1(x.x), portable::expm1(x.y)};
}

inline constexpr double kLogSeriesReach = 0x1p-5;

CLEAVE_HD double log1p_series(double x) {
  return mul_add(x * x,
                 portable::detail::polynomial(x, -1.0 / 2, 1.0 / 3, -1.0 / 4, 1.0 / 5, -1.0 / 6, 1.0 / 7, -1.0 / 8,
                                              1.0 / 9, -1.0 / 10),
                 x);
}

CLEAVE_HD double log1p_near_zero(double x) {
  return std::fabs(x) < kLogSeriesReach ? log1p_series(x) : outlined_log1p(x);
}

CLEAVE_HD Vec3 log1p_near_zero(Vec3 x) {
  if (!(dot(x, x) < kLogSeriesReach * kLogSeriesReach)) return log1p_of_each(x);
  return {log1p_series(x.x), log1p_series(x.y), log1p_series(x.z)};
}

CLEAVE_HD Vec2 expm1_near_zero(Vec2 x) {
  if (!(dot(x, x) < 0x1p-14)) return expm1_of_each(x);
  const auto series = [](double v) {
    return mul_add(v * v, portable::detail::polynomial(v, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720), v);
  };
  return {series(x.x), series(x.y)};
}

}  // namespace cleave
