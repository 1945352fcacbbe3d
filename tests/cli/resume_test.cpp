#include <fmt/core.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "src/cli/signals.hpp"
#include "src/input/text.hpp"
#include "tests/cli/program.hpp"
#include "topology/exec/target.hpp"

namespace cleave {
namespace {

class Resume : public InFolder {
 protected:
  /// Signals a run into "broken" once it has two frames after the first, and returns how it ended. A run that ends
  /// before the signal arrives is tried again at twice the length, so the machine's speed decides nothing.
  Exit break_run(int signal) {
    for (double length = 4e-6;; length *= 2) {
      settings = {"--set", fmt::format("time.end={}", length),
                  "--set", fmt::format("output.frame_interval={}", length / 16),
                  "--set", "output.checkpoint_every=450"};
      std::filesystem::remove_all(folder / "broken");
      Program program(folder.path(), run_bar("broken") + settings);
      program.run_until([&] { return listed_frames("broken").size() >= 6; });
      program.send(signal);
      Exit exit = program.wait();
      if (exit.status != 0 || length > 1e-3) return exit;
    }
  }

  /// Resumes "broken" with other means than it began with, and compares it with a run that nothing broke.
  void expect_resumes_to_the_same_result(const Words& means = {"--schedule", "colored", "--threads", "1"}) {
    ASSERT_THAT(cleave(Words{"run", "bar.toml", "--output", "broken", "--resume"} + means + settings), exits_with(0));
    ASSERT_THAT(cleave(run_bar("whole") + settings), exits_with(0));
    EXPECT_GT(summary("whole")["cohesive_broken"], 0);
    for (const char* key : {"state_hash", "energy", "steps", "status"})
      EXPECT_EQ(summary("broken")[key], summary("whole")[key]) << key;
    for (const std::string& file : listed_frames("whole") + Words{"frames.pvd", "history.csv", "fragments.csv"})
      EXPECT_TRUE(file_text(folder / "broken" / file) == file_text(folder / "whole" / file)) << file;
  }

  void run_first_half(const Words& run = run_bar("broken")) {
    ASSERT_THAT(cleave(run + Words{"--set", "time.end=2.1e-6"}), exits_with(0));
  }

