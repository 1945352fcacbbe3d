#pragma once

#include "kernels/elements/element_state.hpp"
#include "kernels/elements/tetrahedron.hpp"
#include "kernels/materials/solid_point.hpp"

// The stresses of a tetrahedron under any bulk law, with heat, an initial stress and viscosity.

namespace cleave::solids {

/// One element's stored numbers: those of each point, and then its last viscous stress.
struct StoredPoints {
  StateFields fields;
  double* first;
  std::int64_t stride;
  bool advances;  // else they are only read

  static CLEAVE_HD int point_width(StateFields fields) {
    return (fields.offset ? 6 : 0) + (fields.flow ? 1 : 0) + (fields.temperature ? 1 : 0);
  }
  static CLEAVE_HD int width(StateFields fields, int order) {
    return gauss_points(order) * point_width(fields) + (fields.viscosity ? 1 : 0);
  }

  [[nodiscard]] CLEAVE_HD SolidPointState load(int point) const {
    SolidPointState state{};
    for_each_number(point, state, [](double stored, double& number) { number = stored; });
    return state;
  }
  CLEAVE_HD void store(int point, SolidPointState state) const {
    if (advances) for_each_number(point, state, [](double& stored, double number) { stored = number; });
  }
  /// Returns the last one.
  [[nodiscard]] CLEAVE_HD double replace_viscous_stress(int points, double stress) const {
    double& stored = first[stride * points * point_width(fields)];
    const double last = stored;
    if (advances) stored = stress;
    return last;
  }

 private:
  template <class Visit>
  CLEAVE_HD void for_each_number(int point, SolidPointState& state, const Visit& visit) const {
    std::int64_t column = point * point_width(fields);
    const auto next = [&](double& number) { visit(first[stride * column++], number); };
    const auto next_three = [&](Vec3& numbers) {
      next(numbers.x);
      next(numbers.y);
      next(numbers.z);
    };
    if (fields.offset) {
      next_three(state.offset.normal);
      next_three(state.offset.shear);
    }
    if (fields.flow) next(state.hardening.plastic_strain);
    if (fields.temperature) next(state.hardening.temperature_rise);
  }
};

/// Room for a value at each Gauss point, of either order.
template <class T>
using AtPoints = std::array<T, 4>;

struct TetSetting {
  LawSetting law;
  int order;
  TetShape shape;
  AtPoints<double> thermal_strain, step_heat;
  BulkViscosity viscosity;
  bool is_first_step;  // so the velocity has moved nothing yet
};

struct TetStress {
  AtPoints<Mat3> nominal;
  AtPoints<Symmetric3> cauchy;  // without the viscous pressure
  AtPoints<double> plastic_strain;
  AtPoints<double> thermal_slope;  // of the element's energy
  double energy;
  double plastic_work, viscous_work;  // of the last step
  bool has_flowed;
};

/// From the temperature changes at the corners.
CLEAVE_HD AtPoints<double> thermal_strains(int order, double expansion, const std::array<double, kCorners>& changes) {
  const double sum = (changes[0] + changes[1]) + (changes[2] + changes[3]);
  AtPoints<double> strains;
  for (int k = 0; k < kCorners; ++k)
    strains[k] = expansion * (order == 1 ? 0.25 * sum : mul_add(kNear - kFar, changes[k], kFar * sum));
  return strains;
}

/// How much the volume has grown where the gradient is `h`.
CLEAVE_HD double volume_growth(const Mat3& h, bool finite) {
  return finite ? h.trace() + (h.cofactors().trace() + h.determinant()) : h.trace();
}

/// What the last step has done to an element, by the present lengths.
struct TetStep {
  AtPoints<double> growth, ratio;  // of each point's volume. In small kinematics the ratio stays 1
  AtPoints<Mat3> normals;          // turn a pressure into a nominal stress
  AtPoints<Symmetric3> strain;
  double mean_growth = 0, mean_ratio = 1, dilation = 0;

