#include <cmath>
#include <numbers>

#include "outputs/frame_series.hpp"
#include "outputs/json.hpp"
#include "tests/outputs/readers.hpp"
#include "tests/outputs/solid_samples.hpp"

namespace cleave {
namespace {

CrackCensus solid_census() {
  return {.inserted = 1, .broken = 2, .extent = {{4, 5, 6, 7}}, .fragments = 10, .area = 3, .extent_z = {8, 9}};
}

Vec3 point_of(vtkCell& cell, int node) {
  const double* at = cell.GetPoints()->GetPoint(node);
  return {at[0], at[1], at[2]};
}

TEST(SolidHistory, HasTheCracksAreaAndTheirExtentInZAndReadsBack) {
  const HistoryColumns columns{.named = {"top.fz"}, .dimension = 3};
  const std::vector<HistoryRow> rows{{.cracks = solid_census(), .named = {11}}, {.named = {0}}};
  const std::vector<std::string> lines = text_lines(columns.csv(rows));
  EXPECT_THAT(lines, ElementsAre(testing::EndsWith(",cohesive_broken,crack_area,crack_xmin,crack_xmax,crack_ymin,"
                                                   "crack_ymax,crack_zmin,crack_zmax,fragments,top.fz"),
                                 testing::EndsWith(",1,2,3,4,5,6,7,8,9,10,11"),
                                 testing::EndsWith(",0,nan,nan,nan,nan,nan,nan,0,0")));
  const std::vector back{columns.parse(lines.at(1)).value(), columns.parse(lines.at(2)).value()};
  EXPECT_EQ(columns.lines(back), columns.lines(rows));
  EXPECT_FALSE(HistoryColumns{{"top.fz"}}.parse(lines.at(1)));
}

TEST(SolidCracksCsv, GivesEachBrokenFacetsMiddleNormalAndArea) {
  Frame frame = sample_solid({.size = {2, 3, 3}, .fragment_at = half_at});
  ASSERT_EQ(frame.cracks.size(), 2);
  frame.cracks = {{}, {.strength = 9, .inserted_at = 1, .broken_at = 7, .energy = 2, .mode = 0.75}};
  EXPECT_THAT(text_lines(cracks_csv(frame)),
              ElementsAre("inserted_at,broken_at,x,y,z,nx,ny,nz,area,strength,energy,mode,shear",
                          "1,7,1,1,2,1,0,0,4.5,9,2,0.75,1"));
}

TEST(SolidFragmentsCsv, GivesTheDiameterOfTheEqualSphereAndThreeSpins) {
  const Fragment fragment{3, 40, 0, 5, {6, 7, 8}, {9, 10, 11}, {12, 13, 14}, 4.5 * std::numbers::pi};
  EXPECT_NEAR(fragment_diameter(fragment), 3, 1e-14);  // round-off
  EXPECT_THAT(text_lines(fragments_csv({&fragment, 1}, 3)),
              ElementsAre("id,elements,volume,diameter,mass,centroid_x,centroid_y,centroid_z,velocity_x,velocity_y,"
                          "velocity_z,spin_x,spin_y,spin_z",
                          AllOf(testing::StartsWith("3,40,14.137"), testing::EndsWith(",5,6,7,8,9,10,11,12,13,14"))));
}

TEST(SolidSummary, HasAreasVolumesAndThreeComponents) {
  const auto json = nlohmann::json::parse(summary_json({.cracks = solid_census(),
                                                        .probes = {{"tip", {1, 2, 3}, {4, 5, 6}, {1, 2, 3, 4, 5, 6}}},
                                                        .overlap = {0.5, 0.25},
                                                        .dimension = 3}));
  EXPECT_EQ(json.at("crack_area"), 3);
  EXPECT_FALSE(json.contains("crack_length"));
  EXPECT_EQ(json.at("crack_extent"), nlohmann::json::parse("[4, 5, 6, 7, 8, 9]"));
  EXPECT_EQ(json.at("overlap"), nlohmann::json::parse(R"({"depth": 0.5, "volume": 0.25})"));
  EXPECT_EQ(json.at("probes").at("tip"), nlohmann::json::parse(R"(
    {"displacement": [1, 2, 3], "velocity": [4, 5, 6], "stress": [1, 2, 3, 4, 5, 6]})"));
}

TEST(SolidFrames, VtkReadsTetrahedraThatFillTheBody) {
  for (const int order : {1, 2}) {
    const ScratchFolder scratch;
    Frame frame = sample_solid({.order = order, .fragment_at = half_at});
    move_fragment(frame, 1, {1, 2, 3});
    FrameSeries(scratch.path()).add(frame);
    const auto grid = read_grid(scratch / "frames/bulk_00000.vtu");
    ASSERT_EQ(grid->GetNumberOfCells(), 12);
    EXPECT_THAT(tuple_at(grid->GetFieldData()->GetArray("order"), 0), ElementsAre(order));
    vtkCell& cell = *grid->GetCell(11);
    EXPECT_EQ(cell.GetCellType(), order == 1 ? VTK_TETRA : VTK_QUADRATIC_TETRA);
    const auto edge = [&](int corner) { return point_of(cell, corner) - point_of(cell, 0); };
    EXPECT_EQ(dot(cross(edge(1), edge(2)), edge(3)), 1);
    // By VTK's own list of edges, each further node lies in the middle of its edge.
    for (int k = 0; k < 6 && order == 2; ++k) {
      vtkCell& line = *cell.GetEdge(k);
      EXPECT_EQ(point_of(line, 2), 0.5 * (point_of(line, 0) + point_of(line, 1)));
    }
    const auto field = [&](const char* name) {
      return tuple_at(grid->GetPointData()->GetArray(name), cell.GetPointId(3));
    };
    EXPECT_EQ(point_of(cell, 3), (Vec3{2, 1, 1}));
    EXPECT_THAT(field("displacement"), ElementsAre(1, 2, 3));
    EXPECT_THAT(field("velocity"), ElementsAre(0, 0, 2));
    EXPECT_THAT(field("stress"), ElementsAre(2, -1, -1, 0.1, 0.2, 0.3));
    EXPECT_THAT(tuple_at(grid->GetCellData()->GetArray("fragment"), 11), ElementsAre(1));
  }
}

TEST(SolidFrames, EachCohesiveElementIsATriangleMidwayBetweenItsFaces) {
  const ScratchFolder scratch;
  FrameSeries series(scratch.path());
  series.add(sample_solid());
  Frame frame = sample_solid({.order = 2, .fragment_at = half_at});
  move_fragment(frame, 1, {1, 2, 3});
  series.add(frame);

  const auto none = read_grid(scratch / "frames/cracks_00000.vtu");
  EXPECT_EQ(none->GetNumberOfCells(), 0);
  EXPECT_EQ(none->GetCellData()->GetNumberOfArrays(), 8);
  const auto grid = read_grid(scratch / "frames/cracks_00001.vtu");
  ASSERT_EQ(grid->GetNumberOfCells(), 2);
  vtkCell& cell = *grid->GetCell(1);
  ASSERT_EQ(cell.GetCellType(), VTK_TRIANGLE);
  for (int corner = 0; corner < 3; ++corner) {
    EXPECT_EQ(point_of(cell, corner).x, 1);
    EXPECT_THAT(tuple_at(grid->GetPointData()->GetVectors(), cell.GetPointId(corner)), ElementsAre(0.5, 1, 1.5));
  }
  EXPECT_THAT(tuple_at(grid->GetCellData()->GetArray("broken_at"), 1), ElementsAre(2));
}

TEST(SolidReport, ChartsTheCracksAreaButNoSpeedAndShowsBothPictures) {
  const ScratchFolder scratch;
  ResultFolder results(scratch.path(), Mode::kNew, {.dimension = 3});
  results.add_history(std::vector<HistoryRow>{{.cracks = solid_census()}});
  results.finish({.cracks = solid_census(), .dimension = 3}, sample_solid({.fragment_at = half_at}), {});
  const std::string page = file_text(scratch / "report.html");
  const nlohmann::json data = report_data(page);
  EXPECT_EQ(data.at("census").at(3), nlohmann::json::parse(R"({"name": "area", "x": [0], "y": [3]})"));
  EXPECT_TRUE(data.at("speed").at("x").empty());
  EXPECT_EQ(data.at("previews").size(), 1);
  for (const char* name : {"cracks.png", "deformed.png"})
    EXPECT_NE(page.find(encode_base64(file_text(scratch / name))), std::string::npos) << name;
}

}  // namespace
}  // namespace cleave
