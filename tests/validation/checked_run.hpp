#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "src/run/run.hpp"

namespace cleave {

/// The largest |error| that the ledger may show. In small strain the scheme conserves its energy to round-off; in
/// finite kinematics only to second order in the step.
inline constexpr double kSmallStrainLedger = 1e-6;
inline constexpr double kFiniteLedger = 2e-3;

/// The ledger closes on every row, and cracks and contacts never create more than 0.1% of the energy put in.
inline void expect_sound_ledger(const std::vector<HistoryRow>& history, double largest_error) {
  ASSERT_GE(history.size(), 2);
  double largest_external = 0;
  for (const HistoryRow& row : history) {
    const Energy& energy = row.energy;
    largest_external = std::max(largest_external, energy.external + energy.thermal);
    ASSERT_LE(std::abs(energy.error), largest_error) << "at time " << row.time;
    // A load that starts at once makes the conserved kinetic energy, and so `initial`, slightly negative.
    const double put_in = std::max(energy.initial + largest_external, 0.0);
    ASSERT_GE(energy.numerical + energy.contact + energy.friction, -1e-3 * put_in) << "at time " << row.time;
  }
}

/// Runs a built-in case to its end on one CPU thread, and checks its ledger.
inline RunResult checked_run(const std::string& name, std::vector<std::string> overrides = {}) {
  overrides.emplace_back("output.frames=0");
  const Model model = load_model(name, overrides);
  RunOptions options;
  options.target = {.device = Target::Device::kCpu, .threads = 1};
  RunResult result = run_model(model, options);
  EXPECT_EQ(result.summary.status, "finished");
  const bool small_strain = model.settings.at("model.kinematics").find("small") != std::string::npos;
  expect_sound_ledger(result.history, small_strain ? kSmallStrainLedger : kFiniteLedger);
  return result;
}

inline const HistoryRow& row_nearest(const RunResult& result, double time) {
  return *std::ranges::min_element(result.history, {}, [time](const auto& row) { return std::abs(row.time - time); });
}

/// A row's value in a column such as "top.fy".
inline double named(const RunResult& result, const HistoryRow& row, const std::string& column) {
  const auto found = std::ranges::find(result.named_columns, column);
  if (found == result.named_columns.end()) throw std::out_of_range("no column " + column);
  return row.named.at(found - result.named_columns.begin());
}

/// How far a crack that runs along x has got; 0 before anything breaks.
inline double crack_tip(const CrackCensus& cracks) { return cracks.extent ? (*cracks.extent)[1] : 0; }

/// Matches from `low` to `high`, each moved outward by the fraction `allowance`.
inline auto in_band(double low, double high, double allowance = 0) {
  return testing::AllOf(testing::Ge(low * (1 - allowance)), testing::Le(high * (1 + allowance)));
}

/// Matches a positive `reference` to within the fraction `allowance`.
inline auto close_to(double reference, double allowance) { return in_band(reference, reference, allowance); }

}  // namespace cleave
