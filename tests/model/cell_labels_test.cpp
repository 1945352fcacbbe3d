#include <fmt/format.h>

#include "src/input/text.hpp"
#include "tests/model/support.hpp"
#include "tests/support/scratch_folder.hpp"

namespace cleave {
namespace {

/// A square of 2 x 2 cells, whose lower half has tag 1 and whose upper half has tag 2. The two lines, from its middle
/// node down and to the right, have tags 2 and 7.
constexpr const char* kTaggedVtk = R"(# vtk DataFile Version 3.0
tags
ASCII
DATASET UNSTRUCTURED_GRID
POINTS 9 double
0 0 0  1 0 0  2 0 0  0 1 0  1 1 0  2 1 0  0 2 0  1 2 0  2 2 0
CELLS 10 38
3 0 1 4  3 0 4 3  3 1 2 5  3 1 5 4  3 3 4 7  3 3 7 6  3 4 5 8  3 4 8 7  2 1 4  2 4 5
CELL_TYPES 10
5 5 5 5 5 5 5 5 3 3
CELL_DATA 10
SCALARS tag int 1
LOOKUP_TABLE default
1 1 1 1 2 2 2 2 2 7
)";

Model tagged_plate(const std::string& vtk, const std::string& more, double jitter = 0) {
  ScratchFolder folder;
  return plate(more, {fmt::format("mesh={{file='{}', jitter={}}}", folder.write("a.vtk", vtk).string(), jitter)});
}

TEST(CellLabels, AValueMeansItsTrianglesBeforeItsLines) {
  using Middles = std::vector<std::pair<double, double>>;
  const auto cracking = [](const char* on) {
    Middles middles = middles_with_law(tagged_plate(kTaggedVtk, fmt::format("{}on = '{}'\n", kLaw, on)).problem, 0);
    std::ranges::sort(middles);
    return middles;
  };
  for (const char* on : {"tag=2", "TAG = 2"}) EXPECT_EQ(cracking(on), (Middles{{0.5, 1.5}, {1, 1.5}, {1.5, 1.5}}));
  EXPECT_EQ(cracking("tag=*"), (Middles{{0.5, 0.5}, {0.5, 1.5}, {1, 0.5}, {1, 1.5}, {1.5, 0.5}, {1.5, 1.5}}));
  EXPECT_EQ(cracking("tag.lines=2"), (Middles{{1, 0.5}}));
  for (const char* on : {"tag=7", "tag.lines=7"}) EXPECT_EQ(cracking(on), (Middles{{1.5, 1}}));
  EXPECT_EQ(cracking("tag.lines=*"), (Middles{{1, 0.5}, {1.5, 1}}));
}

TEST(CellLabels, OfLinesAndOfRealsHoldNodesOnlyWhereTheCaseSelectsThem) {
  const auto moves = [](const std::string& vtk, const std::string& more) {
    return tagged_plate(vtk, more, 0.2).problem.mesh.points[4] != Vec2{1, 1};
  };
  const std::string reals = replace_all(kTaggedVtk, "tag int", "tag double");
  const std::string lines = replace_all(kTaggedVtk, "1 1 1 1 2 2 2 2", "1 1 1 1 1 1 1 1");
  EXPECT_FALSE(moves(kTaggedVtk, ""));
  EXPECT_TRUE(moves(reals, ""));
  EXPECT_FALSE(moves(reals, "[[initial]]\non = 'tag=1'\nvelocity = [1, 0]\n"));
  EXPECT_TRUE(moves(lines, "[[boundary]]\non = 'tag=*'\nfixed = true\n"));
  EXPECT_FALSE(moves(lines, "[[boundary]]\non = ['tag=7']\nfixed = true\n"));
}

TEST(Groups, ThatShareANameAreListedOnce) {
  ScratchFolder folder;
  std::string text = kGrainsMsh;
  text.replace(text.find("loose"), 5, "joint");
  const std::string mesh = "mesh={file='" + folder.write("grains.msh", text).string() + "'}";
  EXPECT_THAT(refusal("[[boundary]]\non = 'roof'\nfixed = true\n", {mesh}), HasSubstr("; joint (lines)"));
}

TEST(AFileOfBeams, IsPointedToStructuresAndNotToGmsh) {
  ScratchFolder folder;
  const auto path = folder.write("beam.inp", "*Node\n1,0,0,0\n2,1,0,0\n*Element, type=B31\n1,1,2\n");
  EXPECT_THAT(refusal("", {"mesh={file='" + path.string() + "'}"}),
              AllOf(HasSubstr("--kind structure"), testing::Not(HasSubstr("Gmsh"))));
}

}  // namespace
}  // namespace cleave
