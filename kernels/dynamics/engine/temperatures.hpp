#pragma once

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/engine/state.hpp"
#include "kernels/dynamics/step/thermal_strain.hpp"
#include "topology/layout/layout.hpp"

namespace cleave::dynamics {

/// Three steps in a row can each lie between two fields of their own.
inline constexpr int kMostHeatBuffers = 6;

inline std::size_t heat_buffers(const Heating& heating) {
  return std::min<std::size_t>(heating.times.size(), kMostHeatBuffers);
}

/// What Temperatures takes of a device's memory.
inline std::size_t heat_footprint(const Problem& problem) {
  if (problem.heating.empty()) return 0;
  return sizeof(HeatSample) * kHeatWindow + sizeof(double) * heat_buffers(problem.heating) * count_sites(problem) +
         (3 * sizeof(SiteId) + 4 * sizeof(double)) * problem.mesh.triangles.size();
}

/// A problem's heating on a device, which holds only the few fields that the coming steps lie between.
/// Without heat it holds nothing.
template <class X>
class Temperatures {
 public:
  Temperatures(X& exec, const Problem& problem, const Numbering& numbering, const State& start)
      : exec_(exec), problem_(problem), buffer_to_field_(heat_buffers(problem.heating), kNone) {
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
    samples_ = {exec, kHeatWindow};
    buffers_ = {exec, buffer_to_field_.size() * count_sites(problem)};
    element_to_sites_ = {exec, std::move(sites)};
    expansion_ = {exec, std::move(expansion)};
    thermal_strain_ = {exec, elements};
    work_ = {exec, std::move(work)};
  }

  /// Readies the device for the steps from `first` on, and returns for how many: at least one, at most `count`.
  Step prepare(Step first, Step count) {
    if (problem_.heating.empty() || first + count <= prepared_until_) return count;
    std::vector<HeatSample> samples;
    std::vector<std::int32_t> fields;  // rising
    for (Step step = first - 1; step < first - 1 + kHeatWindow; ++step) {
      const HeatSample sample = sample_heating(problem_.heating, std::max(step, 0) * problem_.time_step);
      std::vector<std::int32_t> more = fields;
      for (const std::int32_t field : {sample.earlier, sample.later}) {
        if (more.empty() || field > more.back()) more.push_back(field);
      }
      if (more.size() > buffer_to_field_.size()) break;
      fields = std::move(more);
      samples.push_back(sample);
    }
    hold(fields);

    std::vector<HeatSample> window(kHeatWindow);
    for (Step k = 0; k < std::ssize(samples); ++k) {
      window[(first - 1 + k) & (kHeatWindow - 1)] = {buffer_of(samples[k].earlier), buffer_of(samples[k].later),
                                                     samples[k].share};
    }
    samples_.upload(window);
    prepared_until_ = first + static_cast<Step>(samples.size()) - 2;
    return std::min(count, prepared_until_ - first);
  }

  [[nodiscard]] HeatView<X> view() const {
    return {samples_.read(),   buffers_.read(),        count_sites(problem_), element_to_sites_.read(),
            expansion_.read(), thermal_strain_.view(), work_.view()};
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

 private:
  [[nodiscard]] std::int32_t buffer_of(std::int32_t field) const {
    return static_cast<std::int32_t>(std::ranges::find(buffer_to_field_, field) - buffer_to_field_.begin());
  }

  /// An upload waits for the steps that were launched before it, so any buffer that `fields` do not need is free.
  void hold(const std::vector<std::int32_t>& fields) {
    for (const std::int32_t field : fields) {
      if (buffer_of(field) < std::ssize(buffer_to_field_)) continue;
      const auto free = std::ranges::find_if(
          buffer_to_field_, [&](std::int32_t held) { return !std::binary_search(fields.begin(), fields.end(), held); });
      *free = field;
      CLEAVE_EXPECT(std::ssize(problem_.heating.temperature_change[field]) == count_sites(problem_));
      buffers_.upload(problem_.heating.temperature_change[field], buffer_of(field) * count_sites(problem_));
    }
  }

  X& exec_;
  const Problem& problem_;
  std::vector<std::int32_t> buffer_to_field_;
  Step prepared_until_ = 0;
  Array<HeatSample, X> samples_;
  Array<double, X> buffers_;
  Array<std::array<SiteId, 3>, X> element_to_sites_;
  Array<double, X> expansion_;
  Array<std::array<double, 3>, X> thermal_strain_;
  Array<double, X> work_;
};

}  // namespace cleave::dynamics
