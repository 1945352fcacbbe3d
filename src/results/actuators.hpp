#pragma once

#include <span>

#include "outputs/snapshot.hpp"
#include "src/model/model.hpp"

namespace cleave {

/// What loads the body as a testing machine would: a driven support, a moving obstacle or an applied load. Its lists
/// have a value for each row of the history, taken along its own direction.
struct Actuator {
  std::string name;
  std::vector<double> load;        // empty if its forces cancel, as those of a pressure in a hole do
  std::vector<double> travel;      // empty unless all of it moves alike
  std::vector<double> prescribed;  // in proportion to the displacement or the force that the case gives it, if any
};

/// The first `most` of them.
std::vector<Actuator> find_actuators(const Model& model, std::span<const HistoryRow> history, std::size_t most);

}  // namespace cleave
