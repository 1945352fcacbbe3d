#pragma once

#include "kernels/math/mat2.hpp"

// Hooke's law, or in finite kinematics St Venant-Kirchhoff's: the same law between Green's strain and the second
// Piola-Kirchhoff stress, so that a spinning body carries no false stress. `h` is the displacement gradient.
namespace cleave {

/// The in-plane constants [Pa]. In plane stress `lambda` is the reduced one.
template <class Real>
struct alignas(2 * sizeof(double) < alignof(Real) ? alignof(Real) : 2 * sizeof(double)) Lame {
  Real lambda, mu;
};

inline Lame<double> lame_constants(double young, double poisson, bool plane_stress) {
  return {young * poisson / ((1 + poisson) * (1 - (plane_stress ? 1 : 2) * poisson)), young / (2 * (1 + poisson))};
}

template <class Real>
struct Strain {
  Real xx, yy;
  Real shear;  // the engineering shear, twice the tensor's
};

template <bool kFinite, class Real>
CLEAVE_HD Strain<Real> strain_of(const Matrix2<Real>& h) {
  if constexpr (kFinite) {
    const Real half = 0.5;
    return {mul_add(half, dot(h.x, h.x), h.x.x), mul_add(half, dot(h.y, h.y), h.y.y), (h.x.y + h.y.x) + dot(h.x, h.y)};
  } else {
    return {h.x.x, h.y.y, h.x.y + h.y.x};
  }
}

/// The strain that heat alone would give a point, in every direction. Only what is left of the strain makes stress.
template <class Real>
struct ThermalStrain {
  Real strain;
  Real blocked;  // the part that it is denied across the plane: all in plane strain, none in plane stress
};

/// Stands in for a ThermalStrain or an ElementThermalStrain where there is no heat, and costs nothing.
struct Unheated {
  CLEAVE_HD Unheated operator[](int /*side*/) const { return {}; }
};

template <class Real>
struct ElasticStrain {
  Strain<Real> in_plane;
  Real trace;  // what lambda multiplies
};

template <class Real>
CLEAVE_HD ElasticStrain<Real> elastic_strain(Strain<Real> strain, Unheated /*heat*/) {
  return {strain, strain.xx + strain.yy};
}

template <class Real>
CLEAVE_HD ElasticStrain<Real> elastic_strain(Strain<Real> strain, ThermalStrain<Real> heat) {
  const Strain<Real> left{strain.xx - heat.strain, strain.yy - heat.strain, strain.shear};
  return {left, (left.xx + left.yy) - heat.blocked};
}

template <class Real, class Heat = Unheated>
CLEAVE_HD Symmetric2<Real> elastic_stress(Lame<Real> lame, Strain<Real> total, Heat heat = {}) {
  const ElasticStrain<Real> elastic = elastic_strain(total, heat);
  const Strain<Real>& strain = elastic.in_plane;
  const Real volumetric = lame.lambda * elastic.trace;
  const Real two_mu = lame.mu + lame.mu;
  return {mul_add(two_mu, strain.xx, volumetric), mul_add(two_mu, strain.yy, volumetric), lame.mu * strain.shear};
}

/// The constants of the plane for a material that is not isotropic [Pa]: each stress for a unit of each strain.
template <class Real>
struct PlaneStiffness {
  Vector2<Real> normal;    // xx for xx, and yy for yy
  Vector2<Real> coupling;  // xx and yy for the shear
  Vector2<Real> others;    // xx for yy, and the shear for itself
};

template <class Real>
CLEAVE_HD Symmetric2<Real> elastic_stress(const PlaneStiffness<Real>& c, Strain<Real> strain, Unheated /*heat*/ = {}) {
  return {mul_add(c.normal.x, strain.xx, mul_add(c.others.x, strain.yy, c.coupling.x * strain.shear)),
          mul_add(c.normal.y, strain.yy, mul_add(c.others.x, strain.xx, c.coupling.y * strain.shear)),
          mul_add(c.coupling.x, strain.xx, mul_add(c.coupling.y, strain.yy, c.others.y * strain.shear))};
}

/// Across the plane, in plane strain.
template <class Real>
CLEAVE_HD Real stress_across(Lame<Real> lame, Strain<Real> total, ThermalStrain<Real> heat) {
  return lame.lambda * elastic_strain(total, heat).trace - (lame.mu + lame.mu) * heat.blocked;
}

/// Force per undeformed area: the first Piola-Kirchhoff stress. `constants` are a Lame or a PlaneStiffness.
template <bool kFinite, class Real, class Heat = Unheated, class Constants = Lame<Real>>
CLEAVE_HD Matrix2<Real> nominal_stress(const Constants& constants, const Matrix2<Real>& h, Heat heat = {}) {
  const Symmetric2<Real> s = elastic_stress(constants, strain_of<kFinite>(h), heat);
  const Matrix2<Real> stress{{s.xx, s.xy}, {s.xy, s.yy}};
  if constexpr (kFinite) {
    return add_outer(add_outer(stress, h.x, stress.x), h.y, stress.y);
  } else {
    return stress;
  }
}

/// Per undeformed volume [J/m^3].
template <bool kFinite, class Real = double>
CLEAVE_HD Real strain_energy_density(Lame<Real> lame, const Matrix2<Real>& h, ThermalStrain<Real> heat = {}) {
  const Strain<Real> total = strain_of<kFinite>(h);
  const Strain<Real> strain = elastic_strain(total, heat).in_plane;
  const Symmetric2<Real> stress = elastic_stress(lame, total, heat);
  return Real(0.5) * (mul_add(stress.xx, strain.xx, mul_add(stress.yy, strain.yy, stress.xy * strain.shear)) -
                      stress_across(lame, total, heat) * heat.blocked);
}

/// How fast that energy rises with the thermal strain, at a fixed strain: minus the trace of the stress.
template <bool kFinite>
CLEAVE_HD double thermal_energy_slope(Lame<double> lame, const Mat2& h, ThermalStrain<double> heat, bool plane_stress) {
  const Strain<double> strain = strain_of<kFinite>(h);
  const Symmetric2<double> stress = elastic_stress(lame, strain, heat);
  return -(stress.xx + stress.yy + (plane_stress ? 0 : stress_across(lame, strain, heat)));
}

using CauchyStress = PlaneTensor;

/// Force per present area, as files show it.
CLEAVE_HD CauchyStress cauchy_stress(Lame<double> lame, const Mat2& h, bool finite, bool plane_stress,
                                     ThermalStrain<double> heat = {}) {
  const Strain<double> strain = finite ? strain_of<true>(h) : strain_of<false>(h);
  const double zz = plane_stress ? 0 : stress_across(lame, strain, heat);
  if (!finite) {
    const Symmetric2<double> stress = elastic_stress(lame, strain, heat);
    return {stress.xx, stress.yy, zz, stress.xy};
  }
  const Mat2 f{{1 + h.x.x, h.x.y}, {h.y.x, 1 + h.y.y}};
  const Mat2 p = nominal_stress<true>(lame, h, heat);
  const double volumetric = lame.lambda * elastic_strain(strain, heat).trace;
  // A sheet stretched so far that the law leaves it no thickness still gets a finite stress.
  const double thinning = plane_stress ? std::sqrt(larger(1 + 2 * heat.strain - volumetric / lame.mu, 1e-6)) : 1;
  const double per_volume = 1 / (cross(f.x, f.y) * thinning);
  const Mat2 stress = add_outer(outer(p.x, f.x), p.y, f.y);
  return {per_volume * stress.x.x, per_volume * stress.y.y, per_volume * zz, per_volume * stress.x.y};
}

}  // namespace cleave