  Words settings;
};

class ResumeAfterSignal : public Resume, public ::testing::WithParamInterface<int> {};

TEST_P(ResumeAfterSignal, GivesWhatAnUnbrokenRunDoes) {
  ASSERT_THAT(break_run(GetParam()), fails_with(130, "Interrupted", "--resume"));
  EXPECT_EQ(summary("broken")["status"], "interrupted");
  expect_resumes_to_the_same_result();
}
INSTANTIATE_TEST_SUITE_P(Signals, ResumeAfterSignal, ::testing::Values(SIGINT, SIGTERM, SIGHUP));

TEST_F(Resume, AfterSigkillListsOnlyWholeFramesAndGoesOn) {
  ASSERT_THAT(break_run(SIGKILL), exits_with(-SIGKILL));
  for (const std::string& file : listed_frames("broken") + Words{"frames.pvd"})
    EXPECT_TRUE(file_text(folder / "broken" / file).ends_with("</VTKFile>\n")) << file;
  expect_resumes_to_the_same_result();
}

TEST_F(Resume, ToALaterEndGivesWhatOneLongRunDoes) {
  run_first_half();
  expect_resumes_to_the_same_result();
}

TEST_F(Resume, TakesAHistoryWithOtherLineEndsAsItsOwn) {
  run_first_half();
  folder.write("broken/history.csv",
               "\xEF\xBB\xBF" + replace_all(file_text(folder / "broken/history.csv"), "\n", "\r\n"));
  expect_resumes_to_the_same_result();
  EXPECT_EQ(summary("broken")["warnings"], summary("whole")["warnings"]);
}

TEST_F(Resume, TakesAHistoryInASpreadsheetsSpellingAndWarnsOfRounding) {
  run_first_half();
  const std::string text = file_text(folder / "broken/history.csv");
  const std::size_t body = text.find('\n');
  const std::string header = '"' + replace_all(text.substr(0, body), ",", "\";\"") + '"';
  const std::string rows = replace_all(replace_all(replace_all(text.substr(body), ",", ";"), ".", ","), "e", "E");
  folder.write("broken/history.csv", header + ";mine" + rows);
  EXPECT_THAT(cleave(run_bar("broken") + Words{"--resume"}), fails_with(2, "has other columns"));
  folder.write("broken/history.csv", header + rows);
  expect_resumes_to_the_same_result();
  EXPECT_THAT(summary("broken")["warnings"].dump(), ::testing::HasSubstr("another program has saved history.csv"));
}

TEST_F(Resume, TakesALastRowWithoutItsLineEndOnlyIfItHasEveryColumn) {
  run_first_half();
  const std::string text = file_text(folder / "broken/history.csv");
  // The first half's own last row is not one that the checkpoint needs.
  const std::string needed = text.substr(0, text.rfind('\n', text.size() - 2));
  folder.write("broken/history.csv", needed.substr(0, needed.rfind(',')));
  EXPECT_THAT(cleave(run_bar("broken") + Words{"--resume"}), fails_with(2, "whole rows where the checkpoint needs"));
  folder.write("broken/history.csv", needed);
  expect_resumes_to_the_same_result();
  EXPECT_THAT(summary("broken")["warnings"].dump(), ::testing::HasSubstr("Its last row had no line end"));
}

TEST_F(Resume, AfterASignalFollowsNoLongQueueOfFrames) {
  Program program(folder.path(), run_bar("broken") + Words{"--set", "output.frame_interval=4e-9"});
  ASSERT_TRUE(program.run_until([&] { return listed_frames("broken").size() >= 6; }));
  program.send(SIGTERM);
  const std::size_t files = listed_frames("broken").size();
  EXPECT_THAT(program.wait(), exits_with(130));
  EXPECT_LE(listed_frames("broken").size(), files + 2 * 4);  // three that waited, and one that was being taken
}

class CudaResume : public Resume {
 protected:
  void SetUp() override {
    if (resolve_target({}).device != Target::Device::kCuda) GTEST_SKIP() << "no GPU";
  }
};

TEST_F(CudaResume, GoesOnFromARunOnTheCpu) {
  run_first_half();
  expect_resumes_to_the_same_result({"--device", "cuda"});
}

TEST_F(CudaResume, LeavesARunThatTheCpuGoesOnFrom) {
  run_first_half({"run", "bar.toml", "--output", "broken", "--device", "cuda"});
  expect_resumes_to_the_same_result({"--device", "cpu"});
}

TEST_F(Resume, RefusesAChangedCaseByNameAndChangesNothing) {
  run_first_half();
  const auto before = contents("broken");
  EXPECT_THAT(cleave(run_bar("broken") + Words{"--resume", "--set", "material.0.density=1200"}),
              fails_with(2, "error: ", "material.0.density"));
  EXPECT_TRUE(contents("broken") == before);
}

TEST_F(Resume, DetectsADamagedCheckpointAndChangesNothing) {
  run_first_half();
  const std::string whole = file_text(folder / "broken/checkpoint");
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  for (const std::string& damaged : {flipped, whole.substr(0, whole.size() - 1), whole.substr(0, 10), std::string()}) {
    folder.write("broken/checkpoint", damaged);
    const auto before = contents("broken");
    EXPECT_THAT(cleave(run_bar("broken") + Words{"--resume"}), fails_with(2, "error: ", "checkpoint"));
    EXPECT_TRUE(contents("broken") == before);
  }
}

TEST_F(Resume, WithNoStepsLeftNamesNoSpeed) {
  run_first_half();
  const Exit exit = cleave({"run", "bar.toml", "--output", "broken", "--resume", "--set", "time.end=2.1e-6"});
  ASSERT_THAT(exit, exits_with(0));
  EXPECT_THAT(exit.out, testing::AllOf(testing::HasSubstr("Finished"), testing::Not(testing::HasSubstr("steps/s"))));
}

TEST_F(Resume, NeedsAnEarlierRun) {
  EXPECT_THAT(cleave(run_bar("absent") + Words{"--resume"}), fails_with(2, "absent", "--resume"));
  EXPECT_FALSE(exists(folder / "absent"));
}

[[noreturn]] void interrupt_twice() {
  const std::atomic<bool>& stop = cli::defer_interrupts();
  std::raise(SIGINT);
  if (stop) std::fputs("asked to stop", stderr);
  std::this_thread::sleep_for(std::chrono::milliseconds(250));  // any sooner counts as the same request
  std::raise(SIGINT);
  std::_Exit(0);
}

TEST(SignalsDeathTest, TheFirstAsksToStopAndTheSecondEndsAtOnce) {
  EXPECT_EXIT(interrupt_twice(), ::testing::ExitedWithCode(130), "asked to stop");
}

}  // namespace
}  // namespace cleave
