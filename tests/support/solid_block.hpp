#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "src/run/run.hpp"
#include "tests/support/targets.hpp"

namespace cleave::solids {

using Keys = std::vector<std::string>;

inline Keys operator+(Keys keys, const Keys& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

/// A unit cube, in which a bar wave takes a tenth of a unit of time to cross.
inline constexpr const char* kSolidBlock = R"(
cohesive = []
[mesh]
generate = "box"
size = [1, 1, 1]
cells = [2, 2, 2]
jitter = 0.2
[model]
kinematics = "small"
contact = "crack_faces"
[[material]]
young = 100
poisson = 0.25
density = 1
[time]
end = 1
[output]
frames = 0
history = 50
)";

inline Model solid_block(const Keys& keys) { return parse_model(kSolidBlock, "block", keys); }

inline Keys of_order(int order) { return {fmt::format("mesh.order={}", order)}; }

/// Also checks what the ledger of every run must keep.
inline RunResult run_solid(const Model& model, const Target& target = cpu_target()) {
  RunResult run = run_model(model, {.target = target});
  double put_in = 0;
  for (const HistoryRow& row : run.history) {
    const Energy& energy = row.energy;
    put_in = std::max(put_in, std::abs(energy.initial) + energy.external + energy.thermal);
    EXPECT_LT(std::abs(energy.error), model.problem.kinematics == Kinematics::kSmall ? 1e-9 : 2e-3)
        << "at " << row.time;
    EXPECT_LE(-(energy.numerical + energy.contact + energy.friction), 1e-3 * put_in) << "at " << row.time;
    if (testing::Test::HasFailure()) break;
  }
  return run;
}

inline RunResult run_solid(const Keys& keys) { return run_solid(solid_block(keys)); }

inline std::vector<double> column_in(const RunResult& run, const std::string& name) {
  const auto place = std::ranges::find(run.named_columns, name) - run.named_columns.begin();
  std::vector<double> values(run.history.size());
  std::ranges::transform(run.history, values.begin(), [&](const HistoryRow& row) { return row.named.at(place); });
  return values;
}

inline double last_in(const RunResult& run, const std::string& name) { return column_in(run, name).back(); }

}  // namespace cleave::solids
