#include <fcntl.h>
#include <fmt/format.h>
#include <omp.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "tests/cli/program.hpp"

namespace cleave {
namespace {

using ::testing::HasSubstr;
using RunCommand = InFolder;

TEST_F(RunCommand, WritesEveryFileAndSaysWhichToOpen) {
  const Exit exit = cleave({"run", "bar.toml"});
  ASSERT_THAT(exit, exits_with(0));
  const auto files = contents("results/bar");
  for (const char* name : {"frames.pvd", "history.csv", "fragments.csv", "report.html", "cracks.png", "deformed.png",
                           "case.toml", "checkpoint", "summary.json"})
    EXPECT_TRUE(files.contains(name) && !files.at(name).empty()) << name;
  const Words frames = listed_frames("results/bar");
  EXPECT_EQ(frames.size(), 2 * 5);  // bulk and cracks, at 0 to 4 microseconds
  for (const std::string& frame : frames) EXPECT_TRUE(files.contains(frame)) << frame;
  EXPECT_THAT(exit.err, HasSubstr(summary("results/bar")["device"].get<std::string>()));
  EXPECT_THAT(exit.out, HasSubstr("results/bar/frames.pvd in ParaView"));
  EXPECT_THAT(exit.err, ::testing::Not(HasSubstr("\r")));  // stderr is no terminal
}

TEST_F(RunCommand, SummaryHasTheKeysThatScriptsRelyOn) {
  ASSERT_THAT(cleave(run_bar("out") + Words{"--schedule", "colored"}), exits_with(0));
  const auto result = summary("out");
  std::istringstream keys(
      "version device schedule threads elements nodes_initial nodes colors steps time time_step iterations "
      "cohesive_inserted cohesive_broken crack_extent fragments state_hash element_steps_per_second "
      "energy/initial energy/external energy/strain energy/kinetic energy/fracture energy/cohesive energy/contact "
      "energy/friction energy/damping energy/thermal energy/numerical energy/error "
      "probes/tip/displacement/1 probes/tip/velocity/1 probes/tip/stress/2 "
      "seconds/setup seconds/stepping seconds/output seconds/total peak_bytes/host peak_bytes/device");
  for (std::string key; keys >> key;) EXPECT_TRUE(result.contains(nlohmann::json::json_pointer('/' + key))) << key;
  EXPECT_EQ(result["version"], CLEAVE_EXPECTED_VERSION);
  EXPECT_EQ(result["device"], "cpu");
  EXPECT_EQ(result["schedule"], "colored");
  EXPECT_EQ(result["threads"], 1);
  EXPECT_EQ(result["elements"], 512);
  EXPECT_EQ(result["steps"], 1000);
  EXPECT_GT(result["cohesive_broken"], 0);
}

TEST_F(RunCommand, SaysHowMuchEnergyItLostAndNamesACureThatWorks) {
  const Exit damped = cleave(run_bar("damped"));
  const auto energy = summary("damped")["energy"];
  const auto percent = [&](const char* term) {
    return 100 * energy[term].get<double>() / energy["initial"].get<double>();
  };
  EXPECT_THAT(damped.out, HasSubstr(fmt::format(
                              R"({:.1f}% as contact and {:.1f}% as numerical; model.cohesive_step = "conserving")",
                              percent("contact"), percent("numerical"))));
  const Exit conserving = cleave(run_bar("conserving") + Words{"--set", "model.cohesive_step=conserving"});
  EXPECT_THAT(conserving.err, HasSubstr("with the conserving cohesive step"));
  EXPECT_THAT(conserving.out, ::testing::AllOf(HasSubstr("put in"), ::testing::Not(HasSubstr("as numerical"))));
}

TEST_F(RunCommand, WarnsWhereGeneralContactUndoesTheConservingStep) {
  const auto messages = [&](const std::string& contact) {
    return cleave({"run", "crushed_block", "--output", contact, "--set", "model.cohesive_step=conserving", "--set",
                   "model.kinematics=finite", "--set", "model.contact=" + contact, "--set", "output.frames=0"})
        .err;
  };
  const char* const warning = "which the conserving step does not save";
  EXPECT_THAT(messages("all"), HasSubstr(warning));
  EXPECT_THAT(messages("crack_faces"), ::testing::AllOf(HasSubstr("100%"), ::testing::Not(HasSubstr(warning))));
}

TEST_F(RunCommand, TheSavedCaseRepeatsTheRunWithItsOverrides) {
  ASSERT_THAT(cleave(run_bar("plain")), exits_with(0));
  ASSERT_THAT(cleave(run_bar("first") + Words{"--set", "seed=7", "--set", "cohesive.0.strength=1.2e8"}), exits_with(0));
  ASSERT_THAT(cleave({"run", "first/case.toml", "--output", "again", "--threads", "2"}), exits_with(0));
  EXPECT_EQ(summary("again")["state_hash"], summary("first")["state_hash"]);
  EXPECT_NE(summary("plain")["state_hash"], summary("first")["state_hash"]);
}

TEST_F(RunCommand, QuietShowsOnlyWarnings) {
  const Exit exit = cleave(run_bar("out") + Words{"--quiet"});
  ASSERT_THAT(exit, exits_with(0));
  EXPECT_EQ(exit.out, "");
  EXPECT_THAT(exit.err, ::testing::MatchesRegex("(warning: [^\n]*\n)+"));
}

TEST_F(RunCommand, ProfileGivesEachKernelsShare) {
  const Exit exit = cleave(run_bar("out") + Words{"--profile", "--quiet"});
  ASSERT_THAT(exit, exits_with(0));
  const auto kernels = summary("out")["seconds"].at("kernels");
  ASSERT_FALSE(kernels.empty());
  for (const auto& kernel : kernels.items()) EXPECT_THAT(exit.out, HasSubstr('\n' + kernel.key() + ' '));
  double shares = 0;
  std::istringstream words(exit.out);
  for (std::string word; words >> word;) shares += word.ends_with('%') ? std::stod(word) : 0;
  EXPECT_NEAR(shares, 100, 0.05 * static_cast<double>(kernels.size()));  // each is rounded to 0.1
}

TEST_F(RunCommand, ReplacesAnEarlierRunOnlyWhenAskedAndOnlyItsOwnFiles) {
  ASSERT_THAT(cleave(run_bar("out")), exits_with(0));
  const std::string last_frame = listed_frames("out").back();
  folder.write("out/notes.txt", "mine");
  folder.write("out/frames/mine.vtu", "mine too");
  const auto before = contents("out");
  const Words shorter = run_bar("out") + Words{"--set", "time.end=1e-6"};

  EXPECT_THAT(cleave(shorter), fails_with(2, "out", "--overwrite"));
  EXPECT_TRUE(contents("out") == before);

  ASSERT_THAT(cleave(shorter + Words{"--overwrite"}), exits_with(0));
  EXPECT_EQ(summary("out")["steps"], 250);
  EXPECT_FALSE(exists(folder / "out" / last_frame));
  EXPECT_EQ(file_text(folder / "out/notes.txt"), "mine");
  EXPECT_EQ(file_text(folder / "out/frames/mine.vtu"), "mine too");
}

TEST_F(RunCommand, OnOneThreadKeepsOnlyItsWriterBesideIt) {
  Program endless(folder.path(), run_bar("out") + Words{"--set", "time.end=1", "--set", "output.frame_interval=0.1",
                                                        "--set", "output.history_interval=0.1"});
  ASSERT_TRUE(endless.run_until([&] { return !listed_frames("out").empty(); })) << endless.wait().err;
  EXPECT_EQ(endless.count_threads(), 2);
}

TEST_F(RunCommand, DoesNotBindItsWriterToTheCoreThatSteps) {
  if (omp_get_num_procs() < 2 || omp_get_num_places() > 0) GTEST_SKIP() << "needs several cores, and no binding";
  Program endless(folder.path(),
                  run_bar("out") + Words{"--set", "time.end=1", "--set", "output.frame_interval=0.1", "--set",
                                         "output.history_interval=0.1"},
                  [] { setenv("OMP_PROC_BIND", "true", 1); });
  ASSERT_TRUE(endless.run_until([&] { return !listed_frames("out").empty(); })) << endless.wait().err;
  EXPECT_THAT(endless.processors_by_thread(), ::testing::Contains(omp_get_num_procs()));
}

TEST_F(RunCommand, CountsWorkThatIsGivenBackApartFromWhatWasPutIn) {
  // Its top is slowly pulled up and let down again, which leaves the bar as it was.
  folder.write("spring.toml", R"toml(
      mesh = { generate = "rectangle", size = [1, 1], cells = [1, 1] }
      model = { kinematics = "small" }
      material = [{ young = 2, poisson = 0, density = 1e-3 }]
      boundary = [{ on = "bottom", fixed = true }, { on = "top", displacement_y = 0.01, amplitude = "sin(pi * t / 20)^2" }]
      time = { end = 20 }
      output = { frames = 0 })toml");
  EXPECT_THAT(cleave({"run", "spring.toml", "--device", "cpu"}).out, HasSubstr("0.0001 put in, 0.0001 given back"));
}

TEST_F(RunCommand, ThreadsNeedLittleStack) {
  ASSERT_THAT(cleave(run_bar("plain")), exits_with(0));
  const auto shrink_stacks = [] { setenv("OMP_STACKSIZE", "128K", 1); };
  // With a single worker, an overflow can jump the guard page into harmless memory.
  ASSERT_THAT(cleave({"run", "bar.toml", "--output", "out", "--device", "cpu", "--threads", "4"}, shrink_stacks),
              exits_with(0));
  EXPECT_EQ(summary("out")["state_hash"], summary("plain")["state_hash"]);
}

TEST_F(RunCommand, TwoRunsCannotShareAFolder) {
  Program endless(folder.path(), run_bar("out") + Words{"--set", "time.end=1", "--set", "output.frame_interval=0.1",
                                                        "--set", "output.history_interval=0.1"});
  ASSERT_TRUE(endless.run_until([&] { return !listed_frames("out").empty(); })) << endless.wait().err;
  for (const char* flag : {"--overwrite", "--resume"})
    EXPECT_THAT(cleave(run_bar("out") + Words{flag}), fails_with(2, "another run"));
  endless.send(SIGTERM);
  EXPECT_THAT(endless.wait(), exits_with(130));
}

TEST_F(RunCommand, AnUnstableRunStopsAndKeepsItsFrames) {
  folder.write("stretch.toml", kUnstableCase);
  EXPECT_THAT(cleave({"run", "stretch.toml", "--output", "out", "--quiet"}),
              fails_with(3, "error: ", "unstable", "step"));
  const Words frames = listed_frames("out");
  EXPECT_GE(frames.size(), 2 * 2);
  for (const std::string& frame : frames) EXPECT_TRUE(exists(folder / "out" / frame)) << frame;
  EXPECT_EQ(summary("out")["status"], "unstable");
}

TEST_F(RunCommand, ACaseTooLargeForMemoryIsRefusedBeforeItStarts) {
  const Words large = run_bar("out") + Words{"--set", "mesh.cells=[800,400]", "--set", "time.step=\"auto\""};
  EXPECT_THAT(cleave(large, limit(RLIMIT_DATA, 600'000'000)), fails_with(3, "error: ", "memory", "needs"));
  EXPECT_FALSE(exists(folder / "out"));
}

TEST_F(RunCommand, AFileSizeLimitIsReported) {
  EXPECT_THAT(cleave(run_bar("out"), limit(RLIMIT_FSIZE, 8192)), fails_with(3, "error: ", "out/", "too large"));
}

TEST_F(RunCommand, OutlivesThePipeThatWatchedIt) {
  const auto to_closed_pipe = [] {
    int ends[2];
    if (pipe(ends) != 0) _exit(126);
    close(ends[0]);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(ends[1], stream);
  };
  EXPECT_THAT(cleave(run_bar("out"), to_closed_pipe), exits_with(0));
  EXPECT_EQ(summary("out")["status"], "finished");
}

}  // namespace
}  // namespace cleave
