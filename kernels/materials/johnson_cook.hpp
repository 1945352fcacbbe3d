#pragma once

#include "kernels/materials/von_mises.hpp"
#include "kernels/math/root.hpp"

namespace cleave {

/// Von Mises flow at Johnson and Cook's (1983) yield stress, (a + b strain^n) (1 + c ln(rate / reference_rate))
/// (1 - homologous temperature^m). A rate below the reference counts as that. All plastic work heats its own point.
struct JohnsonCook : HenckyElasticity {
  static constexpr bool kHeats = true, kKeepsVolume = true;

  static BulkDescription describe() {
    return {.name = "von_mises",
            .table = "johnson_cook",
            .keys = {as_stress(positive_key("johnson_cook.a")),
                     as_stress(not_negative_key("johnson_cook.b")),
                     positive_key("johnson_cook.n"),
                     not_negative_key("johnson_cook.c", 0),
                     positive_key("johnson_cook.m", 0),
                     positive_key("johnson_cook.reference_rate", 1),
                     {"johnson_cook.room", kAbsent, -kLargestParameter, kLargestParameter, "Use a finite number"},
                     positive_key("johnson_cook.melting", 0),
                     positive_key("heat_capacity", 0)},
            .prepare = prepare,
            .yields = true,
            .heats = kHeats};
  }

  static CLEAVE_HD_OUTLINED Vec3 flow(const BulkConstants& constants, Vec3 strain, Hardening& hardening) {
    const double* const p = constants.parameters;
    const double relief = 3 * constants.lame.mu;
    const double so_far = hardening.plastic_strain;
    const bool softens = p[kM] > 0;
    const double softening =
        softens ? positive_part(1 - power(hardening.temperature_rise / (p[kMelting] - p[kRoom]), p[kM])) : 1;
    const auto yield_stress = [&](double flow) {
      const double rate = flow / (constants.dt * p[kReferenceRate]);
      return mul_add(p[kB], power(so_far + flow, p[kN]), p[kA]) *
             (rate > 1 ? mul_add(p[kC], portable::log1p(rate - 1), 1) : 1) * softening;
    };
    return radial_return(constants.lame, strain, hardening, [&](double stress) {
      const double most = (stress - yield_stress(0)) / relief;
      if (!(most > 0)) return 0.0;
      const auto excess = [&](double flow) {
        return mul_add(relief, flow, yield_stress(positive_part(flow))) - stress;
      };
      const double flow = positive_part(find_root(excess, 0, relief, 1e-9 * stress));
      if (softens)
        hardening.temperature_rise += (stress - relief * flow) * flow / (constants.density * p[kHeatCapacity]);
      return flow;
    });
  }

 private:
  enum : std::uint8_t { kA, kB, kN, kC, kM, kReferenceRate, kRoom, kMelting, kHeatCapacity };
  static constexpr double kAbsent = 2 * kLargestParameter;

  static CLEAVE_HD double power(double base, double exponent) {
    return base > 0 ? portable::exp(exponent * (base < 1e-6 ? portable::log(base) : portable::log1p(base - 1))) : 0;
  }

  static std::optional<BulkObjection> prepare(BulkLaw& law) {
    const BulkParameters& p = law.parameters;
    if (p[kM] == 0 && p[kRoom] == kAbsent && p[kMelting] == 0) return std::nullopt;
    if (p[kM] == 0 || p[kRoom] == kAbsent || p[kMelting] == 0) {
      return {{"johnson_cook", "softening by heat needs m, room and melting", "Give all three, or none of them"}};
    }
    if (p[kMelting] <= p[kRoom]) return {{"johnson_cook", "melting is not above room", "Give both on the same scale"}};
    if (p[kHeatCapacity] > 0) return std::nullopt;
    return {{"heat_capacity", "this key is missing, and plastic work heats the material through it",
             "Add it, such as heat_capacity = 450, or remove m, room and melting from johnson_cook"}};
  }
};

}  // namespace cleave
