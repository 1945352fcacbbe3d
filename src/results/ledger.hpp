#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/dynamics/engine/engine.hpp"
#include "outputs/snapshot.hpp"

namespace cleave {

/// The bounds of a sound run, as shares of the energy put in.
inline constexpr double kLargestSmallError = 1e-6;
inline constexpr double kLargestFiniteError = 2e-3;
inline constexpr double kMostCreated = 1e-3;
inline constexpr double kMostLostWhenConserving = 5e-3;

/// Turns measurements into the energy ledger. Each term comes from its own forces; none is what is left over.
struct Ledger {
  double initial = 0;
  double initial_gravity = 0;   // the sum of m g . u at the start
  double largest_external = 0;  // with the thermal work

  /// Measurements must come in order, from step 0.
  /// `least` is the least_energy of the problem.
  Energy enter(const dynamics::Measurement& measurement, double least);

  /// Never less than what round-off alone can make of the sums.
  [[nodiscard]] double energy_put_in(double least) const {
    return std::max(std::abs(initial) + largest_external, least + 1e-9 * std::abs(initial_gravity));
  }

  /// What shows that a run has gone unstable, if anything does. `step_share` is its step over the stable one.
  [[nodiscard]] std::optional<std::string> instability(const Energy& energy, double least, double step_share,
                                                       CohesiveStep step = CohesiveStep::kDamped) const;

  /// A warning, with its cure, for each bound that a row of this ledger's history breaks.
  [[nodiscard]] std::vector<std::string> warnings(const std::vector<HistoryRow>& history, double least,
                                                  const Problem& problem) const;
};

/// The energy of a strain of 1e-10 throughout. Less than this is round-off, as in a body that waits in a turned pose.
double least_energy(const Problem& problem);

}  // namespace cleave
