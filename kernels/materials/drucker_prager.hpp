#pragma once

#include "kernels/materials/bulk_point.hpp"

namespace cleave {

/// Perfect plasticity on the cone sqrt(J2) + alpha I1 = k, with flow along the normal of sqrt(J2) + beta I1. The three
/// constants are those with which steady flow in plane strain has Mohr-Coulomb's strength and dilation.
struct DruckerPrager : HenckyElasticity {
  static BulkDescription describe() {
    const char* const cure = "Use an angle in degrees, from 0 to 89";
    return {.name = "drucker_prager",
            .keys = {as_stress(not_negative_key("cohesion")),
                     {"friction_angle", {}, 0, 89, cure},
                     {"dilation_angle", 0, 0, 89, cure}},
            .prepare = prepare,
            .yields = true};
  }

  static CLEAVE_HD Vec3 flow(const BulkConstants& constants, Vec3 strain, Hardening& hardening) {
    const double* const p = constants.parameters;
    const double mu = constants.lame.mu;
    const double bulk = mul_add(2.0 / 3, mu, constants.lame.lambda);
    const Vec3 distortion = deviator(strain);
    const double shear = mu * std::sqrt(2 * dot(distortion, distortion));
    const double excess = shear + 3 * p[kAlpha] * bulk * trace(strain) - p[kStrength];
    if (!(excess > 0)) return {0, 0, 0};
    const double multiplier = excess / mul_add(9 * bulk, p[kAlpha] * p[kBeta], mu);
    const bool is_at_apex = mu * multiplier >= shear && p[kAlpha] > 0;
    const double share = is_at_apex ? 1 : mu * multiplier / shear;
    hardening.plastic_strain += share * shear / (std::numbers::sqrt3 * mu);
    return is_at_apex ? strain - isotropic(p[kStrength] / (9 * p[kAlpha] * bulk))
                      : share * distortion + isotropic(p[kBeta] * multiplier);
  }

 private:
  enum : std::uint8_t { kCohesion, kFriction, kDilation, kAlpha, kBeta, kStrength };

  static std::optional<BulkObjection> prepare(BulkLaw& law) {
    BulkParameters& p = law.parameters;
    if (p[kDilation] > p[kFriction]) {
      return {{"dilation_angle", "it is above friction_angle, so flow would create energy", "Use at most that angle"}};
    }
    if (p[kCohesion] == 0 && p[kFriction] == 0) {
      return {{"cohesion", "with no friction either, the material has no strength", "Raise it, or friction_angle"}};
    }
    constexpr double kRadians = std::numbers::pi / 180;
    const double friction = portable::sin(kRadians * p[kFriction]);
    const double dilation = portable::sin(kRadians * p[kDilation]);
    p[kBeta] = dilation / std::sqrt(9 + 3 * dilation * dilation);
    const double scale = 1 / (std::sqrt(1 - 3 * p[kBeta] * p[kBeta]) + p[kBeta] * friction);
    p[kAlpha] = scale * friction / 3;
    p[kStrength] = scale * p[kCohesion] * portable::cos(kRadians * p[kFriction]);
    return std::nullopt;
  }
};

}  // namespace cleave
