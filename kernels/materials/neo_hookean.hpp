#pragma once

#include "kernels/materials/bulk_point.hpp"

namespace cleave {

/// The energy is mu (I1 - 3) / 2 - mu ln J + lambda (ln J)^2 / 2, which has no bound as the volume J goes to zero.
struct NeoHookean {
  static BulkDescription describe() { return {.name = "neo_hookean"}; }

  static CLEAVE_HD PrincipalStress elasticity(Lame<double> lame, Vec3 strain) {
    const Vec3 stretched{portable::expm1(2 * strain.x), portable::expm1(2 * strain.y), portable::expm1(2 * strain.z)};
    const double log_volume = trace(strain);
    return {isotropic(lame.lambda * log_volume) + lame.mu * stretched,
            lame.mu * (0.5 * trace(stretched) - log_volume) + 0.5 * lame.lambda * log_volume * log_volume};
  }

  static CLEAVE_HD Vec3 flow(const BulkConstants& /*constants*/, Vec3 /*strain*/, Hardening& /*hardening*/) {
    return {0, 0, 0};
  }
};

}  // namespace cleave
