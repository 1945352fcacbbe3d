#include "src/ranks/balance.hpp"

#include <gtest/gtest.h>

#include <array>

namespace cleave::ranks {
namespace {

using ForEachRank = std::array<double, 4>;
constexpr ForEachRank kEven{1, 1, 1, 1}, kOneSlow{2, 1, 1, 1};  // that one is 0.75 over the mean
constexpr double kDealSeconds = 2;
constexpr int kNever = 100;

int rounds_until_due(const ForEachRank& seconds, const ForEachRank& growths) {
  Balance balance(4, kDealSeconds);
  int rounds = 0;
  for (; rounds < kNever && !balance.is_due(); ++rounds) balance.add(seconds, growths);
  return rounds;
}

TEST(Balance, DealsOnceCracksHaveCostAsMuchWaitingAsADealTakes) { EXPECT_EQ(rounds_until_due(kOneSlow, kOneSlow), 3); }

TEST(Balance, IsEightTimesAsPatientWithWaitsThatCracksDoNotExplain) {
  EXPECT_EQ(rounds_until_due(kOneSlow, kEven), 22);
  EXPECT_EQ(rounds_until_due(kOneSlow, {13, 13, 12.5, 13}), 22);
}

TEST(Balance, LeavesEvenTimesAlone) {
  EXPECT_EQ(rounds_until_due(kEven, kOneSlow), kNever);
  EXPECT_EQ(rounds_until_due({1.08, 1, 1, 1}, kOneSlow), kNever);
}

TEST(Balance, ForgetsAnImbalanceThatHasPassed) {
  Balance balance(4, kDealSeconds);
  for (int round = 0; round < 5; ++round) balance.add(kOneSlow, kOneSlow);
  ASSERT_TRUE(balance.is_due());
  for (int round = 0; round < 3; ++round) balance.add(kEven, kOneSlow);
  EXPECT_FALSE(balance.is_due());
}

}  // namespace
}  // namespace cleave::ranks
