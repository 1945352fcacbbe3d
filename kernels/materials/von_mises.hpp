#pragma once

#include <algorithm>

#include "kernels/materials/bulk_point.hpp"
#include "kernels/math/inverse_root.hpp"

namespace cleave {

/// Returns a trial strain along its deviator. `flow_under(stress)` gives the equivalent plastic strain that a trial von
/// Mises stress causes, if that is positive; each unit of it relieves 3 mu of that stress.
template <class Flow>
CLEAVE_HD Vec3 radial_return(Lame<double> lame, Vec3 strain, Hardening& hardening, const Flow& flow_under) {
  const Vec3 distortion = deviator(strain);
  const double squared = 2.0 / 3 * dot(distortion, distortion), per_equivalent = inverse_root(squared);
  // With no branch, which would hold up a GPU.
  const double flow = positive_part(flow_under(3 * lame.mu * squared * per_equivalent));
  hardening.plastic_strain += flow;
  return flow * per_equivalent * distortion;
}

/// The yield stress rises linearly with the plastic strain, or along a curve of straight pieces that ends level.
struct VonMises : HenckyElasticity {
  static constexpr bool kKeepsVolume = true;

  static BulkDescription describe() {
    BulkKey hardening = as_stress(not_negative_key("hardening", 0));
    hardening.takes_curve = true;
    return {.name = "von_mises",
            .keys = {as_stress(positive_key("yield_stress", 0)), hardening},
            .prepare = prepare,
            .yields = true};
  }

  static CLEAVE_HD Vec3 flow(const BulkConstants& constants, Vec3 strain, Hardening& hardening) {
    const double relief = 3 * constants.lame.mu;
    const double so_far = hardening.plastic_strain;
    return radial_return(constants.lame, strain, hardening, [&](double stress) {
      const Piece piece = piece_that_holds(constants, mul_add(relief, so_far, stress), relief);
      return (stress - mul_add(piece.slope, so_far - piece.start.x, piece.start.y)) * (1 / (relief + piece.slope));
    });
  }

 private:
  enum : std::uint8_t { kYieldStress, kSlope };

  struct Piece {
    Vec2 start;
    double slope;
  };

  /// The return keeps stress + relief x plastic strain, which rises along the curve, so that `sum` picks the piece.
  static CLEAVE_HD Piece piece_that_holds(const BulkConstants& constants, double sum, double relief) {
    if (constants.curve_points == 0) return {{0, constants.parameters[kYieldStress]}, constants.parameters[kSlope]};
    int low = 0;
    for (int high = constants.curve_points; high - low > 1;) {
      const int middle = (low + high) / 2;
      (mul_add(relief, constants.curve[middle].x, constants.curve[middle].y) <= sum ? low : high) = middle;
    }
    const Vec2 start = constants.curve[low];
    if (low + 1 == constants.curve_points) return {start, 0};
    const Vec2 run = constants.curve[low + 1] - start;
    return {start, run.y / run.x};
  }

  static std::optional<BulkObjection> prepare(BulkLaw& law) {
    const double yield_stress = law.parameters[kYieldStress];
    std::vector<Vec2>& curve = law.curve;
    if (curve.empty() || curve.front().x > 0) {
      if (yield_stress == 0) {
        return {{"yield_stress", "this key is missing",
                 "Add it, such as yield_stress = 250e6, or start the curve of hardening at a plastic strain of 0"}};
      }
      if (!curve.empty()) curve.insert(curve.begin(), {0, yield_stress});
    } else if (yield_stress > 0 && curve.front().y != yield_stress) {
      return {{"hardening", "its stress at a plastic strain of 0 differs from yield_stress", "Remove yield_stress"}};
    }
    if (curve.empty() || (curve.front().y > 0 && std::ranges::is_sorted(curve, {}, &Vec2::y))) return std::nullopt;
    return {{"hardening", "its stress must start above zero and never fall",
             "Give the true stress against the true plastic strain, and leave failure to [[cohesive]]"}};
  }
};

}  // namespace cleave
