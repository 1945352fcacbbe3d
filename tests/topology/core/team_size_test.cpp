#include "topology/core/team_size.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace cleave {
namespace {

/// A machine of 16 cores with a clock of its own, so that nothing here depends on the real one.
struct ModelMachine {
  static constexpr int kCores = 16;
  static constexpr double kLoop = 400e-6;  // on one thread
  static constexpr double kTimeSlice = 4e-3;

  /// The time of that many loops, over one thread's. A team with more threads than free cores waits a slice in each.
  double slowdown(int loops, int free_cores) {
    const double start = now;
    for (int loop = 0; loop < loops; ++loop) {
      const int team = size.allow(kCores, now);
      take_loop(team, team > std::max(free_cores, 1) ? kTimeSlice : 0);
    }
    return (now - start) / (loops * kLoop);
  }

  void take_loop(int team, double waited) {
    now += kLoop / team + waited;
    if (team > 1) size.record(team, kLoop / team, waited, now);
  }

  TeamSize size;
  double now = 1000;
};

TEST(TeamSize, KeepsEveryThreadOnIdleCoresInSpiteOfAHiccup) {
  ModelMachine machine;
  machine.take_loop(16, 0.3);  // one long item, or starting the threads
  for (int round = 0; round < 5; ++round) {
    EXPECT_NEAR(machine.slowdown(10'000, 16), 1.0 / 16, 1e-6);
    for (int stall = 0; stall < 5; ++stall) machine.take_loop(16, 0.02);
  }
}

TEST(TeamSize, IsNearlyAsFastAsOneThreadWhenEveryCoreIsBusy) {
  EXPECT_LT(ModelMachine().slowdown(250, 0), 1.2);  // a run of 0.1 s
  EXPECT_LT(ModelMachine().slowdown(100'000, 0), 1.02);
}

TEST(TeamSize, FindsTheCoresThatAreFree) {
  for (const int free_cores : {2, 5, 12, 15}) {
    ModelMachine machine;
    machine.slowdown(100'000, free_cores);
    EXPECT_LT(machine.slowdown(100'000, free_cores), 1.05 / free_cores) << free_cores;
  }
}

TEST(TeamSize, FollowsALoadThatComesAndGoes) {
  ModelMachine machine;
  machine.slowdown(10'000, 16);
  EXPECT_LT(machine.slowdown(20'000, 0), 1.1);
  machine.slowdown(20'000, 16);
  EXPECT_EQ(machine.size.allow(16, machine.now), 16);
}

}  // namespace
}  // namespace cleave
