#pragma once

#include "kernels/materials/curved_law.hpp"
#include "topology/core/elementary.hpp"

namespace cleave {

/// An exponential decay, lowered by a thousandth of the strength so that it reaches zero and the facet can break.
class ExponentialCurve {
 public:
  static LawDescription describe() { return {"exponential", {}}; }

  CLEAVE_HD explicit ExponentialCurve(const CohesiveLaw& /*law*/) {}

  static CLEAVE_HD double traction_at(double place) { return (1 + kDrop) * portable::exp(-kDecay * place) - kDrop; }
  static CLEAVE_HD double place_of(double traction) { return portable::log((1 + kDrop) / (traction + kDrop)) / kDecay; }
  static CLEAVE_HD double area_to(CurvePoint point) { return (1 - point.traction) / kDecay - kDrop * point.place; }
  static CLEAVE_HD double initial_slope() { return (1 + kDrop) * kDecay; }

 private:
  static constexpr double kDrop = 1e-3;
  static constexpr double kDecay = 6.90875477931522;  // log((1 + kDrop) / kDrop)
};

using ExponentialLaw = CurvedLaw<ExponentialCurve>;

}  // namespace cleave
