#include <gtest/gtest.h>

#include <random>

#include "kernels/math/rough_pack.hpp"

namespace cleave {
namespace {

TEST(Lanes, IntegersOfEverySizeRoundAsACastDoes) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int k = 0; k < 20'000; ++k) {
    const auto drawn = static_cast<std::int64_t>(random()) >> k % 64;
    const std::int64_t tie = (drawn & ~std::int64_t{0x3ff}) | 0x200;
    const std::array<std::int64_t, 4> integers{drawn, tie, INT64_MIN + k, INT64_MAX - k};
    const Pack4 reals = from_integers(std::bit_cast<Pack4>(integers));
    for (int lane = 0; lane < 4; ++lane)
      ASSERT_EQ(in_lane(reals, lane), static_cast<double>(integers[lane])) << integers[lane];
  }
}

template <class Real>
struct Sample {
  Vector2<Real> first, second, third;
  Real size;
  FlagsOf<Real> flags;
};

TEST(Lanes, RecordsGoIntoLanesAndBackWithEveryBit) {
  constexpr std::uint32_t kSignalingNan = 0x7f80'0001;  // which a trip through arithmetic would change
  std::array<Sample<float>, 8> records{}, copies{};
  for (std::uint32_t k = 0; k < records.size(); ++k) {
    const auto base = static_cast<float>(10 * k);
    records[k] = {{base, base + 1}, {base + 2, base + 3}, {base + 4, base + 5}, base + 6, kSignalingNan + 2 * k};
  }
  const auto lanes = from_records<Sample, RoughPack>([&](int lane) { return records[7 - lane]; });
  for (int lane = 0; lane < 8; ++lane) {
    EXPECT_EQ(in_lane(lanes.first, lane), widened(records[7 - lane].first));
    EXPECT_EQ(in_lane(lanes.second, lane), widened(records[7 - lane].second));
    EXPECT_EQ(in_lane(lanes.third, lane), widened(records[7 - lane].third));
    EXPECT_EQ(in_lane(lanes.size, lane), records[7 - lane].size);
  }
  EXPECT_EQ(has_flag(lanes.flags, 2).bits(), 0b0101'0101U);
  to_records(lanes, [&](int lane) -> Sample<float>& { return copies[7 - lane]; });
  using Words = std::array<std::uint32_t, 64>;
  EXPECT_EQ(std::bit_cast<Words>(copies), std::bit_cast<Words>(records));
}

}  // namespace
}  // namespace cleave
