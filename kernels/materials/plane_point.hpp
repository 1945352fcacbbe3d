#pragma once

#include "kernels/materials/bulk_laws.hpp"
#include "kernels/materials/stiffness.hpp"
#include "kernels/math/inverse_root.hpp"
#include "kernels/math/near_zero.hpp"

// One integration point of a plane body, under any bulk law: from its displacement gradient to its stress.
namespace cleave {

/// A material, or one element of a graded one, as a device holds it.
struct BulkMaterial {
  Stiffness stiffness;
  double density;
  double sharing;    // how far its points share their change of volume: see update_points. 0 under Hooke's law
  std::int32_t law;  // its place among the StoredLaws, or kNone for Hooke's
  /// Its elastic strain across the plane follows from the element's area, and needs no offset.
  bool across_from_volume;
};

/// A BulkLaw, with its curve in a table.
struct StoredLaw {
  BulkParameters parameters;
  std::int32_t kind, first_point, points;
};

/// Materials that are few enough to be a kernel's argument, and have one kind of law between them besides Hooke's.
struct FewMaterials {
  static constexpr std::size_t kMost = 8;
  std::array<BulkMaterial, kMost> materials;
  std::array<StoredLaw, kMost> laws;  // of each
  std::int32_t kind;                  // if all have Hooke's, any will do
};

/// What the points of one element share.
struct PointSetting {
  const BulkMaterial* material;
  const StoredLaw* law;  // not read under Hooke's
  const Vec2* curves;    // of all laws
  double dt;
  bool plane_stress;
  bool may_yield;
  bool across_from_volume;  // the material's, which a kernel may know as it is compiled; not read under Hooke's

  [[nodiscard]] CLEAVE_HD bool is_hooke() const { return material->law == kNone; }
  /// The material's. A kernel that is compiled for a sheet, or for flow that keeps the volume, knows it from this.
  [[nodiscard]] CLEAVE_HD double sharing() const {
    if (plane_stress || is_hooke()) return 0;
    return across_from_volume ? 1 : material->sharing;
  }
};

struct PointState {
  /// The elastic strain at no displacement: an initial stress puts it there, and plastic flow moves it. For a law of
  /// principal values in finite kinematics, its part in the plane is instead Cp^-1 - I, with Cp the plastic stretch
  /// squared.
  PlaneTensor offset;
  Hardening hardening;
  double thermal_strain;  // of the last step
};

/// The gradients at a point that has not moved. An element gives its own in the same way, and they are asked for
/// whenever they are due, so that a kernel need not hold them.
struct Unmoved {
  [[nodiscard]] CLEAVE_HD static Mat2 gradient() { return {}; }  // of the displacement
  [[nodiscard]] CLEAVE_HD static Mat2 rate() { return {}; }      // of the velocity that led there
};

template <class Gradients>
struct PointMotion {
  Gradients own;
  double thermal_strain;
  double mean_growth;    // the element's area_growth
  double mean_dilation;  // the share of the element's area that the last step has added
  double volume_strain;  // the element's, logarithmic in finite kinematics; only for across_from_volume
};

/// How much the area has grown where the gradient is `h`.
template <bool kFinite>
CLEAVE_HD double area_growth(const Mat2& h) {
  return h.x.x + h.y.y + (kFinite ? cross(h.x, h.y) : 0);
}

/// The area there over the undeformed one.
template <bool kFinite>
CLEAVE_HD double area_ratio(double growth) {
  return kFinite ? 1 + growth : 1;
}

template <bool kFinite>
CLEAVE_HD double per_area(double growth) {
  return kFinite ? 1 / (1 + growth) : 1;
}

struct PointStress {
  Mat2 nominal;  // without its shared_stress
  PlaneTensor kirchhoff;
  double thickness;      // over the undeformed one
  double thermal_slope;  // of the energy, by the thermal strain
  double energy;
  bool has_flowed;
  double plastic_work;  // of this step, per undeformed volume
};

/// The part of a point's mean stress that it shares with the element's other points.
CLEAVE_HD double shared_stress(double sharing, double thermal_slope) { return -1.0 / 3 * sharing * thermal_slope; }

/// St Venant-Kirchhoff's law in finite kinematics, as in elastic.hpp.
template <bool kFinite>
CLEAVE_HD PointStress hooke_point(const PointSetting& setting, const Mat2& h, double heat, const PlaneTensor& offset) {
  const Stiffness& stiffness = setting.material->stiffness;
  const Strain<double> total = strain_of<kFinite>(h);
  const Vec3 strain{total.xx + (offset.xx - heat), total.yy + (offset.yy - heat), mul_add(2, offset.xy, total.shear)};
  const double across = setting.plane_stress ? stiffness.thinning(strain) : offset.zz - heat;
  const Vec3 stress = stiffness.in_plane(strain, across);
  const double zz = setting.plane_stress ? 0 : mul_add(stiffness.across, across, dot(stiffness.zz, strain));
  PointStress point{.nominal = {{stress.x, stress.z}, {stress.z, stress.y}},
                    .kirchhoff = {stress.x, stress.y, zz, stress.z},
                    .thickness = 1,
                    .thermal_slope = -(stress.x + stress.y + zz),
                    .energy = 0.5 * mul_add(zz, across, dot(stress, strain))};
  if constexpr (kFinite) {
    const Mat2 f = plus_identity(h);
    point.nominal = f * point.nominal;
    const Mat2 kirchhoff = point.nominal * transposed(f);
    point.kirchhoff = {kirchhoff.x.x, kirchhoff.y.y, zz, kirchhoff.x.y};
    if (setting.plane_stress) point.thickness = std::sqrt(larger(1 + 2 * (across - offset.zz + heat), 1e-6));
  }
  return point;
}

/// The principal values and axes of a symmetric tensor of the plane.
class PrincipalAxes {
 public:
  CLEAVE_HD explicit PrincipalAxes(const Mat2& tensor) {
    const Vec2 arm = mohr_arm(tensor);
    const double squared = dot(arm, arm), per_radius = inverse_root(squared), center = 0.5 * (tensor.x.x + tensor.y.y);
    direction_ = per_radius * arm;
    values_ = {mul_add(squared, per_radius, center), mul_add(-squared, per_radius, center)};
  }

