#pragma once

#include <optional>
#include <span>

#include "kernels/dynamics/problem.hpp"
#include "kernels/elements/bulk_element.hpp"

// A problem's bulk laws on the host, in the input's numbering.
namespace cleave {

/// Whether the problem needs more than isotropic Hooke's law: another law, an initial stress or viscosity. Its stresses
/// then come from bulk_element.hpp, in a pass of their own.
bool has_stress_pass(const Problem& problem);
/// Whether orthotropy is the only reason for that. The forces then do without the pass, and only measuring needs it.
bool is_merely_orthotropic(const Problem& problem);
bool has_plastic_law(const Problem& problem);
/// Whether some elements have a law for large strains, and so may distort until they need a shorter step.
bool may_distort(const Problem& problem);

StateFields state_fields(const Problem& problem);
/// How many numbers each element stores.
int state_width(const Problem& problem);

/// What the plane feels of a stiffness.
inline Stiffness in_plane(const Stiffness& stiffness, Plane plane) {
  return plane == Plane::kStress ? condensed(stiffness) : stiffness;
}

/// `index` is as Problem::constants_index gives it.
Stiffness stiffness_at(const Problem& problem, std::size_t index);
/// The constants of the plane. For an orthotropic material they are isotropic ones that are at least as stiff.
Lame<double> lame_at(const Problem& problem, std::size_t index);
inline Lame<double> lame_of(const Problem& problem, ElementId element) {
  return lame_at(problem, problem.constants_index(element));
}

/// See BulkMaterial::sharing. Plastic flow must be free of all locking. An elastic element that shared its whole
/// pressure would buckle falsely in compression, so its points keep a bulk modulus of up to twenty shear moduli to
/// themselves.
double sharing_of(const Problem& problem, const BulkLaw& law, Lame<double> lame);

/// Fills those two tables, and gives each material's place among the laws, or kNone for Hooke's.
std::vector<std::int32_t> store_laws(const Problem& problem, std::vector<StoredLaw>& laws, std::vector<Vec2>& curves);

/// The tables that a device takes, and the same stresses as it finds from them. `problem` must outlive it.
class Bulk {
 public:
  explicit Bulk(const Problem& problem);

  /// From the numbers that all elements store, end to end. If there are none, it is the state at the start.
  [[nodiscard]] ElementState state_of(ElementId element, std::span<const double> stored = {}) const;

  /// The same for a list of elements, by their GroupLayout.
  [[nodiscard]] std::vector<double> device_states(std::span<const ElementId> elements,
                                                  std::span<const double> stored) const;
  [[nodiscard]] PointSetting setting_of(ElementId element) const;
  /// If they qualify. Their order is that of device_constants.
  [[nodiscard]] std::optional<FewMaterials> few_materials() const;

  /// At the displacements `u`. It advances `state`, as the step would that has cut itself into `substeps`.
  template <class F>
  ElementStress stress(ElementId element, const NodalVectors<F::kOrder>& u, const std::array<double, 3>& thermal_strain,
                       ElementState& state, int substeps = 1) const {
    ElementSetting setting{setting_of(element), shape_of(problem_.mesh, element), problem_.thickness, thermal_strain};
    setting.point.dt /= substeps;
    return update_element_at_rest<F>(setting, u, state);
  }

  std::vector<BulkMaterial> materials;  // by Problem::constants_index
  std::vector<StoredLaw> laws;
  std::vector<Vec2> curves;

 private:
  [[nodiscard]] PlaneTensor initial_offset(ElementId element, int point) const;

  const Problem& problem_;
  StateFields fields_;
  int width_;
};

/// The elements that would flow at once, from the start. `displacement` gives that of an element's node, and
/// `temperature_change` is for each site, or empty.
std::vector<ElementId> yielding_elements(const Problem& problem, const std::function<Vec2(ElementNode)>& displacement,
                                         std::span<const double> temperature_change = {});

/// A device keeps the constants of graded elements in its own order of the elements, so that neighbors load together.
/// This gives the Problem::constants_index of each entry of its tables...
std::vector<std::int32_t> device_constants(const Problem& problem, std::span<const ElementId> element_to_input);
/// ...and this the entry of each of its elements. It is empty if there is only one.
std::vector<std::int32_t> element_to_constants(const Problem& problem, std::span<const ElementId> element_to_input);

}  // namespace cleave
