#pragma once

#include "kernels/materials/elastic.hpp"
#include "kernels/materials/stiffness.hpp"
#include "kernels/math/mat3.hpp"

// Hooke's law in three dimensions.

namespace cleave::solids {

CLEAVE_HD Symmetric3 hooke_stress(Lame<double> lame, const Symmetric3& strain) {
  const double volumetric = lame.lambda * strain.trace(), two_mu = lame.mu + lame.mu;
  return {mul_add(two_mu, strain.normal, Vec3{volumetric, volumetric, volumetric}), two_mu * strain.shear};
}

/// Green's in finite kinematics. `h` is the displacement gradient.
CLEAVE_HD Symmetric3 strain_in(const Mat3& h, bool finite) {
  const Symmetric3 small = Symmetric3::part_of(h);
  return finite ? small + 0.5 * Symmetric3::square_of(h) : small;
}

/// Force per undeformed area, from the stress that goes with strain_in.
CLEAVE_HD Mat3 nominal_of(const Symmetric3& stress, const Mat3& h, bool finite) {
  return finite ? h.plus_identity() * stress.matrix() : stress.matrix();
}

/// A stiffness, or its inverse.
struct SolidStiffness {
  Mat3 axes;          // the material's
  Symmetric3 normal;  // between the normal strains and stresses along those
  Vec3 shear;         // each shear stress for a unit of the tensor's shear

  [[nodiscard]] CLEAVE_HD Symmetric3 times(const Symmetric3& strain) const {
    const Symmetric3 own = strain.pushed_by(axes.transposed());
    const Vec3 sheared{shear.x * own.shear.x, shear.y * own.shear.y, shear.z * own.shear.z};
    return Symmetric3{normal.matrix() * own.normal, sheared}.pushed_by(axes);
  }
};

SolidStiffness solid_stiffness(Lame<double> lame);

/// With Bunge's angles, in degrees: the axes turn about z, then about their own first, and then about their own third.
SolidStiffness solid_stiffness(const Orthotropy& constants, Vec3 euler_angles);

SolidStiffness compliance_of(const SolidStiffness& stiffness);

/// Isotropic constants that store at least as much energy in any strain.
Lame<double> isotropic_bound(const SolidStiffness& stiffness);

/// The traction of a plane wave that leaves through a face, for each unit of its particle velocity.
Symmetric3 solid_impedance(const SolidStiffness& stiffness, double density, Vec3 normal);

}  // namespace cleave::solids
