#include <gmock/gmock.h>

#include <random>

#include "kernels/contact/pair_list.hpp"
#include "topology/exec/checking.hpp"

namespace cleave::contact {
namespace {

TEST(PairList, GivesBackEveryPairInAboutOneWord) {
  std::mt19937 random(1);
  const auto any_point = [&] { return static_cast<std::int32_t>(random() % kMostPoints); };
  std::vector<Pair> pairs{Pair::of(kMostPoints - 1, kMostPoints - 1, PairKind::kStop)};
  for (int run = 0; run < 200; ++run) {
    const std::int32_t point = any_point();
    for (int k = 0; k < run % 40; ++k)
      pairs.push_back(Pair::of(point, any_point(), static_cast<PairKind>(random() % 30 == 0 ? 1 + k % 2 : 0)));
  }
  std::vector<PairWord> words;
  PairWriter writer;
  for (const Pair pair : pairs) writer.add(pair, [&](PairWord word) { words.push_back(word); });
  EXPECT_LT(words.size(), 1.2 * static_cast<double>(pairs.size()));

  const PairsView<CheckingExec> list{{words.data(), std::ssize(words)}};
  std::size_t next = 0;
  for (std::int32_t place = 0; place < std::ssize(words); ++place) {
    if (words[place].is_heading()) continue;
    ASSERT_EQ(list[place].point, pairs.at(next).point) << place;
    ASSERT_EQ(list[place].target_and_kind, pairs[next++].target_and_kind) << place;
  }
  EXPECT_EQ(next, pairs.size());
}

TEST(Remainder, GivesAFloatBackFifteenBits) {
  std::mt19937 random(4);
  std::uniform_real_distribution<double> exponent(-30, 30);
  for (int k = 0; k < 10'000; ++k) {
    const double exact = k == 0 ? 1 - 0x1p-30 : (k % 2 == 0 ? 1 : -1) * std::pow(10, exponent(random));
    const double stored = rounded({exact, 0}).x;
    const Mover mover{.remainder_x = remainder_of(exact, stored)};
    ASSERT_NEAR(mover.refined({stored, 0}).x / exact, 1, 0x1p-38) << exact;
  }
  for (const double tiny : {0.0, -0.0, 1e-50, -1e-50})
    EXPECT_NEAR(with_remainder(rough(tiny), remainder_of(tiny, rough(tiny))), 0, 1e-49);
}

TEST(Friction, IsStoredToTwoMillionthsAndKeepsItsOrder) {
  EXPECT_EQ(friction_of(friction_bits(0)), 0);
  EXPECT_EQ(friction_bits(-0.0), 0);
  for (int k = 0; k < 3000; ++k) {
    const double friction = 1e-6 * std::pow(1.01, k);
    ASSERT_NEAR(friction_of(friction_bits(friction)) / friction, 1, 2e-6) << friction;
    ASSERT_LT(friction_bits(friction), friction_bits(1.01 * friction)) << friction;
    ASSERT_LT(friction_bits(friction), 1U << kFrictionBits);
  }
}

}  // namespace
}  // namespace cleave::contact
