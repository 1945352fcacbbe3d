#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "outputs/snapshot.hpp"

// The ledger's bounds, row by row. These sum the terms themselves, so as not to trust the ledger's own `error`.
namespace cleave {

/// Calls `check(energy, put_in)` until one fails.
template <class Check>
void check_rows(const std::vector<HistoryRow>& history, const Check& check) {
  double most_work = 0;
  for (const HistoryRow& row : history) {
    most_work = std::max(most_work, row.energy.external + row.energy.thermal);
    ASSERT_NO_FATAL_FAILURE(check(row.energy, std::abs(row.energy.initial) + most_work)) << "at t = " << row.time;
  }
}

inline void expect_nothing_created(const std::vector<HistoryRow>& history) {
  double fracture = 0;
  check_rows(history, [&](const Energy& e, double put_in) {
    ASSERT_GE(e.numerical + e.contact + e.friction, -0.001 * put_in);
    ASSERT_GE(e.fracture, fracture * (1 - 1e-12)) << "a crack healed";
    fracture = e.fracture;
  });
}

inline void expect_balanced(const std::vector<HistoryRow>& history, double tolerance) {
  expect_nothing_created(history);
  check_rows(history, [&](const Energy& e, double put_in) {
    const double held = e.strain + e.kinetic + e.cohesive;
    const double lost = e.fracture + e.damping + e.numerical + e.contact + e.friction + e.plastic + e.viscous +
                        e.absorbed + e.local_damping;
    ASSERT_LE(std::abs(e.initial + e.external + e.thermal - held - lost), tolerance * put_in);
    ASSERT_LE(std::abs(e.error), tolerance);
  });
}

}  // namespace cleave
