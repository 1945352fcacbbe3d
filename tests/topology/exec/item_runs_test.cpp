#include <gtest/gtest.h>

#include <vector>

#include "topology/exec/cpu.hpp"

namespace cleave {
namespace {

/// Serves every kind of launch. It notes an item's prefetches and visits as the digits of a number.
struct Tracer {
  enum class Found { kNone, kOddMultiple, kEvenMultiple };
  static constexpr int kVisit = 7, kExchange = 8;
  std::vector<std::int64_t>* traces;
  std::vector<int>* places = nullptr;

  void note(std::int32_t item, int digit) const { traces->at(item) = 10 * traces->at(item) + digit; }

  std::array<double, 1> operator()(std::int32_t item) const {
    note(item, kVisit);
    return {static_cast<double>(item)};
  }

  static Found find(std::int32_t item) {
    return item % 3 != 0 ? Found::kNone : item % 2 == 0 ? Found::kEvenMultiple : Found::kOddMultiple;
  }
  void put(std::int32_t place, std::int32_t item, Found found) const {
    note(item, found == find(item) ? kVisit : 0);
    places->at(place) = item;
  }

  static bool is_due(int iteration, std::int32_t item) { return iteration == 0 || item % 5 == 0; }
  void update(int /*iteration*/, std::int32_t item) const { note(item, kVisit); }
  static bool has_news(std::int32_t item) { return item % 10 == 0; }
  void exchange(int /*iteration*/, std::int32_t item) const { note(item, kExchange); }
  static bool is_done(int iteration) { return iteration == 1; }
};

}  // namespace

template <>
struct Prefetches<Tracer> {
  static constexpr int kLevels = 2, kTurnsEachLevel = 5;

  template <int kLevel>
  static void ask(const Tracer& tracer, std::int32_t item) {
    tracer.note(item, kLevel);
  }
};

namespace {

class ItemRuns : public testing::TestWithParam<std::tuple<int, std::int32_t>> {
 protected:
  template <class Expected>
  void expect_traces(const Expected& expected) const {
    for (std::int32_t item = 0; item < count; ++item) ASSERT_EQ(traces[item], expected(item)) << "item " << item;
  }

  CpuExec exec{std::get<0>(GetParam()), false};
  std::int32_t count = std::get<1>(GetParam());
  std::vector<std::int64_t> traces = std::vector<std::int64_t>(count);
};

TEST_P(ItemRuns, VisitEachItemOnceAfterEachLevelOfItsPrefetches) {
  exec.for_each("visit", count, Tracer{&traces});
  SharedSum sum{};
  exec.sum("sum", {count}, Tracer{&traces}, &sum);
  expect_traces([](std::int32_t /*item*/) { return 127'127; });
  EXPECT_EQ(sum.take(), 0.5 * count * (count - 1));
}

TEST_P(ItemRuns, PlaceTheFindingsInTheirOrderAfterThoseThatAreThere) {
  std::vector<int> places(2 + (count + 2) / 3);
  std::int32_t found = 2;
  exec.collect("collect", {count}, Tracer{&traces, &places}, &found);
  expect_traces([](std::int32_t item) { return item % 3 == 0 ? 127 : 0; });
  ASSERT_EQ(found, std::ssize(places));
  for (std::int32_t place = 2; place < found; ++place) ASSERT_EQ(places[place], 3 * (place - 2));
}

TEST_P(ItemRuns, IterateOverTheItemsThatAreDueOrHaveNews) {
  exec.iterate("iterate", {count}, Tracer{&traces});
  expect_traces([](std::int32_t item) { return item % 10 == 0 ? 127'128'127'128 : item % 5 == 0 ? 127'127 : 127; });
}

INSTANTIATE_TEST_SUITE_P(ThreadsAndLengths, ItemRuns,
                         testing::Combine(testing::Values(1, 3), testing::Values(0, 1, 7, kItemsAtOnce, 50'001)));

}  // namespace
}  // namespace cleave
