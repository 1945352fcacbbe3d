#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "src/run/run.hpp"
#include "tests/support/targets.hpp"

namespace cleave {

/// Numbers are printed with the digits that tell them from every other, so equal text means equal bits.
inline std::string exact_text(const HistoryRow& row) {
  const Energy& e = row.energy;
  const CrackCensus& c = row.cracks;
  return fmt::format(
      "time {} initial {} external {} strain {} kinetic {} fracture {} cohesive {} contact {} friction {} damping {} "
      "thermal {} numerical {} error {} inserted {} broken {} length {} area {} extent {} fragments {} named {}",
      row.time, e.initial, e.external, e.strain, e.kinetic, e.fracture, e.cohesive, e.contact, e.friction, e.damping,
      e.thermal, e.numerical, e.error, c.inserted, c.broken, c.length, c.area,
      c.extent.value_or(std::array<double, 4>{}), c.fragments, row.named);
}

/// Reports the first row that differs, which is nearest to the cause.
inline void expect_same_bits(const RunResult& run, const RunResult& reference) {
  EXPECT_EQ(run.summary.state_hash, reference.summary.state_hash);
  EXPECT_EQ(run.summary.unconverged, reference.summary.unconverged);
  ASSERT_EQ(run.history.size(), reference.history.size());
  for (std::size_t row = 0; row < run.history.size(); ++row) {
    ASSERT_EQ(exact_text(run.history[row]), exact_text(reference.history[row])) << "in row " << row;
  }
}

inline void expect_same_bits_on(const std::vector<Target>& targets, const Model& model, const RunResult& reference) {
  for (const Target& target : targets) {
    SCOPED_TRACE(label(target));
    expect_same_bits(run_model(model, {.target = target}), reference);
  }
}

}  // namespace cleave
