#pragma once

#include <string>

#include "kernels/heat/fields.hpp"

// Signs that a solved step cannot be trusted. Each warning is empty if there is no such sign.
namespace cleave::heat {

/// With no source and no flux, the exact temperature stays in the `range` of those that the case gives.
std::string overshoot_warning(const Problem& problem, const Moment& moment, std::array<double, 2> range, double noise);

/// A step stores heat by the capacity at its middle, which misses a narrow peak such as a latent heat.
std::string skipped_peak_warning(const Problem& problem, const Moment& moment);

/// "the node at (1, 2)"
std::string site_name(const Problem& problem, SiteId site);

/// " at t = 3", or nothing if the problem is steady.
std::string when(const Problem& problem, double time);

}  // namespace cleave::heat
