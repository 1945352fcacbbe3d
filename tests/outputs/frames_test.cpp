#include "outputs/frame_series.hpp"
#include "outputs/vtu.hpp"
#include "tests/outputs/readers.hpp"

namespace cleave {
namespace {

void expect_same_nodes(vtkUnstructuredGrid& grid, const Frame& frame) {
  ASSERT_EQ(grid.GetNumberOfPoints(), frame.points.size());
  for (int node = 0; node < grid.GetNumberOfPoints(); node += 7) {
    const auto field = [&](const char* name) { return tuple_at(grid.GetPointData()->GetArray(name), node); };
    const auto in_space = [](Vec2 vector) { return std::vector{vector.x, vector.y, 0.0}; };
    const Stress& stress = frame.stress[node];
    ASSERT_EQ(tuple_at(grid.GetPoints()->GetData(), node), in_space(frame.points[node]));
    ASSERT_EQ(field("displacement"), in_space(frame.displacement[node]));
    ASSERT_EQ(field("velocity"), in_space(frame.velocity[node]));
    ASSERT_EQ(field("stress"), (std::vector{stress.xx, stress.yy, stress.zz, stress.xy, 0.0, 0.0}));
    ASSERT_EQ(field("principal_stress"), std::vector{frame.principal_stress[node]});
  }
}

TEST(Frames, HavePlasticStrainOnlyWhereSomethingCanYield) {
  const ScratchFolder scratch;
  Frame frame = sample_frame(0.1);
  write_bulk_vtu(scratch / "elastic.vtu", frame);
  EXPECT_EQ(read_grid(scratch / "elastic.vtu")->GetPointData()->GetArray("plastic_strain"), nullptr);
  for (const Vec2 point : frame.points) frame.plastic_strain.push_back(point.x / 3);
  write_bulk_vtu(scratch / "plastic.vtu", frame);
  EXPECT_THAT(tuple_at(read_grid(scratch / "plastic.vtu")->GetPointData()->GetArray("plastic_strain"), 2),
              ElementsAre(1.0 / 3));
}

TEST(Frames, VtkReadsTheBulkBackToTheBit) {
  for (const int order : {1, 2}) {
    const ScratchFolder scratch;
    Frame frame = sample_frame(0.1, {.columns = 100, .rows = 40, .order = order});  // several of the writer's blocks
    frame.fragment.back() = 5;
    FrameSeries(scratch.path()).add(frame);
    const auto grid = read_grid(scratch / "frames/bulk_00000.vtu");
    expect_same_nodes(*grid, frame);
    ASSERT_EQ(grid->GetNumberOfCells(), 8000);
    std::vector<std::int32_t> element_to_nodes;
    const vtkNew<vtkIdList> nodes;
    for (int element = 0; element < 8000; ++element) {
      grid->GetCellPoints(element, nodes);
      element_to_nodes.insert(element_to_nodes.end(), nodes->begin(), nodes->end());
    }
    EXPECT_TRUE(element_to_nodes == frame.element_to_nodes);
    EXPECT_EQ(grid->GetCellType(7999), order == 1 ? VTK_TRIANGLE : VTK_QUADRATIC_TRIANGLE);
    EXPECT_THAT(tuple_at(grid->GetCellData()->GetArray("fragment"), 7999), ElementsAre(5));
    EXPECT_THAT(tuple_at(grid->GetCellData()->GetArray("material"), 4), ElementsAre(2));
    EXPECT_THAT(tuple_at(grid->GetFieldData()->GetArray("time"), 0), ElementsAre(0.1));
  }
}

TEST(Frames, EachCohesiveElementIsALineWithItsState) {
  const ScratchFolder scratch;
  FrameSeries series(scratch.path());
  Frame frame = sample_frame(0);
  series.add(frame);
  frame.cracks = {{}, {{{{1, 0.5}, {2, 0.5}}}, 0.5, 2, 3, 4, 5, 6, -1, {{{0, 1}, {0, 2}}}, 7, 0.25}};
  frame.displacement[1] = {0.25, 1};
  frame.displacement[2] = {0.5, -2};
  series.add(frame);

  const auto none = read_grid(scratch / "frames/cracks_00000.vtu");
  EXPECT_EQ(none->GetNumberOfCells(), 0);
  EXPECT_EQ(none->GetCellData()->GetNumberOfArrays(), 8);  // a ParaView pipeline set up at time 0 needs them
  const auto grid = read_grid(scratch / "frames/cracks_00001.vtu");
  ASSERT_EQ(grid->GetNumberOfCells(), 2);
  EXPECT_EQ(grid->GetCellType(1), VTK_LINE);
  const vtkIdType end = grid->GetCell(1)->GetPointId(1);
  EXPECT_THAT(tuple_at(grid->GetPoints()->GetData(), end), ElementsAre(2, 0.5, 0));
  EXPECT_THAT(tuple_at(grid->GetPointData()->GetArray("displacement"), end), ElementsAre(0.375, -0.5, 0));
  const std::map<std::string, double> state{{"damage", 0.5}, {"opening", 2},     {"slip", 3},       {"traction", 4},
                                            {"strength", 5}, {"inserted_at", 6}, {"broken_at", -1}, {"mode", 0.25}};
  for (const auto& [name, value] : state) {
    EXPECT_THAT(tuple_at(grid->GetCellData()->GetArray(name.c_str()), 1), ElementsAre(value)) << name;
  }
}

TEST(Frames, AGridKeepsItsMixedCellsAndFields) {
  const ScratchFolder scratch;
  write_grid_vtu(scratch / "grid.vtu", {.points = {{0, 0, 0}, {1, 0, 2}, {0, 1, 3}},
                                        .cell_types = {VTK_LINE, VTK_TRIANGLE},
                                        .offsets = {0, 2, 5},
                                        .connectivity = {2, 1, 0, 1, 2},
                                        .point_arrays = {{"flux", 3, {1, 2, 3, 4, 5, 6, 7, 8, 9}}},
                                        .cell_arrays = {{"force", 1, {0.1, 0.2}}}});
  const auto grid = read_grid(scratch / "grid.vtu");
  ASSERT_EQ(grid->GetNumberOfCells(), 2);
  EXPECT_EQ(grid->GetCellType(1), VTK_TRIANGLE);
  EXPECT_THAT(tuple_at(grid->GetPoints()->GetData(), grid->GetCell(0)->GetPointId(0)), ElementsAre(0, 1, 3));
  EXPECT_THAT(tuple_at(grid->GetPointData()->GetVectors(), 1), ElementsAre(4, 5, 6));
  EXPECT_THAT(tuple_at(grid->GetCellData()->GetArray("force"), 1), ElementsAre(0.2));
}

TEST(Frames, TheCollectionListsTwoPartsAtEachExactTime) {
  const ScratchFolder scratch;
  FrameSeries series(scratch.path());
  series.add(sample_frame(0));
  series.add(sample_frame(0.1 + 0.2));
  const std::string collection = file_text(scratch / "frames.pvd");
  EXPECT_THAT(texts_between(collection, "timestep=\"", "\""),
              ElementsAre("0", "0", "0.30000000000000004", "0.30000000000000004"));
  EXPECT_THAT(texts_between(collection, "part=\"", "\""), ElementsAre("0", "1", "0", "1"));
  EXPECT_THAT(texts_between(collection, "name=\"", "\""), ElementsAre("bulk", "cracks", "bulk", "cracks"));
}

TEST(Frames, TheCollectionOfALongSeriesLagsByAFrameUntilTheEnd) {
  const ScratchFolder scratch;
  ResultFolder results(scratch.path(), Mode::kNew, {});
  for (int frame = 0; frame < 259; ++frame) results.add_frame(sample_frame(frame));
  EXPECT_EQ(listed_frame_files(scratch.path()).size(), 2U * 258);
  results.finish({}, sample_frame(258), {});
  EXPECT_EQ(listed_frame_files(scratch.path()).size(), 2U * 259);
}

TEST(Frames, LaterArraysStartAtOddOffsetsWhichMeshioCannotConfuse) {
  const ScratchFolder scratch;
  FrameSeries(scratch.path()).add(sample_frame(0));
  const auto offsets = texts_between(file_text(scratch / "frames/bulk_00000.vtu"), " offset=\"", "\"");
  ASSERT_EQ(offsets.size(), 12);
  for (std::size_t array = 1; array < offsets.size(); ++array) EXPECT_EQ(std::stoi(offsets[array]) % 2, 1);
}

TEST(Frames, TwoChunksOfBlanksKeepOlderParaViewsOffTheRawData) {
  const ScratchFolder scratch;
  FrameSeries(scratch.path()).add(sample_frame(0));
  const std::string gap =
      texts_between(file_text(scratch / "frames/bulk_00000.vtu"), "<AppendedData encoding=\"raw\">", "_").at(0);
  EXPECT_GE(gap.size(), 2 * 4096);
  EXPECT_EQ(gap.find_first_not_of(" \n"), std::string::npos);
}

TEST(Frames, PreviewsStayFewAndEvenlySpaced) {
  const ScratchFolder scratch;
  FrameSeries series(scratch.path());
  for (int frame = 0; frame <= 130; ++frame) series.add(sample_frame(frame, {.size = {40, 1}}));
  ASSERT_EQ(series.previews().size(), 33);
  for (int preview = 0; preview < 33; ++preview) EXPECT_EQ(series.previews()[preview].time, 4 * preview);
}

}  // namespace
}  // namespace cleave
