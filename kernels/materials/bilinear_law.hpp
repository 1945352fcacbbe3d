#pragma once

#include "kernels/materials/curved_law.hpp"

namespace cleave {

/// Two straight lines that meet at a knee. Petersson's knee, the default, suits concrete.
class BilinearCurve {
 public:
  static constexpr int kKnee = 2;  // the first of its two parameters
  static LawDescription describe() { return {"bilinear", {{.name = "knee", .shares = {{2.0 / 9, 1.0 / 3}}}}}; }

  CLEAVE_HD explicit BilinearCurve(const CohesiveLaw& law) : knee_{law.parameters[kKnee], law.parameters[kKnee + 1]} {}

  [[nodiscard]] CLEAVE_HD double traction_at(double place) const {
    return place < knee_.place ? 1 - initial_slope() * place : last_slope() * (1 - place);
  }
  [[nodiscard]] CLEAVE_HD double place_of(double traction) const {
    return traction > knee_.traction ? (1 - traction) / initial_slope() : 1 - traction / last_slope();
  }
  [[nodiscard]] CLEAVE_HD double area_to(CurvePoint point) const {
    if (point.place < knee_.place) return 0.5 * point.place * (1 + point.traction);
    return 0.5 * (knee_.place + knee_.traction - (1 - point.place) * point.traction);
  }
  [[nodiscard]] CLEAVE_HD double initial_slope() const { return (1 - knee_.traction) / knee_.place; }

 private:
  [[nodiscard]] CLEAVE_HD double last_slope() const { return knee_.traction / (1 - knee_.place); }

  CurvePoint knee_;
};

using BilinearLaw = CurvedLaw<BilinearCurve>;

}  // namespace cleave
