#pragma once

#include "kernels/materials/bulk_laws.hpp"
#include "kernels/materials/plane_point.hpp"
#include "kernels/materials/solid_stiffness.hpp"
#include "kernels/math/spectrum.hpp"

// One integration point of a solid, under any bulk law. The laws, and the way in which their work is booked, are those
// of plane_point.hpp.

namespace cleave::solids {

/// A material, or one element of a graded one, as a device holds it.
struct SolidMaterial {
  Lame<double> lame;  // of an orthotropic one, its isotropic_bound
  double density, expansion;
  double sharing;          // as in BulkMaterial
  std::int32_t law;        // its place among the StoredLaws, or kNone for Hooke's
  std::int32_t stiffness;  // its place among the SolidStiffnesses, or kNone if it is isotropic
};

/// What the points of one element share.
struct LawSetting {
  const SolidMaterial* material;
  const StoredLaw* laws;
  const Vec2* curves;
  const SolidStiffness* stiffnesses;
  double dt;
  bool finite, may_yield;
};

struct SolidPointState {
  Symmetric3 offset;  // as in PointState
  Hardening hardening;
};

struct SolidMotion {
  Mat3 gradient;
  double shortfall;  // the element's mean ratio of volumes over the point's, less 1
  double thermal_strain;
  double step_heat;  // what the last step has added to that
};

struct SolidResponse {
  Mat3 nominal;
  Symmetric3 kirchhoff;
  double thermal_slope;  // of the energy, by the thermal strain
  double energy;
  bool has_flowed;
  // The step's plastic work is the first, less half the second's product with the strain that the step has added.
  double trial_work;
  Symmetric3 relief;
};

/// St Venant-Kirchhoff's law in finite kinematics.
CLEAVE_HD SolidResponse hooke_response(const LawSetting& setting, const SolidMotion& motion, const Symmetric3& offset) {
  const SolidMaterial& material = *setting.material;
  const Symmetric3 strain = (strain_in(motion.gradient, setting.finite) + offset).plus(-motion.thermal_strain);
  const Symmetric3 stress = material.stiffness == kNone ? hooke_stress(material.lame, strain)
                                                        : setting.stiffnesses[material.stiffness].times(strain);
  return {.nominal = nominal_of(stress, motion.gradient, setting.finite),
          .kirchhoff = setting.finite ? stress.pushed_by(motion.gradient.plus_identity()) : stress,
          .thermal_slope = -stress.trace(),
          .energy = 0.5 * stress.contract(strain)};
}

/// It advances `state`.
CLEAVE_HD SolidResponse principal_response(const LawSetting& setting, const SolidMotion& motion,
                                           SolidPointState& state) {
  const SolidMaterial& material = *setting.material;
  const StoredLaw& law = setting.laws[material.law];
  const Mat3& h = motion.gradient;
  const Mat3 f = h.plus_identity();
  // In finite kinematics: the elastic left stretch squared, less the identity.
  const Spectrum axes(setting.finite ? 2 * strain_in(h.transposed(), true) + state.offset.pushed_by(f)
                                     : Symmetric3::part_of(h) + state.offset);
  const Vec3 stretch = axes.values();
  const double shortfall = setting.finite ? log1p_near_zero(motion.shortfall) : motion.shortfall;
  const Vec3 trial = (setting.finite ? 0.5 * logarithms<BulkLaws>(law.kind, stretch) : stretch) +
                     isotropic(1.0 / 3 * material.sharing * shortfall - motion.thermal_strain);

  const BulkConstants constants{material.lame, law.parameters.data(), setting.curves + law.first_point,
                                law.points,    material.density,      setting.dt};
  Vec3 flow{0, 0, 0};
  Hardening hardening = state.hardening;
  const PrincipalStress elastic = BulkLaws::visit(law.kind, [&]<class Law>(Law /*law*/) {
    if (setting.may_yield) flow = Law::flow(constants, trial, hardening);
    return Law::elasticity(constants.lame, trial - flow);
  });

  SolidResponse response{.kirchhoff = axes.compose(elastic.stress),
                         .thermal_slope = -trace(elastic.stress),
                         .energy = elastic.energy,
                         .has_flowed = !(flow == Vec3{0, 0, 0})};
  const Mat3 inverse_transpose = 1 / f.determinant() * f.cofactors();
  response.nominal = setting.finite ? response.kirchhoff.matrix() * inverse_transpose : response.kirchhoff.matrix();
  if (!response.has_flowed) return response;

  const Vec3 relief = HenckyElasticity::elasticity(constants.lame, flow).stress;
  response.trial_work =
      0.5 * (dot(elastic.stress, flow) + mul_add(motion.step_heat, trace(relief), dot(trial, relief)));
  response.relief = axes.compose(relief);
  state.hardening = hardening;
  if (!setting.finite) {
    state.offset = state.offset - axes.compose(flow);
    return response;
  }
  const Vec2 first = expm1_near_zero({-2 * flow.x, -2 * flow.y}), last = expm1_near_zero({-2 * flow.z, 0});
  const Vec3 relaxed{mul_add(stretch.x, first.x, first.x), mul_add(stretch.y, first.y, first.y),
                     mul_add(stretch.z, last.x, last.x)};
  state.offset = state.offset + axes.compose(relaxed).pushed_by(inverse_transpose.transposed());
  return response;
}

}  // namespace cleave::solids
