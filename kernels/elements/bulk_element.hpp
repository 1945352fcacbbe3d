#pragma once

#include "kernels/elements/element_state.hpp"
#include "kernels/elements/folding_corners.hpp"
#include "kernels/elements/point_shelf.hpp"

// The stresses of a triangle whose points have a state, or whose law is not the isotropic one of elastic.hpp.
namespace cleave {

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
  return setting.viscosity.stress(material.density, speed, length, volume_rate);
}

/// How much the area has grown where the gradient is `h`.
template <bool kFinite>
CLEAVE_HD double area_growth(const Mat2& h) {
  return h.x.x + h.y.y + (kFinite ? cross(h.x, h.y) : 0);
}

/// Turns a pressure into a nominal stress.
template <bool kFinite>
CLEAVE_HD Mat2 area_normals(const Mat2& h) {
  return kFinite ? cofactors(plus_identity(h)) : plus_identity({});
}

/// The areas of an element's points over the undeformed ones.
template <class F>
struct PointAreas {
  static constexpr int kPoints = stress_points(F::kOrder);
  using Ratio = std::conditional_t<F::kFinite, Divisor, double>;

  CLEAVE_HD explicit PointAreas(const std::array<Mat2, 3>& h) {
    CLEAVE_UNROLL
    for (int k = 0; k < kPoints; ++k) {
      growth[k] = area_growth<F::kFinite>(h[k]);
      mean_growth += 1.0 / kPoints * growth[k];
      of_point[k] = Ratio(ratio(growth[k]));
    }
    mean = Ratio(ratio(mean_growth));
  }
  static CLEAVE_HD double ratio(double growth) { return F::kFinite ? 1 + growth : 1; }

  std::array<double, kPoints> growth;
  double mean_growth = 0;
  std::array<Ratio, kPoints> of_point;
  Ratio mean;
};

/// What the last step has done to an element as a whole.
struct ElementStep {
  double dilation;
  double viscous_stress;
};

/// Turns each rate on the shelf into a PointStep, and advances the viscous state.
template <class F, class State, class Slots>
CLEAVE_HD ElementStep find_step(const ElementSetting& setting, double volume, State& state, PointShelf<Slots>& shelf) {
  constexpr int kPoints = stress_points(F::kOrder);
  const std::array<Mat2, 3> h = shelf.gradients();
  const PointAreas<F> areas(h);
  double step_growth = 0;
  CLEAVE_UNROLL
  for (int k = 0; k < kPoints; ++k) {
    const Mat2 rate = shelf.rate(k);
    const Mat2 step =
        setting.point.dt / areas.of_point[k] * (F::kFinite ? rate * transposed(area_normals<true>(h[k])) : rate);
    const bool shares = kPoints > 1 && setting.point.sharing() > 0;
    shelf.put_step(k, {{step.x.x, step.y.y, 0.5 * (step.x.y + step.y.x)},
                       shares ? (areas.mean_growth - areas.growth[k]) / areas.of_point[k] : 0});
    step_growth += 1.0 / kPoints * PointAreas<F>::ratio(areas.growth[k]) * (step.x.x + step.y.y);
  }
  const double dilation = step_growth / areas.mean;
  if (!setting.viscosity.is_on()) return {dilation, 0};
  const double stress = viscous_stress<F::kOrder>(setting, dilation / setting.point.dt);
  state.update_viscous([&](ViscousState& viscous) {
    if (!setting.is_first_step) viscous.work += 0.5 * volume * (viscous.stress + stress) * step_growth;
    viscous.stress = stress;
  });
  return {dilation, stress};
}

