#include <gtest/gtest.h>

#include "topology/exec/array.hpp"
#include "topology/exec/cuda_collectives.cuh"
#include "topology/exec/target.hpp"

namespace cleave {
namespace {

struct AddOne {
  View<int, CudaExec> values;
  __device__ void operator()(std::int32_t item) const { ++values[item]; }
};

TEST(CudaExec, GoesOnAfterAThrowWhileItRecords) {
  const Target target = resolve_target({});
  if (target.device != Target::Device::kCuda) GTEST_SKIP() << "there is no GPU";
  CudaExec exec(target.cuda_index, false);
  const auto values = Array<int, CudaExec>::zeros(exec, 3);
  const auto add = [&] { exec.for_each("add_one", values.size(), AddOne{values.view()}); };
  const auto add_and_throw = [&] {
    add();
    throw std::bad_alloc();
  };
  EXPECT_THROW(exec.replay(1, add_and_throw), std::bad_alloc);
  exec.replay(1, add);
  EXPECT_EQ(values.download(), std::vector<int>(3, 1));
}

/// Finds the multiples of six.
struct CollectSixths {
  enum class Found { kNone, kOddMultiple, kEvenMultiple };
  View<int, CudaExec> visits, places;

  static __device__ Found find(std::int32_t item) {
    return item % 6 != 0 ? Found::kNone : item % 12 == 0 ? Found::kEvenMultiple : Found::kOddMultiple;
  }
  __device__ void put(std::int32_t place, std::int32_t item, Found found) const {
    atomic_add(visits[item], found == find(item) ? 1 : 2);
    atomic_add(places[place], 1);
  }
};

/// In iteration k it updates the multiples of k + 1, and the even ones among those have news.
struct UpdateMultiples {
  static constexpr int kIterations = 3;
  View<int, CudaExec> visits, news;

  [[nodiscard]] static __device__ bool is_due(int k, std::int32_t item) { return item % (k + 1) == 0; }
  __device__ void update(int /*k*/, std::int32_t item) const {
    atomic_add(visits[item], 1);
    news[item] = 1 - item % 2;
  }
  [[nodiscard]] __device__ bool has_news(std::int32_t item) const { return news[item] != 0; }
  __device__ void exchange(int /*k*/, std::int32_t item) const {
    atomic_add(visits[item], 10);
    news[item] = 0;
  }
  [[nodiscard]] static __device__ bool is_done(int k) { return k + 1 == kIterations; }
};

/// Lanes that have a neighbor and lanes that have none add to a few pairs of words.
struct AddPairs {
  using Words = std::int64_t[2];
  Words* pairs;
  __device__ void operator()(std::int32_t item) const {
    if (item % 5 != 0) atomic_scatter(pairs[item % 3], item, -1);
  }
};

// Long lists are dealt out in other ways than short ones.
TEST(CudaExec, VisitsEachItemOnceAtAnyLength) {
  const Target target = resolve_target({});
  if (target.device != Target::Device::kCuda) GTEST_SKIP() << "there is no GPU";
  CudaExec exec(target.cuda_index, false);
  for (const Extent& size : {Extent{.fixed = 0},
                             {.fixed = 1},
                             {.fixed = 257},
                             {.fixed = 300'001},
                             {.fixed = 5'000'003},
                             {.fixed = 257, .waves = 4},
                             {.fixed = 300'001, .waves = 4},
                             {.fixed = 5'000'003, .waves = 4}}) {
    const std::int32_t count = size.fixed, waves = size.waves;
    SCOPED_TRACE(testing::Message() << count << " items, " << waves << " waves");
    const std::int32_t room = count + 7;
    const Array<std::int32_t, CudaExec> counts(exec, std::vector<std::int32_t>{count, 0});
    const Extent extent{0, counts.data(), 1, room, nullptr, waves};
    const auto zeros = [&] { return Array<int, CudaExec>::zeros(exec, room); };
    const auto plain = zeros(), collected = zeros(), places = zeros(), iterated = zeros(), news = zeros();
    const auto words = Array<std::int64_t, CudaExec>::zeros(exec, 6);
    exec.for_each("plain", extent, AddOne{plain.view()});
    exec.collect("collect", extent, CollectSixths{collected.view(), places.view()}, counts.data() + 1);
    exec.iterate("iterate", extent, UpdateMultiples{iterated.view(), news.view()});
    exec.for_each("pairs", extent, AddPairs{reinterpret_cast<AddPairs::Words*>(words.data())});

    const auto expect_each = [&](const Array<int, CudaExec>& values, const auto& expected) {
      std::vector<int> all(room);
      for (std::int32_t item = 0; item < count; ++item) all[item] = expected(item);
      EXPECT_TRUE(values.download() == all);
    };
    const auto divides = [](int divisor, std::int32_t item) { return item % divisor == 0 ? 1 : 0; };
    expect_each(plain, [](std::int32_t /*item*/) { return 1; });
    expect_each(collected, [&](std::int32_t item) { return divides(6, item); });
    expect_each(places, [&](std::int32_t place) { return 6 * place < count ? 1 : 0; });
    expect_each(iterated, [&](std::int32_t item) {
      return (1 + divides(2, item) + divides(3, item)) * (1 + 10 * divides(2, item));
    });
    std::vector<std::int64_t> sums(6);
    for (std::int32_t item = 0; item < count; ++item) {
      sums[2 * (item % 3)] += item % 5 != 0 ? item : 0;
      sums[2 * (item % 3) + 1] -= item % 5 != 0 ? 1 : 0;
    }
    EXPECT_EQ(words.download(), sums);
  }
}

}  // namespace
}  // namespace cleave
