#include "kernels/materials/stiffness.hpp"

#include "topology/core/elementary.hpp"

namespace cleave {
namespace {

using Rows3 = std::array<Vec3, 3>;

double determinant(const Rows3& rows) { return dot(rows[0], cross(rows[1], rows[2])); }

/// Of a symmetric matrix.
Rows3 inverse(const Rows3& rows) {
  const double scale = 1 / determinant(rows);
  return {scale * cross(rows[1], rows[2]), scale * cross(rows[2], rows[0]), scale * cross(rows[0], rows[1])};
}

Vec3 times(const Rows3& rows, Vec3 vector) {
  return {dot(rows[0], vector), dot(rows[1], vector), dot(rows[2], vector)};
}

/// For the three normal stresses, in units of 1 / E1, so that no product overflows.
Rows3 normal_compliance(const Orthotropy& constants) {
  const auto& [young, poisson, shear] = constants;
  const double second = young[0] / young[1];
  return {{{1, -poisson[0], -poisson[1]},
           {-poisson[0], second, -poisson[2] * second},
           {-poisson[1], -poisson[2] * second, young[0] / young[2]}}};
}

/// The stiffness between two strains of the plane.
double work_of(const Stiffness& stiffness, Vec3 a, Vec3 b) { return dot(a, stiffness.in_plane(b, 0)); }

}  // namespace

Stiffness isotropic_stiffness(double young, double poisson) {
  const auto [lambda, mu] = lame_constants(young, poisson, false);
  const double normal = lambda + 2 * mu;
  return {{normal, lambda, 0}, {lambda, normal, 0}, {0, 0, mu}, {lambda, lambda, 0}, normal};
}

bool is_stable(const Orthotropy& constants) {
  const Rows3 compliance = normal_compliance(constants);
  return compliance[1].y > compliance[0].y * compliance[0].y &&
         determinant(compliance) > 1e-9 * compliance[1].y * compliance[2].z;
}

Stiffness orthotropic_stiffness(const Orthotropy& constants, double degrees) {
  Rows3 normal = inverse(normal_compliance(constants));
  for (Vec3& row : normal) row = constants.young[0] * row;
  const Stiffness own{{normal[0].x, normal[0].y, 0},
                      {normal[0].y, normal[1].y, 0},
                      {0, 0, constants.shear[0]},
                      {normal[0].z, normal[1].z, 0},
                      normal[2].z};
  const double c = portable::cos(std::numbers::pi / 180 * degrees);
  const double s = portable::sin(std::numbers::pi / 180 * degrees);
  // Each unit strain of x and y, in the material's axes.
  const Rows3 turned{{{c * c, s * s, -2 * c * s}, {s * s, c * c, 2 * c * s}, {c * s, -c * s, c * c - s * s}}};
  const auto row = [&](int k) { return times(turned, own.in_plane(turned[k], 0)); };
  return {row(0), row(1), row(2), times(turned, own.zz), own.across};
}

Stiffness condensed(const Stiffness& stiffness) {
  const Vec3 relief = 1 / stiffness.across * stiffness.zz;
  return {stiffness.xx - stiffness.zz.x * relief,
          stiffness.yy - stiffness.zz.y * relief,
          stiffness.xy - stiffness.zz.z * relief,
          {0, 0, 0},
          stiffness.across};
}

Lame<double> bounding_constants(const Stiffness& stiffness) {
  // These are at right angles, and an isotropic material has the stiffness lambda + mu in one and mu in the others.
  const Vec3 swell{0.5, 0.5, 0}, stretch{0.5, -0.5, 0}, shear{0, 0, 1};
  const auto between = [&](Vec3 a, Vec3 b) { return work_of(stiffness, a, b); };
  const double coupling = norm(Vec2{between(swell, stretch), between(swell, shear)});
  const double a = between(stretch, stretch), b = between(shear, shear);
  const double mu = 0.5 * (a + b) + norm(Vec2{0.5 * (a - b), between(stretch, shear)}) + coupling;
  return {between(swell, swell) + coupling - mu, mu};
}

PlaneTensor strain_under(const Stiffness& stiffness, const PlaneTensor& stress, bool has_across) {
  const Stiffness plane = has_across ? condensed(stiffness) : stiffness;
  const double scale = 1 / stiffness.across;
  const Vec3 load = Vec3{stress.xx, stress.yy, stress.xy} - (has_across ? scale * stress.zz : 0) * stiffness.zz;
  const Vec3 strain = times(inverse({scale * plane.xx, scale * plane.yy, scale * plane.xy}), scale * load);
  return {strain.x, strain.y, has_across ? scale * stress.zz + stiffness.thinning(strain) : 0, 0.5 * strain.z};
}

Symmetric2<double> impedance(const Stiffness& stiffness, double density, Vec2 normal) {
  const Vec3 along_x{normal.x, 0, normal.y}, along_y{0, normal.y, normal.x};
  // The square root of Christoffel's tensor, times that of the density.
  const double xx = work_of(stiffness, along_x, along_x), yy = work_of(stiffness, along_y, along_y);
  const double xy = work_of(stiffness, along_x, along_y);
  const double root = std::sqrt(xx * yy - xy * xy);
  const double scale = std::sqrt(density / (xx + yy + 2 * root));
  return {scale * (xx + root), scale * (yy + root), scale * xy};
}

}  // namespace cleave
