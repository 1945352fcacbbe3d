#pragma once

#include "src/model/structures/structure_model.hpp"
#include "src/solvers/structures/equilibrium.hpp"

namespace cleave::structures {

/// Only factoring finds a mechanism that nothing loads. Up to this size, that is done beside an iterative solver.
inline constexpr std::int64_t kMostCheckedUnknowns = 30'000;

/// On a resolved target. Throws InputError for a mechanism. `on_progress` may throw, to stop it.
Equilibrium find_equilibrium(const StructureModel& model, const Target& target,
                             std::function<void(std::int64_t iterations, double residual)> on_progress = {});

/// Its index among the lines, and the angle. That is 0 if there is none.
std::pair<std::int32_t, double> most_turned_truss(const Structure& structure, const std::vector<Six>& displacements);

/// Throws RunError unless the equilibrium was found.
void require_equilibrium(const StructureModel& model, const Equilibrium& equilibrium);

}  // namespace cleave::structures
