#pragma once

#include "kernels/dynamics/engine/engine.hpp"
#include "topology/exec/target.hpp"

namespace cleave::dynamics {

/// `target` must be resolved, and `problem` must outlive the engine.
std::unique_ptr<Engine> make_engine(const Problem& problem, const State& start, const Target& target);

/// make_engine, or what stands in for it where several ranks share the steps.
using StartStepping = std::function<std::unique_ptr<Stepping>(const Problem&, const State&, const Target&)>;

// Each back end is one translation unit that only instantiates the shared code.
std::unique_ptr<Engine> make_cpu_engine(const Problem& problem, const State& start, const Target& target);
std::unique_ptr<Engine> make_cuda_engine(const Problem& problem, const State& start, const Target& target);
CLEAVE_TESTS_ONLY std::unique_ptr<Engine> make_checking_engine(const Problem& problem, const State& start,
                                                               const Target& target);

}  // namespace cleave::dynamics
