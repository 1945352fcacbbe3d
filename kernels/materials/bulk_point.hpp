#pragma once

#include <concepts>

#include "kernels/materials/bulk_parameters.hpp"
#include "kernels/materials/elastic.hpp"
#include "topology/core/elementary.hpp"
#include "topology/core/vec3.hpp"

// What every bulk law but Hooke's provides. Such a law is isotropic, so it sees only the three principal values of the
// elastic strain, and gives those of the stress. In finite kinematics these are the logarithmic strain and Kirchhoff's
// stress, in which plastic flow takes the same form as at small strain. A law is a struct, listed in bulk_laws.hpp,
// with:
//
//   describe()                           its name and its own keys in a case file
//   elasticity(lame, strain)             the stress and the energy
//   flow(constants, strain, hardening)   the part of a trial strain that becomes plastic in this step
//   kHeats                               true, only if it is a HeatingLaw
//   kKeepsVolume                         true, only if it is a VolumeKeepingLaw
namespace cleave {

struct BulkConstants {
  Lame<double> lame;  // of three dimensions, also in plane stress
  const double* parameters;
  const Vec2* curve;
  int curve_points;
  double density;
  double dt;
};

/// What a point remembers of its flow, besides the shape that it has taken.
struct Hardening {
  double plastic_strain;  // the equivalent one
  double temperature_rise;
};

struct PrincipalStress {
  Vec3 stress;
  double energy;  // per undeformed volume
};

CLEAVE_HD double trace(Vec3 values) { return values.x + values.y + values.z; }
CLEAVE_HD Vec3 isotropic(double value) { return {value, value, value}; }
CLEAVE_HD Vec3 deviator(Vec3 values) { return values - isotropic(1.0 / 3 * trace(values)); }

/// Hooke's law between the principal values: at large strain, Hencky's. The plastic laws inherit it.
struct HenckyElasticity {
  static CLEAVE_HD PrincipalStress elasticity(Lame<double> lame, Vec3 strain) {
    const Vec3 stress = mul_add(2 * lame.mu, strain, isotropic(lame.lambda * trace(strain)));
    return {stress, 0.5 * dot(stress, strain)};
  }
};

/// Such a law must say that it `yields`.
template <class Law>
concept PlasticLaw = std::derived_from<Law, HenckyElasticity>;

/// Only such a law changes Hardening::temperature_rise, and it must say that it `heats`.
template <class Law>
concept HeatingLaw = Law::kHeats;

/// Its flow has no trace, which saves storing one of its strains.
template <class Law>
concept VolumeKeepingLaw = Law::kKeepsVolume;

inline constexpr double kLargestParameter = 1e60;

inline BulkKey positive_key(std::string_view name, std::optional<double> fallback = {}) {
  return {name, fallback, 1 / kLargestParameter, kLargestParameter, "Use a positive number"};
}
inline BulkKey not_negative_key(std::string_view name, std::optional<double> fallback = {}) {
  return {name, fallback, 0, kLargestParameter, "Use 0 or a positive number"};
}
inline BulkKey as_stress(BulkKey key) {
  key.is_stress = true;
  return key;
}

}  // namespace cleave
