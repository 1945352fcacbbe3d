#pragma once

#include "outputs/snapshot.hpp"
#include "src/model/model.hpp"

// The temperatures that files show beside the motion. `heating` is the run's.
namespace cleave {

/// At each probe. Empty without heat.
std::vector<double> probe_temperatures(const Model& model, const Heating& heating, double time);

/// Every copy of a site has that site's temperature.
void add_temperature(const Model& model, const Heating& heating, Frame& frame);

}  // namespace cleave
