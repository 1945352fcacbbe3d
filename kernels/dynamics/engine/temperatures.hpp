#pragma once

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/engine/heat_fields.hpp"
#include "kernels/dynamics/engine/state.hpp"
#include "kernels/dynamics/step/thermal_strain.hpp"
#include "topology/layout/layout.hpp"

namespace cleave::dynamics {

/// What Temperatures takes of a device's memory.
inline std::size_t heat_footprint(const Problem& problem) {
  if (problem.heating.empty()) return 0;
  return sizeof(HeatSample) * kHeatWindow + sizeof(double) * heat_buffers(problem.heating) * count_sites(problem) +
         (3 * sizeof(SiteId) + 4 * sizeof(double)) * problem.mesh.triangles.size();
}

/// A plane problem's heating on a device. Without heat it holds nothing.
template <class X>
class Temperatures {
 public:
  Temperatures(X& exec, const Problem& problem, const Numbering& numbering, const State& start)
      : fields(exec, problem) {
    if (problem.heating.empty()) return;
    const std::size_t elements = numbering.element_to_input.size();
    CLEAVE_EXPECT(start.thermal_work.empty() || start.thermal_work.size() == elements);
    std::vector<std::array<SiteId, 3>> sites(elements);
    std::vector<double> work(elements);
    for (std::size_t element = 0; element < elements; ++element) {
      sites[element] = heated_sites(problem, numbering.element_to_input[element]);
      if (!start.thermal_work.empty()) work[element] = start.thermal_work[numbering.element_to_input[element]];
    }
    std::vector<double> expansion;
    for (const std::int32_t index : device_constants(problem, numbering.element_to_input))
      expansion.push_back(problem.materials[problem.material_at(index)].expansion);
    element_to_sites_ = {exec, std::move(sites)};
    expansion_ = {exec, std::move(expansion)};
    thermal_strain_ = {exec, elements};
    work_ = {exec, std::move(work)};
  }

  [[nodiscard]] HeatView<X> view() const {
    return {fields.view(), element_to_sites_.read(), expansion_.read(), thermal_strain_.view(), work_.view()};
  }

  [[nodiscard]] View<const std::array<double, 3>, X> thermal_strain() const { return thermal_strain_.read(); }

  /// For each of the input's elements.
  [[nodiscard]] std::vector<double> work(const Numbering& numbering) const {
    const std::vector<double> own = work_.download();
    std::vector<double> work(own.size());
    for (std::size_t element = 0; element < own.size(); ++element) {
      work[numbering.element_to_input[element]] = own[element];
    }
    return work;
  }

  HeatFields<X> fields;

 private:
  Array<std::array<SiteId, 3>, X> element_to_sites_;
  Array<double, X> expansion_;
  Array<std::array<double, 3>, X> thermal_strain_;
  Array<double, X> work_;
};

}  // namespace cleave::dynamics
