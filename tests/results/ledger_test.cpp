#include <gtest/gtest.h>

#include "src/run/run.hpp"
#include "tests/support/scenarios.hpp"
#include "tests/support/targets.hpp"

namespace cleave {
namespace {

// The work of its first steps is less than the round-off in its m g . u.
TEST(Ledger, DoesNotTakeABodyThatStartsToFallFromAHeightForUnstable) {
  const Model model =
      scenario_model({"dropped", "[model]\ngravity = [0, -9.81]\n[initial]\ndisplacement = [0, 1]", 200});
  EXPECT_EQ(run_model(model, {.target = cpu_target()}).summary.status, "finished");
}

}  // namespace
}  // namespace cleave
