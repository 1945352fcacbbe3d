#include <csignal>

#include "tests/cli/program.hpp"

namespace cleave {
namespace {

std::size_t count_in(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t place = text.find(part); place != std::string::npos; place = text.find(part, place + 1)) ++count;
  return count;
}

class UnderMpirun : public InFolder {
 protected:
  /// Each rank first runs `prelude` in a shell, and leaves its process id in pid.RANK.
  static Words mpirun(int ranks, const std::string& prelude = "") {
    return {CLEAVE_MPIRUN,
            "-n",
            std::to_string(ranks),
            "sh",
            "-c",
            "rank=${OMPI_COMM_WORLD_RANK:-$PMI_RANK}; echo $$ >pid.$rank; " + prelude + "\nexec \"$@\"",
            "sh"};
  }

  Exit on_ranks(int ranks, const Words& words, const std::string& prelude = "") {
    return Program(folder.path(), words, {}, mpirun(ranks, prelude)).wait();
  }

  /// All but the files that tell of times and machines, and the case, whose keys a resumed run writes in another order.
  [[nodiscard]] std::map<std::string, std::string> results(const std::string& output) const {
    auto files = contents(output);
    for (const char* name : {"summary.json", "report.html", "case.toml", ".cleave"})
      EXPECT_EQ(files.erase(name), 1) << name;
    return files;
  }

  void expect_same_results(const std::string& output, const std::string& reference) const {
    const auto own = results(output), expected = results(reference);
    EXPECT_EQ(own.size(), expected.size());
    for (const auto& [name, text] : expected)
      EXPECT_TRUE(own.contains(name) && own.at(name) == text) << output << '/' << name;
    EXPECT_EQ(summary(output)["state_hash"], summary(reference)["state_hash"]);
  }

  static Words long_bar(const std::string& output) {
    return run_bar(output) + Words{"--set", "time.end=4e-5",
                                   "--set", "output.frame_interval=1e-5",
                                   "--set", "output.checkpoint_every=500"};
  }

