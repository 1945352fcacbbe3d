#include <fmt/format.h>

#include <algorithm>

#include "kernels/dynamics/bulk.hpp"
#include "kernels/solids/bulk.hpp"
#include "src/model/plane/coarse_mesh.hpp"
#include "src/model/plane/initial_stress.hpp"
#include "src/model/plane/lattice.hpp"
#include "src/model/solid/solid_mesh.hpp"

namespace cleave {
namespace {

/// An orthotropic material is taken as an isotropic one with the speeds of its stiffest axis.
Lame<double> typical_constants(const Problem& problem, const Material& material) {
  const Plane plane = problem.plane;
  if (!material.orthotropy) return lame_constants(material.young, material.poisson, plane == Plane::kStress);
  const Stiffness stiffness = in_plane(orthotropic_stiffness(*material.orthotropy, 0), plane);
  const double highest = std::max({stiffness.xx.x, stiffness.yy.y, problem.is_solid() ? stiffness.across : 0});
  return {highest - 2 * stiffness.xy.z, stiffness.xy.z};
}

Advice::WaveSpeeds wave_speeds(const Problem& problem, const Material& material) {
  const auto [lambda, mu] = typical_constants(problem, material);
  const double ratio = mu / (lambda + 2 * mu);
  // Rayleigh's equation in s = (c / shear speed)^2, by bisection: its left side is the smaller below the root.
  double low = 0;
  double high = 1;
  for (int k = 0; k < 60; ++k) {
    const double s = 0.5 * (low + high);
    ((2 - s) * (2 - s) < 4 * std::sqrt((1 - s) * (1 - ratio * s)) ? low : high) = s;
  }
  const double shear = std::sqrt(mu / material.density);
  return {std::sqrt((lambda + 2 * mu) / material.density), shear, std::sqrt(low) * shear};
}

/// Solids' densities fall in a different range in each usual set of units, and so tell what the modulus should be.
const char* unit_mismatch(const Material& material) {
  if (material.density >= 100 && material.young < 1e6) return "a density in kg/m^3 with a modulus in MPa or GPa";
  if (material.density < 1e-4 && material.young > 2e6) return "a density per mm^3 with a modulus in Pa";
  if (material.density > 0.5 && material.density < 25 && material.young >= 1e9) {
    return "a density in g/cm^3 with a modulus in Pa";
  }
  return nullptr;
}

void check_material_units(Draft& draft) {
  for (const Material& material : draft.problem.materials) {
    const char* mismatch = unit_mismatch(material);
    if (mismatch == nullptr) continue;
    draft.warn(
        *draft.root.find("material"),
        fmt::format("young = {:g} and density = {:g} look like mixed units: {}. Use one set, such as m, kg, s and "
                    "Pa, or mm, t, s and MPa",
                    material.young, material.density, mismatch));
    return;
  }
}

void check_strength_units(Draft& draft) {
  const Problem& problem = draft.problem;
  const auto tables = draft.root.tables("cohesive");
  // By each law's weakest facet, since a great strength in places is a fair way to keep cracks out of them.
  std::vector<double> failure_strain(tables.size(), -1);
  for (FacetId facet = 0; facet < problem.facets.count(); ++facet) {
    const std::int16_t law = problem.facet_to_law[facet];
    if (law < 0) continue;
    const double young = problem.constants_of(problem.facets.list[facet].element[0]).young;
    const double strain = problem.facet_strength[facet].normal / young;
    if (failure_strain[law] < 0 || strain < failure_strain[law]) failure_strain[law] = strain;
  }
  for (std::size_t law = 0; law < tables.size(); ++law) {
    if (failure_strain[law] < 0 || (failure_strain[law] > 1e-6 && failure_strain[law] < 0.5)) continue;
    draft.warn(*tables[law].find("strength"),
               fmt::format("it is {:.2g} times young, which looks like mixed units. Give both in the same unit",
                           failure_strain[law]));
  }
}

void check_yield_units(Draft& draft) {
  for (const Material& material : draft.problem.materials) {
    if (material.law.kind == kNone) continue;
    const std::vector<BulkKey>& keys = bulk_catalog()[material.law.kind].keys;
    for (std::size_t k = 0; k < keys.size(); ++k) {
      const bool is_curve = keys[k].takes_curve && !material.law.curve.empty();
      const double share = (is_curve ? material.law.curve.back().y : material.law.parameters[k]) / material.young;
      // Hardening may be as steep as the modulus, or far more so at first.
      const double most = keys[k].takes_curve && !is_curve ? 100 : 0.5;
      if (!keys[k].is_stress || share == 0 || (share > 1e-7 && share < most)) continue;
      draft.warn(*draft.root.find("material"),
                 fmt::format("{} is {:.2g} times young, which looks like mixed units. Give both in the same unit",
                             keys[k].name, share));
      return;
    }
  }
}

/// A solid at the start, before supports. `at_rest` gives it a displacement if the case does not.
solids::Deformation initial_deformation(const Draft& draft, std::vector<Vec3>& at_rest) {
  if (draft.initial_displacement.empty()) at_rest.resize(draft.nodes.count);
  return {draft.nodes.of, at_rest.empty() ? draft.initial_displacement : at_rest};
}

bool starts_stressed(const Draft& draft) {
  return !draft.model.stages.statics && (!draft.initial_displacement.empty() || draft.problem.has_initial_stress());
}

Overload solid_overload(const Draft& draft) {
  if (!starts_stressed(draft)) return {};
  std::vector<Vec3> at_rest;
  const std::vector<float> shares = solids::shares_of_strength(draft.problem, initial_deformation(draft, at_rest));
  const auto worst = std::ranges::max_element(shares);
  return {std::ranges::count_if(shares, [](float share) { return share >= 1; }),
          static_cast<FacetId>(worst - shares.begin()), *worst};
}

/// With [static], that stage checks its own result.
void check_initial_yield(Draft& draft) {
  const Problem& problem = draft.problem;
  if (!starts_stressed(draft)) return;
  std::vector<Vec3> at_rest;
  const std::vector<ElementId> yielding =
      problem.is_solid() ? solids::yielding_elements(problem, initial_deformation(draft, at_rest))
                         : yielding_elements(problem, [&](ElementNode at) { return xy_of(draft.displacement_of(at)); });
  if (yielding.empty()) return;
  draft.warn(
      *draft.root.find("initial"),
      fmt::format("the initial stress lies outside the yield surface in {} elements, as at {}, so it drops at the "
                  "first step. Lower it, or raise the strength{}",
                  yielding.size(), draft.place(centroid_of(problem, yielding.front())),
                  problem.initial_stress.empty() || problem.plane == Plane::kStress
                      ? ""
                      : "; a fourth value of stress sets zz"));
}

void check_length_units(Draft& draft) {
  const Advice& advice = draft.model.advice;
  const double reach =
      std::ranges::max(advice.wave_speeds, {}, &Advice::WaveSpeeds::pressure).pressure * draft.end_time;
  const double size = draft.body_size();
  if (reach < 0.02 * size) {
    draft.warn(
        *draft.root.find("time")->find("end"),
        fmt::format("by then the fastest wave has crossed only {:.2g} of a body {:.3g} across. Unless the run is "
                    "meant to be that short, these are mixed units: a mesh in mm with values in SI needs "
                    "mesh.scale = 1e-3",
                    reach, size));
  }
}

void check_cracking(Draft& draft) {
  const auto cohesive = draft.root.find("cohesive");
  if (!cohesive) {
    if (draft.is_meant_elastic || has_plastic_law(draft.problem)) return;
    draft.warn(draft.root,
               "nothing may crack, since the case has no [[cohesive]]. Add one; or, if that is meant, write cohesive = "
               "[] above the first table");
    return;
  }
  if (!draft.problem.is_solid()) check_zone_resolution(draft);
  if (const Overload overload = draft.problem.is_solid() ? solid_overload(draft) : initial_overload(draft);
      overload.facets > 0) {
    draft.warn(*draft.root.find("initial"),
               fmt::format("the initial stress already exceeds the strength of {} facets, {:.3g} times at {}, so "
                           "they crack at the first step. Use a smaller displacement or a greater strength",
                           overload.facets, overload.worst_ratio,
                           draft.place(facet_shape(draft.problem, overload.worst).middle)));
  }
  if (draft.problem.check_every >= draft.model.steps && draft.problem.check_every > 1) {
    draft.warn(*draft.root.find("time")->find("check_every"),
               "the run has too few steps to look for cracks after the first");
  }
}

}  // namespace

void advise(Draft& draft) {
  const Problem& problem = draft.problem;
  Advice& advice = draft.model.advice;
  for (const Material& material : problem.materials) advice.wave_speeds.push_back(wave_speeds(problem, material));
  advice.nodes = draft.nodes.count;
  advice.pieces = label_pieces(problem, notched_facets(problem)).count;
  if (advice.pieces > 1 && problem.contact.is_general) {
    draft.note(*draft.root.find("mesh"),
               fmt::format("the mesh has {} pieces, which can collide but are not joined. If they "
                           "should be one body, make them share their nodes",
                           advice.pieces));
  } else if (advice.pieces > 1 && problem.contact.closed_notches.empty()) {
    draft.warn(*draft.root.find("mesh"),
               fmt::format("the mesh has {} pieces, which pass through each other. To make them collide, set contact = "
                           "\"all\" under [model]. If they should be one body, make them share their nodes",
                           advice.pieces));
  }
  check_cracking(draft);
  problem.is_solid() ? advise_on_solid_mesh(draft) : check_alignment(draft);
  check_material_units(draft);
  check_strength_units(draft);
  check_yield_units(draft);
  check_initial_yield(draft);
  check_length_units(draft);
  check_step_count(draft);
}

}  // namespace cleave
