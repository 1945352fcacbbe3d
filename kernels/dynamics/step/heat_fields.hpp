#pragma once

#include "kernels/dynamics/heating.hpp"
#include "topology/exec/array.hpp"

namespace cleave::dynamics {

/// For how many steps a device holds HeatSamples.
inline constexpr Step kHeatWindow = 128;

template <class X>
struct HeatFieldsView {
  View<const HeatSample, X> samples;  // a window that wraps around; they name buffers, not times
  View<const double, X> buffers;      // each has the temperature change at every site, in the input's numbering
  std::int64_t site_count;

  template <std::size_t kCount>
  [[nodiscard]] CLEAVE_HD std::array<double, kCount> changes_in(Step step,
                                                                const std::array<SiteId, kCount>& sites) const {
    const HeatSample sample = samples[step & (kHeatWindow - 1)];
    std::array<double, kCount> changes;
    CLEAVE_UNROLL
    for (std::size_t k = 0; k < kCount; ++k)
      changes[k] =
          sample.blend(buffers[sample.earlier * site_count + sites[k]], buffers[sample.later * site_count + sites[k]]);
    return changes;
  }
};

}  // namespace cleave::dynamics
