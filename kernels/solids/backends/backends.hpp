#pragma once

#include <memory>

#include "kernels/dynamics/engine/engine.hpp"
#include "topology/exec/target.hpp"

// Each back end is one translation unit that only instantiates the shared code. dynamics::make_engine picks one.

namespace cleave::solids {

std::unique_ptr<dynamics::Engine> make_cpu_engine(const Problem& problem, const dynamics::State& start,
                                                  const Target& target);
std::unique_ptr<dynamics::Engine> make_cuda_engine(const Problem& problem, const dynamics::State& start,
                                                   const Target& target);
CLEAVE_TESTS_ONLY std::unique_ptr<dynamics::Engine> make_checking_engine(const Problem& problem,
                                                                         const dynamics::State& start,
                                                                         const Target& target);

}  // namespace cleave::solids
