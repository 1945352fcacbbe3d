#pragma once

#include "outputs/snapshot.hpp"
#include "src/model/model.hpp"

// The temperatures that files show beside the motion.
namespace cleave {

/// At each site. Empty without heat.
std::vector<double> temperatures_at(const Heating& heating, double time);

/// The run's `heating`, with the model's probes for its sites.
Heating heating_at_probes(const Model& model, const Heating& heating);

/// Every copy of a site has that site's temperature.
void add_temperature(const Problem& problem, Frame& frame);

}  // namespace cleave