/// Finds the stresses from the gradients and rates on the shelf, and advances `state`, which is an ElementState or acts
/// as one. `Laws` is as in principal_point.
///
/// Three points that each kept their volume would lock the element. So with a BulkMaterial::sharing of 1 they see the
/// element's mean change of volume, and have one pressure (Nagtegaal, Parks and Rice, 1974).
template <class F, class Laws, class State, class Slots>
CLEAVE_HD ElementStress update_points(const ElementSetting& setting, State& state, PointShelf<Slots>& shelf) {
  constexpr int kPoints = stress_points(F::kOrder);
  constexpr double kShare = 1.0 / kPoints;
  const double sharing = kPoints > 1 ? setting.point.sharing() : 0;
  const double volume = setting.shape.area_times(setting.thickness);
  const ElementStep step = find_step<F>(setting, volume, state, shelf);

  ElementStress result{};
  std::array<PointStress, kPoints> points;
  std::array<double, 3> slopes{};  // of the last three points: an index that varies would put them in a GPU's memory
  double work = 0;
  // Three copies of a law would overflow a GPU's instruction cache.
  CLEAVE_NO_UNROLL
  for (int k = 0; k < kPoints; ++k) {
    const auto& heat = setting.thermal_strain;
    const PointMotion motion{shelf.gradient(k), shelf.step(k).shortfall, k == 0 ? heat[0] : k == 1 ? heat[1] : heat[2]};
    PointStress point;
    state.update_point(k, [&](PointState& own) {
      point = setting.point.is_hooke() ? hooke_point<F::kFinite>(setting.point, motion, own.offset)
                                       : principal_point<F::kFinite, Laws>(setting.point, motion, own);
      if (!point.has_flowed) return false;
      const Symmetric2<double> strain = shelf.step(k).strain;
      work += plastic_work(point, strain, 1.0 / 3 * sharing * (step.dilation - (strain.xx + strain.yy)));
      return true;
    });
    points[k] = point;
    shelf.put_stress(k, point.nominal);
    slopes = {slopes[1], slopes[2], point.thermal_slope};
    result.energy += kShare * volume * point.energy;
    result.has_flowed |= point.has_flowed;
  }
  if (result.has_flowed && !setting.is_first_step) state.add_plastic_work(kShare * volume * work);

  const auto slope_of = [&](int k) { return slopes[3 - kPoints + k]; };
  double mean_stress = 0;
  CLEAVE_UNROLL
  for (int k = 0; k < kPoints; ++k) mean_stress -= kShare / 3 * slope_of(k);
  const std::array<Mat2, 3> h = shelf.gradients();
  const PointAreas<F> areas(h);
  bool folds = false;
  if constexpr (F::kFinite && kPoints > 1) folds = !setting.point.is_hooke() && has_folding_corner(h, areas.mean);
  CLEAVE_UNROLL
  for (int side = 0; side < 3; ++side) {
    const int k = side % kPoints;
    const double own = -1.0 / 3 * sharing * slope_of(k);
    const double shared = sharing * mean_stress;
    const double added = step.viscous_stress + (sharing > 0 ? shared / areas.mean - own / areas.of_point[k] : 0);
    result.nominal[side] = shelf.stress(k) + added * area_normals<F::kFinite>(h[k]);
    const double growth = mul_add(sharing, areas.mean_growth - areas.growth[k], areas.growth[k]);
    const double per_volume = 1 / (PointAreas<F>::ratio(growth) * points[k].thickness);
    const auto [xx, yy, zz, xy] = points[k].kirchhoff;
    result.cauchy[side] = {per_volume * (xx + (shared - own)), per_volume * (yy + (shared - own)),
                           per_volume * (zz + (shared - own)), per_volume * xy};
    result.thermal_slope[side] = 1.0 / 3 * volume * slope_of(k);
  }
  if constexpr (F::kFinite && kPoints > 1) {
    const double mu = setting.point.material->stiffness.lame().mu;
    if (folds) keep_corners_open(shelf.gradients(), areas.mean, mu, volume, result.nominal, result.energy);
  }
  return result;
}

/// The same at the displacements `u`. `velocity` is the one that led there; only the work and the viscous pressure need
/// it.
template <class F, class State>
CLEAVE_HD ElementStress update_element(const ElementSetting& setting, const NodalVectors<F::kOrder>& u,
                                       const NodalVectors<F::kOrder>& velocity, State& state) {
  PointShelf<LocalSlots> shelf;
  shelf.put_gradients(side_gradients<F::kOrder>(setting.shape, u));
  shelf.put_rates(side_gradients<F::kOrder>(setting.shape, velocity));
  return update_points<F, BulkLaws>(setting, state, shelf);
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
