#include "kernels/contact/grid.hpp"

#include <gmock/gmock.h>

#include <random>

#include "topology/exec/checking.hpp"

namespace cleave::contact {
namespace {

using Numbers = std::vector<std::int32_t>;

TEST(Lattice, KeepsDifferencesWhereverItWrapsAround) {
  for (const double far : {0.0, 0x1p31, -0x1p31, 0x1p32, -0x7p45}) {
    const RoughVec2 apart = LatticePoint::nearest({far + 3.4, far - 20.6}) - LatticePoint::nearest({far - 5, far + 1});
    EXPECT_EQ(widened(apart), (Vec2{8, -22})) << far;
  }
}

TEST(Lattice, LeavesOutTheSegmentsOfAnUnstableRun) {
  const LatticePoint sound = LatticePoint::nearest({100, 100});
  for (const double wild : {std::nan(""), HUGE_VAL, -1e300}) {
    const LatticePoint lost = LatticePoint::nearest({wild, 0});
    for (const auto& [start, end] : {std::pair{lost, lost}, {lost, sound}, {sound, lost}})
      EXPECT_EQ(Cells{64}.level_of(LatticeBox::around(start, end, end).with_rim(50)), Cells::kLevels) << wild;
  }
}

/// Of sizes from 1 to 2^27, all near a corner at which the lattice wraps around.
std::vector<LatticeBox> boxes_around(std::uint32_t corner, std::mt19937& random) {
  std::vector<LatticeBox> boxes;
  for (int k = 0; k < 300; ++k) {
    const auto up_to = [&](int bits) { return static_cast<std::uint32_t>(random() % (1U << bits)); };
    const int bits = 1 + k % 27;
    boxes.push_back({{corner - up_to(bits), corner - up_to(bits)}, 2 + up_to(bits), 2 + up_to(bits)});
  }
  return boxes;
}

bool holds(const LatticeBox& box, LatticePoint place) {
  return place.x - box.low.x <= box.width && place.y - box.low.y <= box.height;
}

TEST(Grid, FindsEachBoxThatHoldsAPlaceOnce) {
  std::mt19937 random(2);
  for (const std::uint32_t corner : {0U, 1U << 31}) {
    for (const Cells cells : {Cells{Cells::kFewestBuckets}, Cells{1 << 12}, Cells{256, 1}}) {
      const std::vector<LatticeBox> boxes = boxes_around(corner, random);
      Numbers heads(cells.buckets);
      std::vector<GridEntry> entries((cells.coarseness == 1 ? 4 : 9) * boxes.size());
      GridCounters counters{};
      const GridView<CheckingExec> grid{cells,
                                        {heads.data(), std::ssize(heads)},
                                        {entries.data(), std::ssize(entries)},
                                        static_cast<std::int32_t>(entries.size()),
                                        &counters};
      for (std::int32_t item = 0; item < std::ssize(boxes); ++item) {
        const int level = cells.level_of(boxes[item]);
        std::int32_t place = grid.take_entries(GridView<CheckingExec>::count_entries(boxes[item], level));
        ASSERT_NE(place, kNone);
        grid.file(boxes[item], level, item, place);
      }
      for (const LatticeBox& box : boxes) {
        for (const LatticePoint place : {box.low, box.center(), {box.low.x + box.width, box.low.y + box.height}}) {
          Numbers found, due;
          grid.for_each_at<float>(
              place, [&](const auto& items) { return holds(boxes[items[0]], place); },
              [&](std::int32_t item) { found.push_back(item); });
          for (std::int32_t item = 0; item < std::ssize(boxes); ++item) {
            if (holds(boxes[item], place)) due.push_back(item);
          }
          std::ranges::sort(found);
          ASSERT_EQ(found, due);
        }
      }
    }
  }
}

TEST(Marks, ShowEveryBoxThatIsNearAMarkedOneAndFewOthers) {
  constexpr int kLevel = 10, kTries = 50'000;
  constexpr std::uint32_t kRange = 300;
  std::mt19937 random(3);
  const auto any_box = [&](std::uint32_t widest) {
    const auto up_to = [&](std::uint32_t most) { return static_cast<std::uint32_t>(random() % most); };
    return LatticeBox{{up_to(1 << 16) - (1 << 15), up_to(1 << 16) - (1 << 15)}, up_to(widest), up_to(widest)};
  };
  std::vector<std::uint32_t> words(257);
  const MarksView<CheckingExec> marks{{32 * 256}, kLevel, {words.data(), std::ssize(words)}};
  std::vector<LatticeBox> marked(20);
  for (LatticeBox& box : marked) marks.mark_around(box = any_box(2 << kLevel));
  int near = 0, shown = 0;
  for (int k = 0; k < kTries; ++k) {
    const LatticeBox box = any_box(k % 50 == 0 ? 3 << kLevel : 1 << kLevel), wide = box.with_rim(kRange);
    const bool is_near = std::ranges::any_of(marked, [&](const LatticeBox& other) {
      return holds(
          {{wide.low.x - other.width, wide.low.y - other.height}, wide.width + other.width, wide.height + other.height},
          other.low);
    });
    const bool is_shown = marks.may_be_near(box, kRange);
    ASSERT_TRUE(is_shown || !is_near) << k;
    near += is_near ? 1 : 0;
    shown += is_shown ? 1 : 0;
  }
  EXPECT_GT(near, 500);
  EXPECT_LT(shown, kTries / 5);
}

}  // namespace
}  // namespace cleave::contact
