#include "outputs/preview.hpp"

#include <nlohmann/json.hpp>

#include "tests/outputs/readers.hpp"

namespace cleave {
namespace {

TEST(Preview, HasALayerOfPlasticStrainOnlyWhereSomethingCanYield) {
  Frame frame = sample_frame(0);
  EXPECT_FALSE(preview_of(frame).contains("plasticStrain"));
  for (const Vec2 point : frame.points) frame.plastic_strain.push_back(0.1 * point.x);
  const nlohmann::json preview = preview_of(frame);
  const double greatest = preview.at("plasticStrain").at(1);
  const int level = levels_at(preview.at("undeformed"), {1, 0.5}).at(4);
  EXPECT_NEAR(greatest * (level - 1) / (Preview::kSpeedLevels - 1), 0.1, 0.4 / Preview::kSpeedLevels);
}

TEST(Preview, HoldsStressSpeedFragmentAndMaterialInBothShapes) {
  Frame frame = sample_frame(0);
  for (std::size_t node = 0; node < frame.points.size(); ++node) frame.displacement[node] = {10, 20};
  add_body(frame, {.size = {1, 1}}, {4, 0}, {9.5, 20});
  const nlohmann::json preview = preview_of(frame);
  const auto value = [&](const char* range, int level) {
    return preview.at(range).at(1).get<double>() * (level - 1) / (preview.at(range).at(2).get<int>() - 1);
  };
  const std::vector<int> levels = levels_at(preview.at("deformed"), {12.5, 20.25});
  EXPECT_EQ(levels, levels_at(preview.at("undeformed"), {2.5, 0.25}));
  EXPECT_NEAR(value("shading", levels.at(0)), 2.5, 0.045);  // half a level and a pixel
  EXPECT_NEAR(value("speed", levels.at(2)), norm({2.5 / 3, 0.25 / 7}), 0.025);
  EXPECT_EQ(levels.at(3) / 16, 2);
  EXPECT_NE(levels.at(3) % 16, levels_at(preview.at("deformed"), {14.3, 20.4}).at(3) % 16);
  EXPECT_EQ(levels.at(1), 0);
  EXPECT_EQ(levels_at(preview.at("deformed"), {13.8, 20.4}).at(1), Preview::kOverlap);
}

TEST(Preview, AFragmentKeepsItsColorWhenItsIdChanges) {
  Frame frame = sample_frame(0, {.rows = 1});
  frame.fragment = {0, 0, 1, 1, 2, 2, 3, 3};
  const std::string before = draw_preview(frame).json;
  frame.fragment = {3, 3, 0, 0, 1, 1, 2, 2};
  EXPECT_TRUE(draw_preview(frame).json == before);
}

TEST(Preview, HoldsNoMoreThanCanBeSeen) {
  EXPECT_FALSE(preview_of(sample_frame(1e-6)).contains("deformed"));
  EXPECT_TRUE(preview_of(sample_frame(1e-2)).contains("deformed"));
  Frame heat = sample_frame(0);
  heat.temperature = std::exchange(heat.principal_stress, {});
  heat.displacement = heat.velocity = {};
  heat.material = {};
  const nlohmann::json preview = preview_of(heat);
  EXPECT_EQ(preview.at("undeformed").at("layers"), 2);
  EXPECT_THAT(preview.at("shading").get<std::vector<double>>(), ElementsAre(0, 4, Preview::kShadingLevels));

  const ScratchFolder scratch;
  ResultFolder(scratch.path(), Mode::kNew, {}).finish({.last_stage = LastStage::kHeat}, heat, {});
  EXPECT_THAT(file_names_in(scratch.path()),
              AllOf(testing::Contains("cracks.png"), Not(testing::Contains("deformed.png"))));
}

TEST(Preview, ThoseOfAnEarlierReleaseStayInAResumedReport) {
  ScratchFolder scratch;
  {
    ResultFolder results(scratch.path(), Mode::kNew, {sample_columns()});
    add_steps(results, 0, 3);
  }
  scratch.write("frames/frames.log", "0 0 -1 7 iVBORw0K\n1 1e-07 0 1 </script>\n2 2e-07 {\"time\":\n");
  ResultFolder results(scratch.path(), Mode::kResume, {sample_columns()});
  results.rewind(3, 3);
  add_steps(results, 3, 4);
  results.finish({}, {}, {});
  EXPECT_EQ(listed_frame_files(scratch.path()).size(), 8);
  const std::string page = file_text(scratch / "report.html");
  const auto previews = nlohmann::json::parse(texts_between(page, "id=\"data\">", "</script>").at(0)).at("previews");
  ASSERT_EQ(previews.size(), 2);  // without the two that are damaged
  EXPECT_EQ(previews[0],
            nlohmann::json::parse(R"({"time":0,"shading":[-1,7,80],"undeformed":{"layers":2,"png":"iVBORw0K"}})"));
  EXPECT_TRUE(previews[1].contains("scene"));
}

}  // namespace
}  // namespace cleave
