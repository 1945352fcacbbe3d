#include "kernels/materials/solid_stiffness.hpp"

#include <numbers>

#include "kernels/math/spectrum.hpp"
#include "topology/core/elementary.hpp"

namespace cleave::solids {

SolidStiffness solid_stiffness(Lame<double> lame) {
  const double normal = lame.lambda + 2 * lame.mu;
  return {Mat3{}.plus_identity(), {{normal, normal, normal}, lame.lambda * Vec3{1, 1, 1}}, 2 * lame.mu * Vec3{1, 1, 1}};
}

SolidStiffness solid_stiffness(const Orthotropy& constants, Vec3 euler_angles) {
  const auto turn = [](double degrees, bool about_z) {
    const double c = portable::cos(std::numbers::pi / 180 * degrees),
                 s = portable::sin(std::numbers::pi / 180 * degrees);
    return about_z ? Mat3{{c, s, 0}, {-s, c, 0}, {0, 0, 1}} : Mat3{{1, 0, 0}, {0, c, s}, {0, -s, c}};
  };
  const Stiffness own = orthotropic_stiffness(constants, 0);
  const auto [g12, g13, g23] = constants.shear;
  return {turn(euler_angles.x, true) * turn(euler_angles.y, false) * turn(euler_angles.z, true),
          {{own.xx.x, own.yy.y, own.across}, {own.xx.y, own.zz.y, own.zz.x}},
          2.0 * Vec3{g12, g23, g13}};
}

SolidStiffness compliance_of(const SolidStiffness& stiffness) {
  const double unit = 1 / stiffness.normal.trace();  // so that no product overflows
  const Mat3 normal = unit * stiffness.normal.matrix();
  const auto [xy, yz, xz] = stiffness.shear;
  return {
      stiffness.axes, unit / normal.determinant() * Symmetric3::part_of(normal.cofactors()), {1 / xy, 1 / yz, 1 / xz}};
}

Lame<double> isotropic_bound(const SolidStiffness& stiffness) {
  // An isotropic material has the stiffness 3 K in a swelling, and 2 mu in any strain at right angles to that.
  const Vec3 swelling = std::numbers::inv_sqrt3 * Vec3{1, 1, 1};
  const Vec3 stress = stiffness.normal.matrix() * swelling;
  const double own = dot(stress, swelling), coupling = norm(stress - own * swelling);
  const Mat3 without_swelling = Symmetric3{2.0 / 3 * Vec3{1, 1, 1}, -1.0 / 3 * Vec3{1, 1, 1}}.matrix();
  const double stretching = Spectrum(stiffness.normal.pushed_by(without_swelling)).largest() + coupling;
  const double two_mu = larger(larger(stretching, stiffness.shear.x), larger(stiffness.shear.y, stiffness.shear.z));
  return {(own + coupling - two_mu) / 3, 0.5 * two_mu};
}

Symmetric3 solid_impedance(const SolidStiffness& stiffness, double density, Vec3 normal) {
  const auto traction = [&](Vec3 motion) {
    return stiffness.times(Symmetric3::part_of({normal.x * motion, normal.y * motion, normal.z * motion})).matrix() *
           normal;
  };
  const Spectrum christoffel(Symmetric3::part_of({traction({1, 0, 0}), traction({0, 1, 0}), traction({0, 0, 1})}));
  const Vec3 squares = density * christoffel.values();
  return christoffel.compose({std::sqrt(squares.x), std::sqrt(squares.y), std::sqrt(squares.z)});
}

}  // namespace cleave::solids
