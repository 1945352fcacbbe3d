#pragma once

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/step/bulk_stress.hpp"

namespace cleave::dynamics {

inline bool stores_stresses(const Problem& problem) {
  return has_stress_pass(problem) && !is_merely_orthotropic(problem);
}

inline std::size_t stress_room(const Problem& problem) {
  return stress_layout(stress_points(problem.order)).size(problem.mesh.element_count());
}

/// What BulkPoints takes of a device's memory.
inline std::size_t bulk_footprint(const Problem& problem) {
  if (!has_stress_pass(problem)) return 0;
  const bool has_stresses = stores_stresses(problem);
  const GroupLayout layout{state_width(problem)};
  const std::size_t per_element = (problem.constants_count() > 1 ? sizeof(std::int32_t) : 0) + (has_stresses ? 1 : 0);
  return (sizeof(BulkMaterial) + (has_stresses ? 0 : sizeof(PlaneStiffness<double>))) * problem.constants_count() +
         per_element * problem.mesh.triangles.size() + sizeof(double) * layout.size(problem.mesh.element_count()) +
         (has_stresses ? sizeof(Vec2) * stress_room(problem) : 0);
}

/// A problem's bulk laws on a device, with the state of each point. Without a stress pass it holds nothing.
template <class X>
class BulkPoints {
 public:
  /// `stored` is as State::bulk.
  BulkPoints(X& exec, const Problem& problem, std::span<const ElementId> element_to_input,
             std::span<const double> stored)
      : problem_(problem), fields_(state_fields(problem)), layout_{state_width(problem)} {
    if (!has_stress_pass(problem)) return;
    const std::size_t count = element_to_input.size();
    CLEAVE_EXPECT(stored.empty() || stored.size() == layout_.width * count);
    const Bulk bulk(problem);
    std::vector<BulkMaterial> materials;
    for (const std::int32_t index : device_constants(problem, element_to_input))
      materials.push_back(bulk.materials[index]);
    materials_ = {exec, materials};
    to_material_ = {exec, element_to_constants(problem, element_to_input)};
    few_ = bulk.few_materials();
    laws_ = {exec, bulk.laws};
    curves_ = {exec, bulk.curves};
    states_ = {exec, bulk.device_states(element_to_input, stored)};
    if (stores_stresses(problem)) {
      stresses_ = {exec, stress_room(problem)};
      stamps_ = Array<std::uint8_t, X>::zeros(exec, count);
      return;
    }
    std::vector<PlaneStiffness<double>> plane;
    for (const BulkMaterial& material : materials) {
      const Stiffness c = in_plane(material.stiffness, problem.plane);
      plane.push_back({{c.xx.x, c.yy.y}, {c.xx.z, c.yy.z}, {c.xx.y, c.xy.z}});
    }
    plane_stiffnesses_ = {exec, std::move(plane)};
  }

  [[nodiscard]] BulkView<X> view() const {
    return {materials_.read(),
            to_material_.read(),
            laws_.read(),
            curves_.read(),
            states_.view(),
            stresses_.view(),
            stamps_.view(),
            fields_,
            problem_.viscosity,
            layout_,
            few_ ? &*few_ : nullptr,
            problem_.plane == Plane::kStress,
            problem_.may_yield};
  }

  /// Tells the forces where to find their stresses.
  void adapt(ElementsView<X>& elements) const {
    elements.stresses = stresses_.read();
    elements.plane_stiffnesses = plane_stiffnesses_.read();
  }

  /// As State::bulk.
  [[nodiscard]] std::vector<double> stored(std::span<const ElementId> element_to_input) const {
    constexpr ElementId kAtOnce = 1024 * GroupLayout::kGroup;
    const auto count = static_cast<ElementId>(layout_.width > 0 ? element_to_input.size() : 0);
    std::vector<double> stored(std::int64_t{layout_.width} * count), piece;
    for (ElementId first = 0; first < count; first += kAtOnce) {
      const ElementId some = std::min(kAtOnce, count - first);
      piece.resize(layout_.size(some));
      states_.download(piece, layout_.size(first));
      for (ElementId element = 0; element < some; ++element) {
        const std::int64_t start = std::int64_t{layout_.width} * element_to_input[first + element];
        for (int column = 0; column < layout_.width; ++column)
          stored[start + column] = piece[layout_.place(element, column)];
      }
    }
    return stored;
  }

 private:
  const Problem& problem_;
  StateFields fields_;
  GroupLayout layout_;
  std::optional<FewMaterials> few_;
  Array<BulkMaterial, X> materials_;
  Array<std::int32_t, X> to_material_;
  Array<StoredLaw, X> laws_;
  Array<Vec2, X> curves_;
  Array<double, X> states_;
  Array<Vec2, X> stresses_;
  Array<std::uint8_t, X> stamps_;
  Array<PlaneStiffness<double>, X> plane_stiffnesses_;
};

}  // namespace cleave::dynamics
