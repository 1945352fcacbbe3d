#pragma once

#include "kernels/dynamics/stable_step.hpp"

// As the plane's, in kernels/dynamics/stable_step.hpp, but from a bound on each element's frequencies.

namespace cleave::solids {

StableStep stable_step(const Problem& problem);

std::vector<double> densities_for_step(const Problem& problem, double step);

/// For each element, the density at which that bound is a frequency of 1.
std::vector<double> unit_frequency_densities(const Problem& problem);

}  // namespace cleave::solids
