#include <gmock/gmock.h>

#include <cleave/cleave.hpp>

#include "tests/cli/small_case.hpp"
#include "tests/support/scratch_folder.hpp"

namespace cleave {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Library : public ::testing::Test {
 protected:
  ScratchFolder folder;
  std::string bar = folder.write("bar.toml", kSmallCase);
};

TEST_F(Library, RunsACaseInMemory) {
  double done = 0;
  const Result result = run_case(bar, {.device = "cpu", .threads = 1, .on_progress = [&](double now) { done = now; }});
  EXPECT_FALSE(result.interrupted);
  EXPECT_EQ(result.device, "cpu");
  EXPECT_EQ(result.steps, 1000);
  EXPECT_EQ(done, 1.0);
  EXPECT_GT(result.cohesive_broken, 0);
  // Uniaxial strain: half the constrained modulus times the strain squared, over the bar's volume.
  const double modulus = 3.24e9 * 0.65 / (1.35 * 0.3), initial = 0.5 * modulus * 0.022 * 0.022 * 2e-6;
  // The free faces start out of balance, which the ledger's kinetic energy counts to second order in the step.
  EXPECT_NEAR(result.energy.at("initial"), initial, 0.005 * initial);
  EXPECT_FALSE(result.warnings.empty());  // the cohesive zone is shorter than an element
}

TEST_F(Library, StopsWhenAskedAndResumes) {
  const std::atomic<bool> stop = true;
  EXPECT_TRUE(run_case(bar, {.output = folder / "out", .threads = 1, .stop = &stop}).interrupted);
  EXPECT_EQ(run_case(bar, {.output = folder / "out", .resume = true, .threads = 1}).state_hash,
            run_case(bar, {.threads = 1}).state_hash);
}

TEST_F(Library, ThrowsItsOwnErrors) {
  const auto running = [&](const Options& options) { return [this, options] { run_case(bar, options); }; };
  EXPECT_THAT(running({.set = {"material.0.density=-1"}}), ThrowsMessage<BadInput>(HasSubstr("density")));
  EXPECT_THAT(running({.device = "gpu"}), ThrowsMessage<BadInput>(HasSubstr("cuda")));
  EXPECT_THAT(running({.resume = true}), ThrowsMessage<BadInput>(HasSubstr("output")));
  EXPECT_THAT(running({.set = {"model.kinematics=\"finite\"", "cohesive.0.strength=1e30", "time.step=\"auto\"",
                               "boundary.0.velocity_y=\"4e6 * (y - 5e-4)\""}}),
              ThrowsMessage<RunFailed>(HasSubstr("unstable")));
}

TEST_F(Library, ThrowsNothingButItsOwnErrors) {
  const auto failing_with = [&](auto error) {
    return [this, error] { run_case(bar, {.threads = 1, .on_progress = [&](double) { throw error; }}); };  // NOLINT
  };
  EXPECT_THAT(failing_with(std::logic_error("a bug")), ThrowsMessage<RunFailed>(HasSubstr("a bug")));
  EXPECT_THAT(failing_with(42), ThrowsMessage<RunFailed>(HasSubstr("on_progress")));
}

}  // namespace
}  // namespace cleave