  CLEAVE_HD TetStep(const TetSetting& setting, const AtPoints<Mat3>& h, const AtPoints<Mat3>& rate) {
    const int points = gauss_points(setting.order);
    const bool finite = setting.law.finite;
    for (int k = 0; k < points; ++k) {
      growth[k] = volume_growth(h[k], finite);
      ratio[k] = finite ? 1 + growth[k] : 1;
      normals[k] = finite ? h[k].plus_identity().cofactors() : Mat3{}.plus_identity();
      strain[k] = setting.law.dt / ratio[k] * Symmetric3::part_of(rate[k] * normals[k].transposed());
      mean_growth += growth[k] / points;
      dilation += ratio[k] * strain[k].trace() / points;
    }
    if (finite) mean_ratio = 1 + mean_growth;
    dilation /= mean_ratio;
  }
};

/// Negative in compression. The length is that with which `linear` is at most the element's share of critical damping.
CLEAVE_HD double viscous_stress(const TetSetting& setting, double volume_rate) {
  if (!(volume_rate < 0)) return 0;
  const SolidMaterial& material = *setting.law.material;
  const double length = 2 / std::sqrt(frequency_factor(setting.order) * setting.shape.spread().trace());
  const double speed = std::sqrt((material.lame.lambda + 2 * material.lame.mu) / material.density);
  return setting.viscosity.stress(material.density, speed, length, volume_rate);
}

/// From the gradients of the displacement and of the velocity that led there. As in a triangle, the points of a law
/// that shares its pressure see the element's mean change of volume, so that they do not lock.
CLEAVE_HD_OUTLINED TetStress update_tetrahedron(const TetSetting& setting, const AtPoints<Mat3>& h,
                                                const AtPoints<Mat3>& rate, const StoredPoints& stored) {
  const int points = gauss_points(setting.order);
  const double volume = setting.shape.volume / points, sharing = setting.law.material->sharing;
  const TetStep step(setting, h, rate);
  TetStress result{};
  double viscous = 0;
  if (setting.viscosity.is_on()) {
    viscous = viscous_stress(setting, step.dilation / setting.law.dt);
    const double mean = 0.5 * (viscous + stored.replace_viscous_stress(points, viscous));
    if (!setting.is_first_step) result.viscous_work = setting.shape.volume * mean * step.dilation * step.mean_ratio;
  }

  AtPoints<double> own_pressure{};
  double shared_pressure = 0;
  CLEAVE_NO_UNROLL
  for (int k = 0; k < points; ++k) {
    SolidPointState state = stored.load(k);
    const SolidMotion motion{h[k], (step.mean_growth - step.growth[k]) / step.ratio[k], setting.thermal_strain[k],
                             setting.step_heat[k]};
    const SolidResponse point = setting.law.material->law == kNone ? hooke_response(setting.law, motion, state.offset)
                                                                   : principal_response(setting.law, motion, state);
    result.nominal[k] = point.nominal;
    result.cauchy[k] = point.kirchhoff;
    result.plastic_strain[k] = state.hardening.plastic_strain;
    result.thermal_slope[k] = volume * point.thermal_slope;
    result.energy += volume * point.energy;
    own_pressure[k] = 1.0 / 3 * sharing * point.thermal_slope;
    shared_pressure += own_pressure[k] / points;
    if (!point.has_flowed) continue;
    stored.store(k, state);
    result.has_flowed = true;
    const Symmetric3 added = step.strain[k].plus(1.0 / 3 * sharing * (step.dilation - step.strain[k].trace()));
    if (!setting.is_first_step)
      result.plastic_work += volume * mul_add(-0.5, point.relief.contract(added), point.trial_work);
  }

  for (int k = 0; k < points; ++k) {
    const double added = viscous + (own_pressure[k] / step.ratio[k] - shared_pressure / step.mean_ratio);
    result.nominal[k] = step.normals[k].scaled_onto(added, result.nominal[k]);
    result.cauchy[k] = 1 / mul_add(sharing, step.mean_ratio - step.ratio[k], step.ratio[k]) *
                       result.cauchy[k].plus(own_pressure[k] - shared_pressure);
  }
  return result;
}

/// The same from the nodes.
template <int kOrder>
CLEAVE_HD TetStress update_tetrahedron(const TetSetting& setting, const NodeVectors<kOrder>& u,
                                       const NodeVectors<kOrder>& velocity, const StoredPoints& stored) {
  const auto gradients = [&](const NodeVectors<kOrder>& field) -> AtPoints<Mat3> {
    if constexpr (kOrder == 1) {
      return {point_gradients<1>(setting.shape, field)[0]};
    } else {
      return point_gradients<2>(setting.shape, field);
    }
  };
  return update_tetrahedron(setting, gradients(u), gradients(velocity), stored);
}

template <int kOrder>
CLEAVE_HD PointTensors<kOrder> nominal_stresses(const TetStress& stress) {
  if constexpr (kOrder == 1) {
    return {stress.nominal[0]};
  } else {
    return stress.nominal;
  }
}

/// What files show at a place in an element.
struct TetReading {
  Symmetric3 stress;
  double plastic_strain;
};

/// Elastic stresses are linear over a T10. Once it has yielded, only means of its points' values are shown, since an
/// extrapolated stress would lie outside the yield surface.
CLEAVE_HD TetReading reading_in(int order, const TetStress& stress, const Barycentric4& at) {
  if (order == 1) return {stress.cauchy[0], stress.plastic_strain[0]};
  bool has_yielded = false;
  for (const double strain : stress.plastic_strain) has_yielded |= strain > 0;
  TetReading sum{};
  for (int k = 0; k < kCorners; ++k) {
    const double weight = has_yielded ? at[k] : linear_weight(at[k]);
    sum = {sum.stress + weight * stress.cauchy[k], mul_add(weight, stress.plastic_strain[k], sum.plastic_strain)};
  }
  return sum;
}

}  // namespace cleave::solids