  [[nodiscard]] CLEAVE_HD Vec2 values() const { return values_; }
  [[nodiscard]] CLEAVE_HD PlaneTensor compose(Vec3 values) const {
    const double center = 0.5 * (values.x + values.y);
    const Vec2 arm = 0.5 * (values.x - values.y) * direction_;
    return {center + arm.x, center - arm.x, values.z, arm.y};
  }
  /// The normal parts of another tensor along them.
  [[nodiscard]] CLEAVE_HD Vec2 along(const Mat2& other) const {
    const double center = 0.5 * (other.x.x + other.y.y), reach = dot(mohr_arm(other), direction_);
    return {center + reach, center - reach};
  }

 private:
  static CLEAVE_HD Vec2 mohr_arm(const Mat2& t) { return {0.5 * (t.x.x - t.y.y), 0.5 * (t.x.y + t.y.x)}; }

  Vec2 values_;
  Vec2 direction_;  // on Mohr's circle; zero if that is a point
};

struct PrincipalUpdate {
  Vec3 trial, flow;
  PrincipalStress elastic;
  Hardening hardening;
};

/// In plane stress the trial strain across the plane is only a first guess.
template <class Law>
CLEAVE_HD PrincipalUpdate update_principal(const PointSetting& setting, const BulkConstants& constants, Vec3 trial,
                                           Hardening hardening) {
  PrincipalUpdate update;
  const auto stress_across = [&](double across) {
    update.trial = {trial.x, trial.y, across};
    update.hardening = hardening;
    update.flow = setting.may_yield ? Law::flow(constants, update.trial, update.hardening) : Vec3{0, 0, 0};
    update.elastic = Law::elasticity(constants.lame, update.trial - update.flow);
    return update.elastic.stress.z;
  };
  if (setting.plane_stress) {
    const double stiffness = setting.material->stiffness.across;
    find_root(stress_across, trial.z, stiffness, 1e-13 * stiffness * (std::fabs(trial.x) + std::fabs(trial.y)));
  } else {
    stress_across(trial.z);
  }
  return update;
}

/// log1p of each. A plastic law's elastic strains are mostly small.
template <class Laws>
CLEAVE_HD Vec3 logarithms(int kind, Vec3 growths) {
  const bool yields = Laws::visit(kind, []<class Law>(Law /*law*/) { return PlasticLaw<Law>; });
  return yields ? log1p_near_zero(growths) : log1p_of_each(growths);
}

/// The elastic left stretch squared, less the identity: F (I + offset) F^T - I.
CLEAVE_HD Mat2 elastic_stretch(const Mat2& h, const PlaneTensor& offset) {
  const Mat2 first = mul_add(plus_identity(h), in_plane(offset), h);
  const Mat2 whole = mul_add(first, transposed(h), first + transposed(h));
  return {whole.x, {whole.x.y, whole.y.y}};
}

/// Central differences take the mean of two steps' forces, so the flow works against the mean of two stresses. The
/// last one need not be stored, since it is that of the trial strain less what this step has added: `strain` in the
/// plane, and `swell` in every direction.
CLEAVE_HD double plastic_work(const PointSetting& setting, const PrincipalAxes& axes, const PrincipalUpdate& update,
                              const Mat2& strain, double swell) {
  const Stiffness& stiffness = setting.material->stiffness;
  Vec3 relief = HenckyElasticity::elasticity(stiffness.lame(), update.flow).stress;
  if (setting.plane_stress) {  // where the strain across the plane follows the others
    const double through_thickness = stiffness.thinning({relief.z, 0, 0});
    relief = {relief.x + through_thickness, relief.y + through_thickness, 0};
  }
  const Vec2 added = axes.along(strain);
  const Vec3 last = update.trial - Vec3{added.x, added.y, 0} - isotropic(swell);
  return 0.5 * (dot(update.elastic.stress, update.flow) + dot(last, relief));
}

/// What a flow adds to the offset in the plane. `stretch` is as elastic_stretch gave it before.
CLEAVE_HD Mat2 finite_relaxation(const PrincipalAxes& stretch, Vec3 flow, const Mat2& inverse) {
  const Vec2 shrinkage = expm1_near_zero({-2 * flow.x, -2 * flow.y}), before = stretch.values();
  const Vec3 change{mul_add(before.x, shrinkage.x, shrinkage.x), mul_add(before.y, shrinkage.y, shrinkage.y), 0};
  return inverse * in_plane(stretch.compose(change)) * transposed(inverse);
}

/// Under one of `Laws`, which is BulkLaws or a list of the point's law alone. It advances `state`.
template <bool kFinite, class Laws, class Gradients>
CLEAVE_HD PointStress principal_point(const PointSetting& setting, const PointMotion<Gradients>& motion,
                                      PointState& state) {
  const Mat2 h = motion.own.gradient();
  PlaneTensor& offset = state.offset;
  const double growth = area_growth<kFinite>(h), per_own_area = per_area<kFinite>(growth);
  const PrincipalAxes axes(kFinite ? elastic_stretch(h, offset) : h + in_plane(offset));
  const Stiffness& stiffness = setting.material->stiffness;
  const StoredLaw& law = *setting.law;
  const Vec3 growths{axes.values().x, axes.values().y,
                     setting.sharing() > 0 ? per_own_area * (motion.mean_growth - growth) : 0};
  const Vec3 strains = kFinite ? logarithms<Laws>(law.kind, growths) : growths;
  constexpr double kPower = kFinite ? 0.5 : 1;
  const double swell = 1.0 / 3 * setting.sharing() * strains.z - motion.thermal_strain;
  Vec3 trial{mul_add(kPower, strains.x, swell), mul_add(kPower, strains.y, swell), offset.zz + swell};
  if (setting.plane_stress) {
    trial.z = stiffness.thinning({trial.x, trial.y, 0});
  } else if (setting.across_from_volume) {
    trial.z = mul_add(-3, motion.thermal_strain, motion.volume_strain) - (trial.x + trial.y);
  }

  const BulkConstants constants{stiffness.lame(), law.parameters.data(),     setting.curves + law.first_point,
                                law.points,       setting.material->density, setting.dt};
  const PrincipalUpdate update = Laws::visit(law.kind, [&]<class Law>(Law /*law*/) {
    return update_principal<Law>(setting, constants, trial, state.hardening);
  });
  const Vec3 flow = update.flow;
  PointStress point{.kirchhoff = axes.compose(update.elastic.stress),
                    .thickness = 1,
                    .thermal_slope = -trace(update.elastic.stress),
                    .energy = update.elastic.energy,
                    .has_flowed = flow.x != 0 || flow.y != 0 || flow.z != 0};
  if (kFinite && setting.plane_stress)
    point.thickness = portable::exp(update.trial.z - offset.zz + motion.thermal_strain);
  const double step_heat = motion.thermal_strain - state.thermal_strain;
  state.thermal_strain = motion.thermal_strain;
  const Mat2 inverse = per_own_area * transposed(cofactors(plus_identity(motion.own.gradient())));
  const double shared = shared_stress(setting.sharing(), point.thermal_slope);
  const Mat2 kept = in_plane({point.kirchhoff.xx - shared, point.kirchhoff.yy - shared, 0, point.kirchhoff.xy});
  point.nominal = kFinite ? kept * transposed(inverse) : kept;
  if (point.has_flowed) {
    const Mat2 step = setting.dt * (kFinite ? motion.own.rate() * inverse : motion.own.rate());
    const double step_swell = 1.0 / 3 * setting.sharing() * (motion.mean_dilation - (step.x.x + step.y.y));
    point.plastic_work = plastic_work(setting, axes, update, step, step_swell - step_heat);
    const Mat2 change = kFinite ? finite_relaxation(axes, flow, inverse) : in_plane(axes.compose(-flow));
    offset = {offset.xx + change.x.x, offset.yy + change.y.y, offset.zz - flow.z, offset.xy + change.x.y};
    state.hardening = update.hardening;
  }
  return point;
}

}  // namespace cleave
