#pragma once

#include "kernels/elements/triangle.hpp"
#include "kernels/materials/plane_point.hpp"

// The stresses of a triangle whose points have a state, or whose law is not the isotropic one of elastic.hpp.
namespace cleave {

/// T3 has one stress, and T6 one in the middle of each side.
CLEAVE_HD constexpr int stress_points(int order) { return order == 1 ? 1 : 3; }

struct ElementState {
  std::array<PointState, 3> points;
  double plastic_work, viscous_work;  // so far
  double viscous_stress;              // of the last step
};

/// Which parts of an ElementState a problem stores. The others are zero.
struct StateFields {
  bool offset = false, flow = false, temperature = false, thermal_strain = false, viscosity = false;
};

/// Calls `visit(number, changes_without_flow)` for each number that is stored, always in the same order.
template <class State, class Visit>
CLEAVE_HD void for_each_stored(StateFields fields, int order, State& state, const Visit& visit) {
  CLEAVE_UNROLL
  for (int k = 0; k < 3; ++k) {
    if (k >= stress_points(order)) break;
    auto& point = state.points[k];
    if (fields.offset) {
      visit(point.offset.xx, false);
      visit(point.offset.yy, false);
      visit(point.offset.zz, false);
      visit(point.offset.xy, false);
    }
    if (fields.flow) visit(point.hardening.plastic_strain, false);
    if (fields.temperature) visit(point.hardening.temperature_rise, false);
    if (fields.thermal_strain) visit(point.thermal_strain, true);
  }
  if (fields.flow) visit(state.plastic_work, false);
  if (fields.viscosity) {
    visit(state.viscous_work, true);
    visit(state.viscous_stress, true);
  }
}

struct ElementSetting {
  PointSetting point;
  Shape<double> shape;
  double thickness;
  std::array<double, 3> thermal_strain;
  BulkViscosity viscosity;
  bool is_first_step;  // so the velocity has moved nothing yet
};

struct ElementStress {
  std::array<Mat2, 3> nominal;          // at each stress point
  std::array<CauchyStress, 3> cauchy;   // without the viscous pressure
  std::array<double, 3> thermal_slope;  // of the element's energy, by the thermal strain of each side
  double energy;
  bool has_flowed;
};

/// The sum of the squares of the shape's three gradients.
CLEAVE_HD double squared_gradients(const Shape<double>& shape) {
  return dot(shape.gradient(0), shape.gradient(0)) + dot(shape.g1, shape.g1) + dot(shape.g2, shape.g2);
}

/// Negative in compression. The length is that with which `linear` is at most the element's share of critical damping.
template <int kOrder>
CLEAVE_HD double viscous_stress(const ElementSetting& setting, double volume_rate) {
  if (!(volume_rate < 0)) return 0;
  const BulkMaterial& material = *setting.point.material;
  const double length = 2 / std::sqrt((kOrder == 1 ? 3 : 76.0 / 9) * squared_gradients(setting.shape));
  const Stiffness& c = material.stiffness;
  const double relief = setting.point.plane_stress ? larger(c.zz.x * c.zz.x, c.zz.y * c.zz.y) / c.across : 0;
  const double speed = std::sqrt(positive_part(larger(c.xx.x, c.yy.y) - relief) / material.density);
  return material.density * length * volume_rate *
         (setting.viscosity.linear * speed - setting.viscosity.quadratic * length * volume_rate);
}

/// A T6's points lie in the middles of its sides, so they do not feel a corner turn inside out. A soft body's surface
/// would fold there, and contact would lose it. This adds an elastic energy to each corner that has under a tenth of
/// the element's mean ratio of areas, `area`.
CLEAVE_HD void keep_corners_open(const std::array<Mat2, 3>& h, double area, double mu, double volume,
                                 ElementStress& result) {
  constexpr double kLeastShare = 0.1;
  const double stiffness = 0.1 * mu;  // far above a yield stress, and too little to shorten the step
  for (int corner = 0; corner < 3; ++corner) {
    const Mat2 f = plus_identity(gradient_at(h, {corner == 0 ? 1.0 : 0, corner == 1 ? 1.0 : 0, corner == 2 ? 1.0 : 0}));
    const double share = cross(f.x, f.y) / area;
    if (share >= kLeastShare) continue;
    const double lack = kLeastShare - share;
    result.energy += 1.0 / 3 * volume * stiffness * lack * lack;
    const double push = 2 * stiffness * lack / area;
    CLEAVE_UNROLL
    for (int side = 0; side < 3; ++side) {
      result.nominal[side] = result.nominal[side] + (opposite_corner(side) == corner ? push : -push) * cofactors(f) +
                             1.0 / 3 * push * share * cofactors(plus_identity(h[side]));
    }
  }
}

/// Finds the stresses at `u`, and advances `state`. `velocity` is the one that led there; only the work and the viscous
/// pressure need it.
///
/// Three points that each kept their volume would lock the element. So with a BulkMaterial::sharing of 1 they see the
/// element's mean change of volume, and have one pressure (Nagtegaal, Parks and Rice, 1974).
template <class F>
CLEAVE_HD ElementStress update_element(const ElementSetting& setting, const NodalVectors<F::kOrder>& u,
                                       const NodalVectors<F::kOrder>& velocity, ElementState& state) {
  constexpr int kPoints = stress_points(F::kOrder);
  constexpr double kShare = 1.0 / kPoints;
  const auto h = side_gradients<F::kOrder>(setting.shape, u);
  const auto rate = side_gradients<F::kOrder>(setting.shape, velocity);
  const auto area_normals = [&](int k) { return F::kFinite ? cofactors(plus_identity(h[k])) : plus_identity({}); };
  const auto ratio = [](double growth) { return F::kFinite ? 1 + growth : 1; };
  std::array<double, kPoints> growth;  // of the area
  std::array<Mat2, kPoints> step_strain;
  double mean_growth = 0, step_growth = 0;
  CLEAVE_UNROLL
  for (int k = 0; k < kPoints; ++k) {
    growth[k] = h[k].x.x + h[k].y.y + (F::kFinite ? cross(h[k].x, h[k].y) : 0);
    step_strain[k] = setting.point.dt / ratio(growth[k]) * (rate[k] * transposed(area_normals(k)));
    mean_growth += kShare * growth[k];
    step_growth += kShare * ratio(growth[k]) * (step_strain[k].x.x + step_strain[k].y.y);
  }
  const double step_dilation = step_growth / ratio(mean_growth);
  const bool is_hooke = setting.point.law == nullptr;
  const double sharing = kPoints > 1 ? setting.point.material->sharing : 0;

  const double volume = setting.shape.area_times(setting.thickness);
  ElementStress result{};
  std::array<PointStress, kPoints> points;
  double mean_stress = 0;
  CLEAVE_UNROLL
  for (int k = 0; k < kPoints; ++k) {
    PointMotion motion{h[k], step_strain[k], 0, 0, setting.thermal_strain[k]};
    if (sharing > 0) {
      const double shortfall = (mean_growth - growth[k]) / ratio(growth[k]);
      motion.swell = 1.0 / 3 * sharing * (F::kFinite ? portable::log1p(shortfall) : shortfall);
      motion.step_swell = 1.0 / 3 * sharing * (step_dilation - (step_strain[k].x.x + step_strain[k].y.y));
    }
    points[k] = is_hooke ? hooke_point<F::kFinite>(setting.point, motion, state.points[k].offset)
                         : principal_point<F::kFinite>(setting.point, motion, state.points[k]);
    mean_stress -= kShare / 3 * points[k].thermal_slope;
    result.energy += kShare * volume * points[k].energy;
    result.has_flowed |= points[k].has_flowed;
    if (!setting.is_first_step) state.plastic_work += kShare * volume * points[k].plastic_work;
  }

  const double viscous =
      setting.viscosity.is_on() ? viscous_stress<F::kOrder>(setting, step_dilation / setting.point.dt) : 0;
  if (setting.viscosity.is_on() && !setting.is_first_step)
    state.viscous_work += 0.5 * volume * (state.viscous_stress + viscous) * step_growth;
  state.viscous_stress = viscous;
  CLEAVE_UNROLL
  for (int side = 0; side < 3; ++side) {
    const int k = side % kPoints;
    const PointStress& point = points[k];
    const double own = -1.0 / 3 * sharing * point.thermal_slope;
    const double shared = sharing * mean_stress;
    const double added = viscous + (sharing > 0 ? shared / ratio(mean_growth) - own / ratio(growth[k]) : 0);
    result.nominal[side] = point.nominal + added * area_normals(k);
    const double per_volume = 1 / (ratio(mul_add(sharing, mean_growth - growth[k], growth[k])) * point.thickness);
    const auto [xx, yy, zz, xy] = point.kirchhoff;
    result.cauchy[side] = {per_volume * (xx + (shared - own)), per_volume * (yy + (shared - own)),
                           per_volume * (zz + (shared - own)), per_volume * xy};
    result.thermal_slope[side] = 1.0 / 3 * volume * point.thermal_slope;
  }
  if (F::kFinite && kPoints > 1 && !is_hooke)
    keep_corners_open(h, ratio(mean_growth), setting.point.material->stiffness.lame().mu, volume, result);
  return result;
}

/// The same for those who only look: probes, frames and static solvers.
template <class F>
CLEAVE_HD_OUTLINED ElementStress update_element_at_rest(const ElementSetting& setting, const NodalVectors<F::kOrder>& u,
                                                        ElementState& state) {
  return update_element<F>(setting, u, {}, state);
}

/// What files show at a place in an element.
struct BulkReading {
  CauchyStress stress;
  double plastic_strain;
};

/// Elastic stresses are linear over the element. Once it has yielded, only means of its points' values are shown, since
/// an extrapolated stress would lie outside the yield surface.
CLEAVE_HD BulkReading reading_at(int order, const ElementStress& stress, const ElementState& state,
                                 const Barycentric& at) {
  bool has_yielded = false;
  for (const PointState& point : state.points) has_yielded |= point.hardening.plastic_strain > 0;
  BulkReading sum{};
  for (int side = 0; side < 3; ++side) {
    const double far = at[opposite_corner(side)];
    const double weight = has_yielded ? 0.5 * (1 - far) : 1 - 2 * far;
    const CauchyStress& here = stress.cauchy[side];
    sum = {{mul_add(weight, here.xx, sum.stress.xx), mul_add(weight, here.yy, sum.stress.yy),
            mul_add(weight, here.zz, sum.stress.zz), mul_add(weight, here.xy, sum.stress.xy)},
           mul_add(weight, state.points[side % stress_points(order)].hardening.plastic_strain, sum.plastic_strain)};
  }
  return sum;
}

}  // namespace cleave
