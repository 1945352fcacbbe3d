#pragma once

#include <span>

#include "outputs/snapshot.hpp"
#include "src/model/model.hpp"
#include "topology/core/stopwatch.hpp"
#include "topology/exec/launch.hpp"
#include "topology/exec/target.hpp"

namespace cleave {

LastStage last_stage_of(const Model& model);

/// The version, the device, the memory and the kernels' times.
void describe_machine(const Target& target, std::span<const Usage> usage, Summary& summary);

/// What a summary says of the case and of the machine, whatever ran.
void describe_run(const Model& model, const Target& target, std::span<const Usage> usage, Summary& summary);

/// Sets the total, and counts as output whatever is not set-up, a stage or stepping.
void stamp_seconds(const Stopwatch& since_start, Summary& summary);

}  // namespace cleave
