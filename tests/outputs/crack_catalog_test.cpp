#include "outputs/crack_catalog.hpp"

#include "outputs/csv.hpp"
#include "tests/outputs/samples.hpp"

namespace cleave {
namespace {

TEST(CracksCsv, HasTheBrokenFacetsInTheOrderOfTime) {
  const std::vector<Crack> cracks{
      {.ends = {{{0, 0}, {4, 3}}}, .strength = 9, .inserted_at = 1, .broken_at = 7, .energy = 2, .mode = 0.75},
      {.ends = {{{0, 0}, {1, 0}}}, .inserted_at = 1},
      {.ends = {{{1, 2}, {1, 0}}}, .strength = 8, .inserted_at = 2, .broken_at = 3, .energy = 6, .mode = 0.25}};
  EXPECT_THAT(text_lines(cracks_csv({.cracks = cracks})),
              ElementsAre("inserted_at,broken_at,x,y,nx,ny,length,strength,energy,mode,shear",
                          "2,3,1,1,1,0,2,8,6,0.25,0", "1,7,2,1.5,-0.6,0.8,5,9,2,0.75,1"));
}

TEST(CrackSpeed, IsThatOfTheLongestBranchWithoutItsZigzag) {
  std::vector<Crack> cracks;
  const auto grow = [&](Vec2 start, double sense, int facets, double speed) {
    const auto corner = [&](int k) { return start + Vec2{sense * k, k % 2 == 0 ? 0 : 0.8}; };
    for (int k = 0; k < facets; ++k) cracks.push_back({.ends = {corner(k), corner(k + 1)}, .broken_at = k / speed});
  };
  grow({0, 0}, -1, 20, 700);
  grow({0, 0}, 1, 40, 500);  // its other tip
  grow({0, 9}, 1, 30, 100);  // another crack
  const std::vector<Vec2> speeds = crack_speed(broken_in_order(cracks));
  ASSERT_GT(speeds.size(), 30);
  for (const Vec2 point : std::span(speeds).subspan(1)) EXPECT_NEAR(point.y, 500, 1e-9);
}

TEST(CrackSpeed, IsUnknownForFacetsThatBreakAtOnce) {
  std::vector<Crack> cracks(20, {.broken_at = 1});
  for (int k = 0; k < 20; ++k) cracks[k].ends = {Vec2{1.0 * k, 0}, Vec2{k + 1.0, 0}};
  EXPECT_THAT(crack_speed(broken_in_order(cracks)), IsEmpty());
  EXPECT_THAT(crack_speed({}), IsEmpty());
}

}  // namespace
}  // namespace cleave
