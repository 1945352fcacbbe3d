#pragma once

#include "kernels/materials/bulk_laws.hpp"
#include "kernels/materials/stiffness.hpp"
#include "kernels/math/near_zero.hpp"

// One integration point of a plane body, under any bulk law: from its displacement gradient to its stress.
namespace cleave {

/// A material, or one element of a graded one, as a device holds it.
struct BulkMaterial {
  Stiffness stiffness;
  double density;
  double sharing;    // how far its points share their change of volume, from 0 to 1: see update_points
  std::int32_t law;  // its place among the StoredLaws, or kNone for Hooke's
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

  [[nodiscard]] CLEAVE_HD bool is_hooke() const { return material->law == kNone; }
  /// A sheet cannot lock, and a kernel that is compiled for one knows that from this.
  [[nodiscard]] CLEAVE_HD double sharing() const { return plane_stress ? 0 : material->sharing; }
};

struct PointState {
  /// The elastic strain at no displacement: an initial stress puts it there, and plastic flow moves it. For a law of
  /// principal values in finite kinematics, its part in the plane is instead Cp^-1 - I, with Cp the plastic stretch
  /// squared.
  PlaneTensor offset;
  Hardening hardening;
  double thermal_strain;  // of the last step
};

struct PointMotion {
  Mat2 gradient;
  double shortfall;  // the element's mean ratio of areas over the point's, less 1; or 0 if they share nothing
  double thermal_strain;
};

struct PointStress {
  Mat2 nominal;
  PlaneTensor kirchhoff;
  double thickness;      // over the undeformed one
  double thermal_slope;  // of the energy, by the thermal strain
  double energy;
  bool has_flowed;
  // For plastic_work:
  double trial_work;
  PlaneTensor relief;  // the stress that the flow has taken away
};

/// Central differences take the mean of two steps' forces, so the flow works against the mean of two stresses. The
/// last one need not be stored, since it is that of the trial strain less what this step has added: `strain` in the
/// plane, and `swell` in every direction.
CLEAVE_HD double plastic_work(const PointStress& point, const Symmetric2<double>& strain, double swell) {
  const auto [xx, yy, zz, xy] = point.relief;
  const double added =
      mul_add(xx, strain.xx, mul_add(yy, strain.yy, mul_add(2 * xy, strain.xy, swell * (xx + yy + zz))));
  return mul_add(-0.5, added, point.trial_work);
}

/// St Venant-Kirchhoff's law in finite kinematics, as in elastic.hpp.
template <bool kFinite>
CLEAVE_HD PointStress hooke_point(const PointSetting& setting, const PointMotion& motion, const PlaneTensor& offset) {
  const Stiffness& stiffness = setting.material->stiffness;
  const Strain<double> total = strain_of<kFinite>(motion.gradient);
  const double heat = motion.thermal_strain;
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
    const Mat2 f = plus_identity(motion.gradient);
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
    const double radius = norm(arm), center = 0.5 * (tensor.x.x + tensor.y.y);
    direction_ = radius > 0 ? 1 / radius * arm : Vec2{1, 0};
    values_ = {center + radius, center - radius};
  }

  [[nodiscard]] CLEAVE_HD Vec2 values() const { return values_; }
  [[nodiscard]] CLEAVE_HD PlaneTensor compose(Vec3 values) const {
    const double center = 0.5 * (values.x + values.y);
    const Vec2 arm = 0.5 * (values.x - values.y) * direction_;
    return {center + arm.x, center - arm.x, values.z, arm.y};
  }

 private:
  static CLEAVE_HD Vec2 mohr_arm(const Mat2& t) { return {0.5 * (t.x.x - t.y.y), 0.5 * (t.x.y + t.y.x)}; }

  Vec2 values_, direction_;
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

/// Under one of `Laws`, which is BulkLaws or a list of the point's law alone. It advances `state`.
template <bool kFinite, class Laws>
CLEAVE_HD PointStress principal_point(const PointSetting& setting, const PointMotion& motion, PointState& state) {
  const Mat2& h = motion.gradient;
  const Mat2 f = plus_identity(h);
  PlaneTensor& offset = state.offset;
  // In finite kinematics: the elastic left stretch squared, less the identity.
  const PrincipalAxes axes(kFinite ? h + transposed(h) + h * transposed(h) + f * in_plane(offset) * transposed(f)
                                   : h + in_plane(offset));
  const Vec2 stretch = axes.values();
  const Stiffness& stiffness = setting.material->stiffness;
  const auto fitted = [&](Vec3 strain) {
    return setting.plane_stress ? Vec3{strain.x, strain.y, stiffness.thinning({strain.x, strain.y, 0})} : strain;
  };
  const StoredLaw& law = *setting.law;
  const Vec3 growths{stretch.x, stretch.y, motion.shortfall};
  const Vec3 strains = kFinite ? logarithms<Laws>(law.kind, growths) : growths;
  constexpr double kPower = kFinite ? 0.5 : 1;
  const double swell = 1.0 / 3 * setting.sharing() * strains.z;
  const Vec3 trial =
      fitted(Vec3{kPower * strains.x, kPower * strains.y, offset.zz} + isotropic(swell - motion.thermal_strain));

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
  const Mat2 inverse_transpose = 1 / cross(f.x, f.y) * cofactors(f);
  point.nominal = kFinite ? in_plane(point.kirchhoff) * inverse_transpose : in_plane(point.kirchhoff);
  if (kFinite && setting.plane_stress)
    point.thickness = portable::exp(update.trial.z - offset.zz + motion.thermal_strain);
  const double step_heat = motion.thermal_strain - state.thermal_strain;
  state.thermal_strain = motion.thermal_strain;
  if (!point.has_flowed) return point;

  Vec3 relief = HenckyElasticity::elasticity(constants.lame, flow).stress;
  if (setting.plane_stress) {  // where the strain across the plane follows the others
    const double through_thickness = stiffness.thinning({relief.z, 0, 0});
    relief = {relief.x + through_thickness, relief.y + through_thickness, 0};
  }
  point.trial_work = 0.5 * (dot(update.elastic.stress, flow) + mul_add(step_heat, trace(relief), dot(trial, relief)));
  point.relief = axes.compose(relief);

  state.hardening = update.hardening;
  Mat2 change = in_plane(axes.compose(-1.0 * flow));
  if constexpr (kFinite) {
    const Vec2 shrinkage = expm1_near_zero({-2 * flow.x, -2 * flow.y});
    const Vec3 relaxed{mul_add(stretch.x, shrinkage.x, shrinkage.x), mul_add(stretch.y, shrinkage.y, shrinkage.y), 0};
    change = transposed(inverse_transpose) * in_plane(axes.compose(relaxed)) * inverse_transpose;
  }
  offset = {offset.xx + change.x.x, offset.yy + change.y.y, offset.zz - flow.z, offset.xy + change.x.y};
  return point;
}

}  // namespace cleave
