#include "kernels/dynamics/bulk.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/dynamics/group_layout.hpp"
#include "kernels/dynamics/heating.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

template <class Test>
bool any_law(const Problem& problem, const Test& test) {
  return std::ranges::any_of(problem.materials, [&](const Material& material) {
    return material.law.kind != kNone && std::invoke(test, bulk_catalog()[material.law.kind]);
  });
}

bool has_principal_law(const Problem& problem) {
  return any_law(problem, [](const BulkDescription& /*law*/) { return true; });
}

bool needs_more_than_stiffness(const Problem& problem) {
  return problem.has_initial_stress() || problem.viscosity.is_on() || has_principal_law(problem);
}

bool has_orthotropy(const Problem& problem) {
  return std::ranges::any_of(problem.materials,
                             [](const Material& material) { return material.orthotropy.has_value(); });
}

/// The flow must keep the volume, the offset must start at zero, and the points must share the element's area.
bool has_across_from_volume(const Problem& problem, const BulkDescription& law) {
  return law.keeps_volume && problem.order == 2 && problem.plane == Plane::kStrain && !problem.has_initial_stress();
}

/// The offset with which a law of principal values has this logarithmic strain at no displacement.
PlaneTensor finite_offset(const PlaneTensor& strain) {
  const PrincipalAxes axes(in_plane(strain));
  return axes.compose({portable::expm1(2 * axes.values().x), portable::expm1(2 * axes.values().y), strain.zz});
}

}  // namespace

double sharing_of(const Problem& problem, const BulkLaw& law, Lame<double> lame) {
  if (law.kind == kNone || problem.plane == Plane::kStress || problem.order == 1) return 0;
  if (bulk_catalog()[law.kind].yields) return 1;
  return 1 - std::sqrt(smaller(20 * lame.mu / (lame.lambda + 2.0 / 3 * lame.mu), 1));
}

bool has_stress_pass(const Problem& problem) { return needs_more_than_stiffness(problem) || has_orthotropy(problem); }

bool is_merely_orthotropic(const Problem& problem) {
  return has_orthotropy(problem) && !needs_more_than_stiffness(problem) && !expands(problem);
}

bool has_plastic_law(const Problem& problem) { return any_law(problem, &BulkDescription::yields); }

bool may_distort(const Problem& problem) {
  return problem.kinematics == Kinematics::kFinite && has_principal_law(problem);
}

StateFields state_fields(const Problem& problem) {
  const bool flows = has_plastic_law(problem);
  const bool needs_across =
      any_law(problem, [&](const BulkDescription& law) { return law.yields && !has_across_from_volume(problem, law); });
  return {.offset = flows || problem.has_initial_stress(),
          .flow = flows,
          .temperature = any_law(problem, &BulkDescription::heats),
          .thermal_strain = flows && expands(problem),
          .viscosity = problem.viscosity.is_on(),
          .offset_across = needs_across || problem.has_initial_stress()};
}

int state_width(const Problem& problem) { return state_fields(problem).width(problem.order); }

Stiffness stiffness_at(const Problem& problem, std::size_t index) {
  const LocalConstants constants = problem.constants_at(index);
  const auto& orthotropy = problem.materials[problem.material_at(index)].orthotropy;
  return orthotropy ? orthotropic_stiffness(*orthotropy, constants.angle)
                    : isotropic_stiffness(constants.young, constants.poisson);
}

Lame<double> lame_at(const Problem& problem, std::size_t index) {
  if (const auto& orthotropy = problem.materials[problem.material_at(index)].orthotropy) {
    const Stiffness stiffness = orthotropic_stiffness(*orthotropy, 0);  // the bound is the same at any angle
    return bounding_constants(in_plane(stiffness, problem.plane));
  }
  const LocalConstants constants = problem.constants_at(index);
  return lame_constants(constants.young, constants.poisson, problem.plane == Plane::kStress);
}

std::vector<std::int32_t> store_laws(const Problem& problem, std::vector<StoredLaw>& laws, std::vector<Vec2>& curves) {
  std::vector<std::int32_t> material_to_law;
  for (const Material& material : problem.materials) {
    const auto& [kind, parameters, curve] = material.law;
    material_to_law.push_back(kind == kNone ? kNone : static_cast<std::int32_t>(laws.size()));
    if (kind == kNone) continue;
    laws.push_back(
        {parameters, kind, static_cast<std::int32_t>(curves.size()), static_cast<std::int32_t>(curve.size())});
    curves.insert(curves.end(), curve.begin(), curve.end());
  }
  return material_to_law;
}

Bulk::Bulk(const Problem& problem) : problem_(problem), fields_(state_fields(problem)), width_(state_width(problem)) {
  if (!has_stress_pass(problem)) return;
  const std::vector<std::int32_t> material_to_law = store_laws(problem, laws, curves);
  materials.reserve(problem.constants_count());
  for (std::size_t index = 0; index < problem.constants_count(); ++index) {
    const Stiffness stiffness = stiffness_at(problem, index);
    const std::int32_t material = problem.material_at(index);
    const BulkLaw& law = problem.materials[material].law;
    materials.push_back({stiffness, problem.constants_at(index).density, sharing_of(problem, law, stiffness.lame()),
                         material_to_law[material],
                         law.kind != kNone && has_across_from_volume(problem, bulk_catalog()[law.kind])});
  }
}

