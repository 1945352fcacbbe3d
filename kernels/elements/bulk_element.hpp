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

/// Turns a pressure into a nominal stress.
template <bool kFinite>
CLEAVE_HD Mat2 area_normals(const Mat2& h) {
  return kFinite ? cofactors(plus_identity(h)) : plus_identity({});
}

/// What an element's points have done together.
struct ElementMotion {
  double growth;    // the mean of their area_growth
  double dilation;  // see PointMotion
};

template <class F, class Slots>
CLEAVE_HD ElementMotion mean_motion(const std::array<Mat2, 3>& h, const PointShelf<Slots>& shelf, double dt) {
  constexpr int kPoints = stress_points(F::kOrder);
  double growth = 0, rate_of_growth = 0;
  CLEAVE_UNROLL
  for (int k = 0; k < kPoints; ++k) {
    growth += area_growth<F::kFinite>(h[k]);
    const Mat2 rate = shelf.rate(k);
    rate_of_growth += F::kFinite ? contract(rate, area_normals<true>(h[k])) : rate.x.x + rate.y.y;
  }
  growth *= 1.0 / kPoints;
  return {growth, 1.0 / kPoints * dt * rate_of_growth * per_area<F::kFinite>(growth)};
}

/// Advances the viscous state, and returns its stress.
template <class F, class State>
CLEAVE_HD double update_viscosity(const ElementSetting& setting, const ElementMotion& motion, double volume,
                                  State& state) {
  const double step_growth = motion.dilation * area_ratio<F::kFinite>(motion.growth);
  const double stress = viscous_stress<F::kOrder>(setting, motion.dilation / setting.point.dt);
  state.update_viscous([&](ViscousState& viscous) {
    if (!setting.is_first_step) viscous.work += 0.5 * volume * (viscous.stress + stress) * step_growth;
    viscous.stress = stress;
  });
  return stress;
}

/// Finds the stresses from the gradients `h` and the rates on the shelf, and advances `state`, which is an ElementState
/// or acts as one. `Laws` is as in principal_point.
///
/// Three points that each kept their volume would lock the element. So with a BulkMaterial::sharing of 1 they see the
/// element's mean change of volume, and have one pressure (Nagtegaal, Parks and Rice, 1974).
template <class F, class Laws, class State, class Slots>
CLEAVE_HD ElementStress update_points(const ElementSetting& setting, const std::array<Mat2, 3>& h, State& state,
                                      PointShelf<Slots>& shelf) {
  using Motion = PointMotion<typename PointShelf<Slots>::Point>;
  constexpr int kPoints = stress_points(F::kOrder);
  constexpr double kShare = 1.0 / kPoints;
  constexpr bool kMayFold = F::kFinite && kPoints > 1;
  const double sharing = setting.point.sharing();
  const ElementMotion mean = mean_motion<F>(h, shelf, setting.point.dt);
  shelf.put_gradients(h);
  const double volume = setting.shape.area_times(setting.thickness);
  const double viscous = setting.viscosity.is_on() ? update_viscosity<F>(setting, mean, volume, state) : 0;
  const bool takes_logarithm = F::kFinite && setting.point.across_from_volume;
  const double volume_strain = takes_logarithm ? log1p_near_zero(mean.growth) : mean.growth;

  std::array<PointStress, kPoints> points;
  double work = 0, thermal_slope = 0;
  bool has_flowed = false;
  const auto update_each = [&](const auto& respond) {
    CLEAVE_UNROLL_ON_HOST
    for (int k = 0; k < kPoints; ++k) {
      const auto& heat = setting.thermal_strain;
      const double own_heat = k == 0 ? heat[0] : k == 1 ? heat[1] : heat[2];
      const Motion motion{{shelf, k}, own_heat, mean.growth, mean.dilation, volume_strain};
      PointStress point;
      state.update_point(k, [&](PointState& own) {
        point = respond(motion, own);
        return point.has_flowed;
      });
      work += point.plastic_work;
      points[k] = point;
      shelf.put_stress(k, point.nominal);
      thermal_slope += point.thermal_slope;
      has_flowed |= point.has_flowed;
    }
  };
  if (setting.point.is_hooke()) {
    update_each([&](const Motion& motion, const PointState& own) {
      return hooke_point<F::kFinite>(setting.point, motion.own.gradient(), motion.thermal_strain, own.offset);
    });
  } else {
    update_each([&](const Motion& motion, PointState& own) {
      return principal_point<F::kFinite, Laws>(setting.point, motion, own);
    });
  }
  if (has_flowed && !setting.is_first_step) state.add_plastic_work(kShare * volume * work);

  const double shared = shared_stress(sharing, kShare * thermal_slope);
  const double area = area_ratio<F::kFinite>(mean.growth);
  const double added = sharing > 0 ? mul_add(shared, per_area<F::kFinite>(mean.growth), viscous) : viscous;
  const std::array<Mat2, 3> gradients = shelf.gradients();
  const bool folds = kMayFold && !setting.point.is_hooke() && has_folding_corner(gradients, area);
  ElementStress result{.has_flowed = has_flowed};
  CLEAVE_UNROLL
  for (int side = 0; side < 3; ++side) {
    const int k = side % kPoints;
    const Mat2& gradient = gradients[k];
    result.nominal[side] = mul_add(added, area_normals<F::kFinite>(gradient), shelf.stress(k));
    const double growth = area_growth<F::kFinite>(gradient);
    const double per_volume =
        1 / (area_ratio<F::kFinite>(mul_add(sharing, mean.growth - growth, growth)) * points[k].thickness);
    const auto [xx, yy, zz, xy] = points[k].kirchhoff;
    const double gain = shared - shared_stress(sharing, points[k].thermal_slope);
    result.cauchy[side] = {per_volume * (xx + gain), per_volume * (yy + gain), per_volume * (zz + gain),
                           per_volume * xy};
    result.thermal_slope[side] = 1.0 / 3 * volume * points[k].thermal_slope;
    if (side < kPoints) result.energy += kShare * volume * points[k].energy;
  }
  if (folds) {
    const double mu = setting.point.material->stiffness.lame().mu;
    keep_corners_open(shelf.gradients(), area, mu, volume, result.nominal, result.energy);
  }
  return result;
}

/// The same at the displacements `u`. `velocity` is the one that led there; only the work and the viscous pressure need
/// it.
template <class F, class State>
CLEAVE_HD ElementStress update_element(const ElementSetting& setting, const NodalVectors<F::kOrder>& u,
                                       const NodalVectors<F::kOrder>& velocity, State& state) {
  PointShelf<LocalSlots> shelf;
  shelf.put_rates(side_gradients<F::kOrder>(setting.shape, velocity));
  return update_points<F, BulkLaws>(setting, side_gradients<F::kOrder>(setting.shape, u), state, shelf);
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
