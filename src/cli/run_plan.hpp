#pragma once

#include <future>
#include <string>

#include "src/run/analyses/analysis.hpp"
#include "topology/exec/target.hpp"

namespace cleave::cli {

/// Resolves a target, and holds all of this process to its thread count, set-up included.
Target claim_target(const Target& wish);
/// The same, but a GPU starts on another thread, since that takes as long as reading a large mesh.
std::future<Target> start_claiming_target(Target wish);

/// "cpu, 2 threads, tiled schedule", for a resolved target.
std::string describe_target(const Target& target);

/// What `check` and the start of a run say about a case on a resolved target, its warnings aside.
std::string describe_plan(const Analysis& analysis, const Plan& plan, const Target& target);

}  // namespace cleave::cli