std::optional<FewMaterials> Bulk::few_materials() const {
  if (!problem_.graded.empty() || materials.size() > FewMaterials::kMost) return std::nullopt;
  FewMaterials few{.kind = laws.empty() ? 0 : laws[0].kind};
  if (std::ranges::any_of(laws, [&](const StoredLaw& law) { return law.kind != few.kind; })) return std::nullopt;
  for (std::size_t k = 0; k < materials.size(); ++k) {
    few.materials[k] = materials[k];
    if (materials[k].law != kNone) few.laws[k] = laws[materials[k].law];
  }
  return few;
}

ElementState Bulk::state_of(ElementId element, std::span<const double> stored) const {
  ElementState state{};
  if (!stored.empty()) {
    std::size_t next = static_cast<std::size_t>(width_) * element;
    for_each_stored(fields_, problem_.order, state, [&](double& number) { number = stored[next++]; });
  } else if (!problem_.initial_stress.empty()) {
    for (int k = 0; k < stress_points(problem_.order); ++k) state.points[k].offset = initial_offset(element, k);
  }
  return state;
}

std::vector<double> Bulk::device_states(std::span<const ElementId> elements, std::span<const double> stored) const {
  const dynamics::GroupLayout layout{width_};
  const auto count = static_cast<ElementId>(elements.size());
  std::vector<double> numbers(layout.size(count));
  parallel_for(count, [&](ElementId element) {
    const ElementState state = state_of(elements[element], stored);
    int column = 0;
    for_each_stored(fields_, problem_.order, state,
                    [&](double number) { numbers[layout.place(element, column++)] = number; });
  });
  return numbers;
}

PointSetting Bulk::setting_of(ElementId element) const {
  const BulkMaterial& material = materials[problem_.constants_index(element)];
  const StoredLaw* const law = material.law == kNone ? nullptr : &laws[material.law];
  return {.material = &material,
          .law = law,
          .curves = curves.data(),
          .dt = problem_.time_step,
          .plane_stress = problem_.plane == Plane::kStress,
          .may_yield = problem_.may_yield,
          .across_from_volume = material.across_from_volume};
}

PlaneTensor Bulk::initial_offset(ElementId element, int point) const {
  PointSetting setting = setting_of(element);
  setting.may_yield = false;
  const PlaneTensor& stress = problem_.initial_stress[element].at[point];
  const auto strain_for = [&](const PlaneTensor& wanted) {
    return strain_under(setting.material->stiffness, wanted,
                        setting.plane_stress || problem_.initial_stress[element].has_across);
  };
  PlaneTensor strain = strain_for(stress);
  if (setting.is_hooke() || problem_.kinematics == Kinematics::kSmall) return strain;
  // A law whose stress is not linear in that strain needs corrections.
  constexpr int kMostCorrections = 100;
  const auto size = [](const PlaneTensor& t) {
    return std::abs(t.xx) + std::abs(t.yy) + std::abs(t.zz) + std::abs(t.xy);
  };
  for (int correction = 0; correction < kMostCorrections; ++correction) {
    PointState state{finite_offset(strain)};
    const PointStress response = principal_point<true, BulkLaws>(setting, PointMotion<Unmoved>{}, state);
    strain.zz += portable::log(response.thickness);  // a sheet starts at its given thickness
    const PlaneTensor& found = response.kirchhoff;
    const PlaneTensor more =
        strain_for({stress.xx - found.xx, stress.yy - found.yy, stress.zz - found.zz, stress.xy - found.xy});
    if (size(more) <= 1e-12 * size(strain)) break;
    strain = {strain.xx + 0.5 * more.xx, strain.yy + 0.5 * more.yy, strain.zz + 0.5 * more.zz,
              strain.xy + 0.5 * more.xy};
  }
  return finite_offset(strain);
}

std::vector<ElementId> yielding_elements(const Problem& problem, const std::function<Vec2(ElementNode)>& displacement,
                                         std::span<const double> temperature_change) {
  std::vector<ElementId> yielding;
  if (!has_plastic_law(problem)) return yielding;
  const Bulk bulk(problem);
  visit_formulation(problem.order, problem.kinematics == Kinematics::kFinite, [&]<class F>(F /*formulation*/) {
    for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
      NodalVectors<F::kOrder> u;
      for (int k = 0; k < F::kNodes; ++k) u[k] = displacement({element, k});
      ElementState state = bulk.state_of(element);
      if (bulk.stress<F>(element, u, thermal_strain_of(problem, temperature_change, element).strain, state).has_flowed)
        yielding.push_back(element);
    }
  });
  return yielding;
}

std::vector<std::int32_t> device_constants(const Problem& problem, std::span<const ElementId> element_to_input) {
  if (!problem.graded.empty()) return {element_to_input.begin(), element_to_input.end()};
  std::vector<std::int32_t> materials(problem.materials.size());
  std::iota(materials.begin(), materials.end(), 0);
  return materials;
}

std::vector<std::int32_t> element_to_constants(const Problem& problem, std::span<const ElementId> element_to_input) {
  std::vector<std::int32_t> entries(problem.constants_count() > 1 ? element_to_input.size() : 0);
  for (ElementId element = 0; element < std::ssize(entries); ++element)
    entries[element] = problem.graded.empty() ? problem.element_to_material[element_to_input[element]] : element;
  return entries;
}

}  // namespace cleave
