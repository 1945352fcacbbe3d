#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/run/run.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/targets.hpp"

// What a run says at its end.
namespace cleave {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Optional;

/// Under a uniform tension of 60. The facet at (3, 0.5) is the weakest, with a strength of 100.
constexpr const char* kTensionStrip = R"toml(
mesh = { generate = "rectangle", size = [4, 1], cells = [4, 1] }
model = { kinematics = "small" }
material = { young = 1e5, poisson = 0, density = 1000 }
cohesive = { strength = "100 + 100 * abs(x - 3)", fracture_energy = 100 }
boundary = [{ on = "left", fixed = true }, { on = "right", traction = [60, 0] }]
[static]
)toml";

RunResult run_strip(const std::vector<std::string>& overrides, const RunOptions& options = {.target = cpu_target()}) {
  return run_model(parse_model(kTensionStrip, "strip", overrides), options);
}

TEST(NothingCracked, SaysHowNearTheStrengthItCameAndWhere) {
  for (const char* variant : {"mesh.order=1", "mesh.order=2"}) {
    const RunResult result = run_strip({variant});
    EXPECT_THAT(result.summary.notes,
                ElementsAre("nothing cracked: the traction came to 60% of the strength, at (3, 0.5)."));
    EXPECT_THAT(result.summary.warnings, IsEmpty());
  }
  EXPECT_THAT(run_strip({"model.kinematics=finite"}).closing_note, Optional(HasSubstr("60% of the strength")));
  EXPECT_EQ(run_strip({"cohesive="}).closing_note, std::nullopt);
}

TEST(NothingCracked, RemembersAPeakFromBeforeTheCheckpoint) {
  const ScratchFolder folder;
  const auto unloaded_until = [&](const char* end, bool resume) {
    return run_strip({end, "boundary.1.during=static", "model.damping=8", "output.frame_interval=2"},
                     {.output = folder / "out", .target = cpu_target(), .resume = resume});
  };
  unloaded_until("time.end=3", false);
  EXPECT_THAT(unloaded_until("time.end=5", true).closing_note,
              Optional(AllOf(
                  HasSubstr("in the frames and the last state, the traction came to 60% of the strength, at (3, 0.5)."),
                  HasSubstr("the peak between frames may be far higher"))));
  EXPECT_THAT(
      run_strip({"time.end=3", "output.frames=0"}).closing_note,
      Optional(AllOf(HasSubstr("cracked: in the last state, "), HasSubstr("the peak before it may be far higher"))));
}

TEST(NothingBroke, SaysWhereTheDamageIsGreatest) {
  const auto pulled_for = [](const char* end) {
    return run_strip(
        {end, "static=", "cohesive.fracture_energy=1", "boundary.1.traction=", "boundary.1.velocity_x=1e-3"});
  };
  EXPECT_THAT(pulled_for("time.end=8").closing_note,
              Optional(AllOf(HasSubstr("no facet broke"), HasSubstr("(3, 0.5)"))));
  EXPECT_EQ(pulled_for("time.end=30").closing_note, std::nullopt);
}

TEST(LargeDeformation, IsWarnedOfWhereTheKinematicsCannotDescribeIt) {
  const auto warnings_under = [](const std::string& traction, const std::string& more = "mesh.order=2") {
    return run_strip({"cohesive=", "boundary.1.traction=" + traction, more}).summary.warnings;
  };
  EXPECT_THAT(warnings_under("[5e3, 0]"), IsEmpty());
  EXPECT_THAT(warnings_under("[2e4, 0]"), ElementsAre(HasSubstr("the strain reached 0.2 at (")));
  EXPECT_THAT(warnings_under("[2e4, 0]", "model.kinematics=finite"), IsEmpty());
  EXPECT_THAT(warnings_under("[1e5, 0]", "model.kinematics=finite"),
              ElementsAre(HasSubstr("the elastic law does not")));
  // A cantilever's tip turns by 6 q L^2 / (E h^2), and its root strains by h / L of that.
  EXPECT_THAT(warnings_under("[0, 5]", "mesh.size=[40,1]"), ElementsAre(HasSubstr("turned by up to 0.4")));
}

TEST(LargeDeformation, OfAPulledBarIsNotCalledCrushing) {
  EXPECT_THAT(
      run_strip({"cohesive=", "model.kinematics=finite", "material.poisson=0.3", "boundary.1.traction=[5e8, 0]"})
          .summary.warnings,
      ElementsAre(AllOf(HasSubstr("the strain reached"), HasSubstr("Check the units"))));
}

TEST(WideNotch, IsWarnedOfOnlyOnceItHasClosed) {
  // The notch cuts the strip through, and its right part is pushed 0.02 into the left.
  const auto warnings_at = [](const std::string& width) {
    return run_strip({"cohesive=", "notch={from=[2,0], to=[2,1]}", "notch.width=" + width,
                      "boundary.1.traction=", "boundary.1.displacement_x=-0.02", "boundary.1.displacement_y=0"})
        .summary.warnings;
  };
  EXPECT_THAT(warnings_at("0"), ElementsAre(HasSubstr("the faces of a notch passed through each other")));
  EXPECT_THAT(warnings_at("0.015"), ElementsAre(HasSubstr("through each other by 0.005 of an edge")));
  EXPECT_THAT(warnings_at("0.025"), IsEmpty());
}

TEST(RunThatKeepsNoStresses, WritesAndJudgesAsOneThatDoes) {
  // The notch closes by far less than its neighbors strain, which only their stresses tell.
  const std::vector<std::string> closed{"cohesive=", "notch={from=[2,0], to=[2,1]}",
                                        "boundary.1.traction=", "boundary.1.displacement_x=-1e-5",
                                        "boundary.1.displacement_y='1e-3 * y'"};
  const ScratchFolder folder;
  const RunResult with = run_strip(closed, {.output = folder / "with", .target = cpu_target()});
  const RunResult without =
      run_strip(closed, {.output = folder / "without", .target = cpu_target(), .keeps_stresses = false});
  EXPECT_THAT(with.last_frame.stress, testing::SizeIs(with.last_frame.node_count()));
  EXPECT_THAT(without.last_frame.stress, IsEmpty());
  EXPECT_GT(without.summary.overlap.depth, 0);
  EXPECT_THAT(without.summary.warnings, IsEmpty());
  for (const char* name : {"frames/bulk_00000.vtu", "deformed.png"}) {
    EXPECT_THAT(file_text(folder / "with" / name), testing::Not(IsEmpty())) << name;
    EXPECT_EQ(file_text(folder / "without" / name), file_text(folder / "with" / name)) << name;
  }
}

TEST(LastProgress, CountsWhatTheSummaryDoes) {
  std::vector<Progress> at_the_end;
  const auto keep = [&](const Progress& progress) {
    if (progress.step == progress.steps) at_the_end.push_back(progress);
  };
  const RunResult result = run_strip({"time.end=30", "static=", "cohesive.fracture_energy=1",
                                      "boundary.1.traction=", "boundary.1.velocity_x=1e-3", "output.history=1"},
                                     {.target = cpu_target(), .on_progress = keep});
  ASSERT_EQ(at_the_end.size(), 1U);
  EXPECT_EQ(at_the_end[0].cracks.broken, 1);
  EXPECT_EQ(result.summary.cracks.broken, 1);
}

}  // namespace
}  // namespace cleave
