#pragma once

#include <algorithm>
#include <vector>

#include "kernels/dynamics/step/heat_fields.hpp"

namespace cleave::dynamics {

/// Three steps in a row can each lie between two fields of their own.
inline constexpr int kMostHeatBuffers = 6;

inline std::size_t heat_buffers(const Heating& heating) {
  return std::min<std::size_t>(heating.times.size(), kMostHeatBuffers);
}

/// The few temperature fields on a device that the coming steps lie between. Without heat it holds nothing.
template <class X>
class HeatFields {
 public:
  HeatFields(X& exec, const Problem& problem)
      : problem_(problem), buffer_to_field_(heat_buffers(problem.heating), kNone) {
    if (problem.heating.empty()) return;
    site_count_ = std::ssize(problem.heating.temperature_change[0]);
    samples_ = {exec, kHeatWindow};
    buffers_ = {exec, buffer_to_field_.size() * site_count_};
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

  [[nodiscard]] HeatFieldsView<X> view() const { return {samples_.read(), buffers_.read(), site_count_}; }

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
      CLEAVE_EXPECT(std::ssize(problem_.heating.temperature_change[field]) == site_count_);
      buffers_.upload(problem_.heating.temperature_change[field], buffer_of(field) * site_count_);
    }
  }

  const Problem& problem_;
  std::vector<std::int32_t> buffer_to_field_;
  std::int64_t site_count_ = 0;
  Step prepared_until_ = 0;
  Array<HeatSample, X> samples_;
  Array<double, X> buffers_;
};

}  // namespace cleave::dynamics