  /// Starts the long bar on some ranks, and sends a signal to one of them, or with none to mpirun.
  Exit signal_midway(const std::string& output, std::optional<int> rank, int signal, int ranks = 3) {
    Program program(folder.path(), long_bar(output), {}, mpirun(ranks));
    EXPECT_TRUE(program.run_until([&] { return std::filesystem::exists(folder / output / "checkpoint"); }));
    if (rank) {
      kill(std::stoi(file_text(folder / ("pid." + std::to_string(*rank)))), signal);
    } else {
      program.send(signal);
    }
    return program.wait();
  }
};

TEST_F(UnderMpirun, EveryFileOfResultsIsThatOfOneProcess) {
  // Fragments cross the borders, and touch.
  const Words burst{"--set", "model.kinematics=finite", "--set", "initial.velocity=['4e5 * x', '3e5 * y']",
                    "--set", "time.end=1e-6",           "--set", "output.frame_interval=5e-7"};
  ASSERT_THAT(cleave(run_bar("alone") + burst), exits_with(0));
  EXPECT_EQ(summary("alone")["ranks"], 1);
  EXPECT_GT(summary("alone")["fragments"], 7);
  for (const int ranks : {1, 2, 3, 7}) {
    const std::string output = "on" + std::to_string(ranks);
    const Exit exit = on_ranks(ranks, run_bar(output) + burst);
    ASSERT_THAT(exit, exits_with(0));
    EXPECT_EQ(count_in(exit.out, "state hash"), 1);
    EXPECT_EQ(summary(output)["ranks"], ranks);
    expect_same_results(output, "alone");
  }
  EXPECT_GT(summary("on3")["sharing"]["halo_bytes"], 0);
}

TEST_F(UnderMpirun, ASolidsFramesAndPicturesAreThoseOfOneProcess) {
  const Words cube{"run",   "expanding_cube",     "--device", "cpu",           "--threads", "1",
                   "--set", "mesh.cells=[5,5,5]", "--set",    "time.end=3e-7", "--set",     "output.frames=3"};
  ASSERT_THAT(cleave(cube + Words{"--output", "alone"}), exits_with(0));
  EXPECT_GT(summary("alone")["fragments"], 3);
  ASSERT_THAT(on_ranks(3, cube + Words{"--output", "shared"}), exits_with(0));
  expect_same_results("shared", "alone");
}

TEST_F(UnderMpirun, AnUnstableRunIsToldOnceAndKeepsItsFrames) {
  folder.write("stretch.toml", kUnstableCase);
  const Words stretch{"run", "stretch.toml", "--device", "cpu", "--threads", "1", "--output"};
  ASSERT_THAT(cleave(stretch + Words{"alone"}), exits_with(3));
  const Exit exit = on_ranks(3, stretch + Words{"shared"});
  EXPECT_THAT(exit, fails_with(3, "unstable"));
  EXPECT_EQ(count_in(exit.err, "error: "), 1) << exit.err;
  EXPECT_EQ(summary("shared")["ranks"], 3);
  expect_same_results("shared", "alone");
}

TEST_F(UnderMpirun, ARunThatIsSignalledOrLosesARankGoesOnWithAnyNumberOfThem) {
  ASSERT_THAT(cleave(long_bar("whole")), exits_with(0));

  EXPECT_THAT(signal_midway("all", std::nullopt, SIGUSR1), fails_with(130, "with a checkpoint"));
  ASSERT_THAT(cleave(long_bar("all") + Words{"--resume"}), exits_with(0));
  expect_same_results("all", "whole");

  EXPECT_THAT(signal_midway("lone", std::nullopt, SIGUSR1, 1), fails_with(130, "with a checkpoint"));

  EXPECT_THAT(signal_midway("one", 2, SIGTERM), fails_with(130, "with a checkpoint"));
  ASSERT_THAT(on_ranks(2, long_bar("one") + Words{"--resume"}), exits_with(0));
  expect_same_results("one", "whole");

  for (const int rank : {0, 1}) {
    const std::string output = "killed" + std::to_string(rank);
    EXPECT_NE(signal_midway(output, rank, SIGKILL).status, 0);
    ASSERT_THAT(on_ranks(2, long_bar(output) + Words{"--resume"}), exits_with(0));
    expect_same_results(output, "whole");
  }
}

TEST_F(UnderMpirun, BadInputIsToldOnce) {
  const std::vector<Words> faults{
      {"--no-such-flag"}, {"--set", "material.yung=1"}, {"--resume"}, {"--set", "boundary.amplitude=sqrt(2e-6 - t)"}};
  for (const Words& fault : faults) {
    const Exit exit = on_ranks(3, run_bar("out") + fault);
    EXPECT_THAT(exit, exits_with(2));
    EXPECT_EQ(count_in(exit.err, "error: "), 1) << exit.err;
  }
  EXPECT_THAT(on_ranks(2, run_bar("out"), "export CLEAVE_MPI=of"), fails_with(2, "Use on or off"));
}

TEST_F(UnderMpirun, ARankThatRunsOutOfMemoryEndsTheOthers) {
  const Exit exit = on_ranks(
      2, run_bar("out") + Words{"--set", "mesh.cells=[1000, 500]", "--set", "time.step=", "--set", "time.end=1e-9"},
      "[ $rank = 0 ] || ulimit -d 300000");
  EXPECT_THAT(exit, fails_with(3, "on rank 1: ", "memory"));
}

TEST_F(UnderMpirun, TheMemoryThatARunNeedsIsThatOfAllTheRanksOnTheMachine) {
  const Words cube{"run",           "expanding_cube", "--device",        "cpu",     "--threads", "1", "--set",
                   "time.end=2e-9", "--set",          "output.frames=0", "--output"};
  const auto need_in = [](const Exit& exit) { return exit.err.substr(exit.err.find("up to "), 12); };
  EXPECT_EQ(need_in(on_ranks(3, cube + Words{"shared"})), need_in(cleave(cube + Words{"alone"})));
  EXPECT_GT(summary("shared")["peak_bytes"]["other_ranks"], 0);
}

TEST_F(UnderMpirun, WhatCannotBeSharedRunsOnTheFirstRank) {
  for (const char* name : {"plane_frame", "single_facet"}) {
    const Exit exit = on_ranks(2, {"run", name, "--output", name, "--device", "cpu"});
    EXPECT_THAT(exit, fails_with(0, "on the first of the 2 ranks alone"));
    EXPECT_EQ(summary(name)["ranks"], 1);
  }
}

TEST_F(UnderMpirun, ProcessesWithDifferentCommandsRunOnTheirOwn) {
  const Words farm{"run", "bar.toml", "--device", "cpu", "--threads", "1"};
  ASSERT_THAT(on_ranks(2, farm, "set -- \"$@\" --output farm$rank --set seed=$rank"), exits_with(0));
  EXPECT_EQ(summary("farm1")["ranks"], 1);
  EXPECT_NE(summary("farm0")["state_hash"], summary("farm1")["state_hash"]);

  ASSERT_THAT(on_ranks(2, farm, "mkdir at$rank; cp bar.toml at$rank; cd at$rank"),
              fails_with(0, "each runs on its own"));
  EXPECT_EQ(summary("at1/results/bar")["ranks"], 1);

  // A process can join the others only once, so those of a script do not unless they are told to.
  ASSERT_THAT(on_ranks(2, farm, R"("$@" --output first$rank && "$@" --output second$rank; exit)"),
              fails_with(0, "CLEAVE_MPI=on"));
  ASSERT_THAT(on_ranks(2, farm, R"(CLEAVE_MPI=on "$@" --output joined; exit)"), exits_with(0));
  EXPECT_EQ(summary("joined")["ranks"], 2);
  ASSERT_THAT(on_ranks(2, farm + Words{"--output", "lone"}, "[ $rank = 0 ] || exit 0; export CLEAVE_MPI=off"),
              exits_with(0));
  EXPECT_EQ(summary("first1")["state_hash"], summary("second0")["state_hash"]);
}

}  // namespace
}  // namespace cleave
