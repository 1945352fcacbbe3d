#include "topology/exec/staging.hpp"

#include <gtest/gtest.h>

#include "topology/exec/checking.hpp"

namespace cleave {
namespace {

/// Its buffer holds 12 doubles or 25 ids. The parameter is a count of values: none, less than a piece, whole pieces,
/// and pieces with a remainder.
class SmallStaging : public testing::TestWithParam<int> {
 protected:
  SmallStaging() { std::iota(values.begin(), values.end(), 0.5); }

  int count = GetParam();
  std::vector<double> values = std::vector<double>(count);
  CheckingExec exec{1};
  Array<std::int32_t, CheckingExec> buffer{exec, 25};
  Staging<CheckingExec> staging{exec, buffer};
};

TEST_P(SmallStaging, GathersARangeAfterWhatTheListHolds) {
  std::vector<double> gathered{-1};
  staging.gather(
      7, count, [](int item) { return item - 6.5; }, gathered);
  values.insert(values.begin(), -1);
  EXPECT_EQ(gathered, values);
}

TEST_P(SmallStaging, GathersAtIds) {
  std::vector<std::int32_t> backwards(count);
  std::iota(backwards.rbegin(), backwards.rend(), 0);
  std::vector<double> gathered;
  const Array<double, CheckingExec> source(exec, values);
  staging.gather_at(backwards, ReadArray<double, CheckingExec>{source.read()}, gathered);
  std::ranges::reverse(values);
  EXPECT_EQ(gathered, values);
}

TEST_P(SmallStaging, ScattersEachValueOnce) {
  const auto target = Array<double, CheckingExec>::zeros(exec, count);
  staging.scatter(values, [view = target.view()](double value) { view[static_cast<int>(value)] += value; });
  EXPECT_EQ(target.download(), values);
}

TEST_P(SmallStaging, SelectsInRisingOrderWithNoMoreMemory) {
  const auto keep = [](int item) { return item < 40 || (item > 90 && item % 3 == 0); };  // full and empty pieces too
  std::vector<std::int32_t> expected;
  for (int item = 5; item < 5 + count; ++item) {
    if (keep(item)) expected.push_back(item);
  }
  const std::int64_t bytes = exec.usage().peak_bytes();
  EXPECT_EQ(staging.select(5, 5 + count, keep), expected);
  EXPECT_EQ(exec.usage().peak_bytes(), bytes);
}

INSTANTIATE_TEST_SUITE_P(Counts, SmallStaging, testing::Values(0, 5, 300, 301));

}  // namespace
}  // namespace cleave
