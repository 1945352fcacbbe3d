#pragma once

#include <span>

#include "kernels/dynamics/problem.hpp"
#include "kernels/elements/triangle.hpp"

// A problem's temperatures, in the input's numbering.
namespace cleave {

/// Where a time lies among the fields of a Heating.
struct HeatSample {
  std::int32_t earlier, later;
  double share;  // of the later

  [[nodiscard]] CLEAVE_HD double blend(double at_earlier, double at_later) const {
    return mul_add(share, at_later - at_earlier, at_earlier);
  }
};

HeatSample sample_heating(const Heating& heating, double time);

/// The three sites whose temperatures give an element its thermal strain.
std::array<SiteId, 3> heated_sites(const Problem& problem, ElementId element);

/// The temperature change at each site at one time of the run. Empty without heat.
std::vector<double> temperature_change_at(const Heating& heating, double time);

/// From the temperature change at each site, or zero if that is empty.
ElementThermalStrain<double> thermal_strain_of(const Problem& problem, std::span<const double> temperature_change,
                                               ElementId element);

}  // namespace cleave
