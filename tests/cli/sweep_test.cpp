#include <csignal>

#include "src/input/spreadsheet.hpp"
#include "src/input/text.hpp"
#include "tests/cli/program.hpp"

namespace cleave {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class SweepCommand : public InFolder {
 protected:
  static Words sweep_bar(const std::string& output, const Words& variations, const std::string& threads = "2") {
    Words words{"sweep", "bar.toml", "--output", output, "--device", "cpu", "--threads", threads};
    for (const std::string& variation : variations) words = words + Words{"--vary", variation};
    return words;
  }

  Words column(const std::string& output, const std::string& name) const {
    const Spreadsheet table(file_text(folder / output / "sweep.csv"), "sweep.csv", "status");
    const auto place = std::ranges::find(table.header().cells, name) - table.header().cells.begin();
    Words cells;
    for (const Spreadsheet::Row& row : table.rows()) cells.emplace_back(row.cell(place));
    return cells;
  }

  bool has(const std::string& path) const { return std::filesystem::exists(folder / path); }
};

TEST_F(SweepCommand, RunsEveryCombinationInOrderWithTheBitsThatEachHasAlone) {
  const Exit exit = cleave(sweep_bar("all", {"seed=4..5", "cohesive.strength=[1.2e8, 1.3e8]"}));
  ASSERT_THAT(exit, exits_with(0));
  EXPECT_THAT(exit.out, HasSubstr("Finished 4 of 4 runs"));
  ASSERT_THAT(column("all", "seed"), ElementsAre("4", "4", "5", "5"));
  EXPECT_THAT(column("all", "cohesive.strength"), ElementsAre("1.2e+08", "1.3e+08", "1.2e+08", "1.3e+08"));
  EXPECT_THAT(column("all", "status"), Each("finished"));
  EXPECT_THAT(column("all", "folder"), ElementsAre("runs/0000", "runs/0001", "runs/0002", "runs/0003"));

  ASSERT_THAT(cleave(run_bar("alone") + Words{"--set", "seed=5", "--set", "cohesive.strength=1.2e8"}), exits_with(0));
  const nlohmann::json alone = summary("alone");
  EXPECT_EQ(column("all", "state_hash")[2], alone["state_hash"].get<std::string>());
  EXPECT_NE(column("all", "state_hash")[0], alone["state_hash"].get<std::string>());
  for (const char* name : {"cohesive_inserted", "cohesive_broken", "fragments"})
    EXPECT_EQ(column("all", name)[2], alone[name].dump()) << name;
  EXPECT_EQ(real_number_in(column("all", "fracture")[2]), alone["energy"]["fracture"].get<double>());
  EXPECT_EQ(real_number_in(column("all", "tip.uy")[2]), alone["probes"]["tip"]["displacement"][1].get<double>());
  for (const std::string kind : {"sites", "contact"})
    EXPECT_EQ(real_number_in(column("all", "unconverged." + kind)[2]), alone["unconverged"][kind].get<double>());
  EXPECT_THAT(file_text(folder / "all/sweep.csv"),
              HasSubstr(",folder,message,unconverged.sites,unconverged.contact\n"));
  EXPECT_TRUE(file_text(folder / "all/runs/0002/history.csv") == file_text(folder / "alone/history.csv"));
  EXPECT_FALSE(has("all/runs/0002/frames.pvd"));
  EXPECT_THAT(file_text(folder / "all/report.html"), HasSubstr(R"({"name":"seed","values":[4,5],"isSeed":true})"));

  const std::size_t lattice = exit.err.find("the mesh is a lattice");
  EXPECT_NE(lattice, std::string::npos);
  EXPECT_EQ(exit.err.rfind("the mesh is a lattice"), lattice);
}

TEST_F(SweepCommand, WritesFramesIfAskedAndGivesSpareThreadsToTheRuns) {
  ASSERT_THAT(
      cleave(sweep_bar("all", {"seed=[1,2]"}, "3") + Words{"--set", "output.frames=1", "--set", "time.end=4e-8"}),
      exits_with(0));
  EXPECT_EQ(listed_frames("all/runs/0001").size(), 4);
  EXPECT_EQ(summary("all/runs/0000")["threads"].get<int>() + summary("all/runs/0001")["threads"].get<int>(), 3);
}

TEST_F(SweepCommand, RefusesWhatNoRunCouldTakeBeforeItWritesAnything) {
  const std::vector<std::pair<Words, std::string>> refusals{
      {{}, "a sweep needs a key to vary"},
      {{"sed=1..99"}, R"(--vary: sed: unknown key. Did you mean "seed"?)"},
      {{"seed=1..3", "cohesive.strenght=[1,2]"}, R"(Did you mean "strength"?)"},
      {{"seed=[]"}, "--vary: seed: the list is empty. Give at least one value."},
      {{"seed=3..1"}, "the range 3..1 is empty. Put the lower end first: 1..3."},
      {{"seed=1,2"}, "is neither a list nor a range"},
      {{"seed=[1,2"}, "is not a valid list"},
      {{"seed"}, "has no ="},
      {{"time.end=1e-6..2e-6"}, "is not a range of whole numbers"},
      {{"seed=1..2", "seed=[3]"}, "--vary: seed: it is varied twice"},
      {{"cohesive.0.strength=[1]", "cohesive.strength=[2]"}, "it is varied twice, also as cohesive.0.strength"},
      {{"seed=1..1000", "mesh.seed=1..1000"}, "that makes 1e+06 runs, over the limit of 100000"},
      {{"seed=-9000000000000000000..9000000000000000000"}, "has over 100000 values"}};
  for (const auto& [variations, message] : refusals)
    EXPECT_THAT(cleave(sweep_bar("all", variations)), fails_with(2, message));
  EXPECT_THAT(cleave(sweep_bar("all", {"seed=1..2"}) + Words{"--set", "time.ned=1"}), fails_with(2, "--set: time.ned"));
  EXPECT_THAT(cleave(sweep_bar("all", {"seed=1..2"}) + Words{"--resume"}), fails_with(2, "no sweep to resume"));
  EXPECT_FALSE(has("all"));
}

TEST_F(SweepCommand, GoesOnPastRunsThatFailAndNamesThem) {
  // The first is refused as it is read, and the second once it has begun to step.
  const Words sweep = sweep_bar("all", {R"v(boundary.amplitude=["1 +", "sqrt(abs(t - 2e-9) - 1e-9)", 1])v"});
  EXPECT_THAT(cleave(sweep + Words{"--set", "time.end=4e-8"}),
              fails_with(3, R"(run 0000 (boundary.amplitude="1 +") failed: --vary: boundary)", "run 0001 (",
                         "2 of 3 runs failed"));
  EXPECT_THAT(column("all", "status"), ElementsAre("failed", "failed", "finished"));
  EXPECT_THAT(column("all", "fracture"), ElementsAre("", "", Not("")));
  EXPECT_THAT(column("all", "message"), ElementsAre(HasSubstr("amplitude"), HasSubstr("amplitude"), ""));
  EXPECT_THAT(file_text(folder / "all/report.html"), HasSubstr("run 0001 ("));
}

TEST_F(SweepCommand, GoesOnPastARunThatFindsNoMemory) {
  const Words sweep = sweep_bar("all", {"mesh.cells=[[16,8],[4000,2000],[8,4]]"}) + Words{"--set", "time.end=4e-8"};
  EXPECT_THAT(cleave(sweep, limit(RLIMIT_DATA, rlim_t{1} << 30)),
              fails_with(3, "run 0001 (mesh.cells=[4000, 2000])", "memory"));
  EXPECT_THAT(column("all", "status"), ElementsAre("finished", "failed", "finished"));
}

TEST_F(SweepCommand, KeepsUsersTextAsTextAndWarnsOfAKeyThatChangesNothing) {
  EXPECT_THAT(cleave(sweep_bar("all", {R"(title=["=1+1", "a, </script>"])"}) + Words{"--set", "time.end=4e-8", "-q"}),
              fails_with(0, "--vary: title: all its values give the same final state"));
  EXPECT_THAT(column("all", "title"), ElementsAre("'=1+1", "a, </script>"));
  EXPECT_THAT(file_text(folder / "all/report.html"), Not(HasSubstr("a, </script>")));
}

TEST_F(SweepCommand, ReplacesAnEarlierSweepOnlyIfToldAndNeverAUsersFiles) {
  const Words brief{"--set", "time.end=4e-8"};
  folder.write("mine/sweep.csv", "mine");
  EXPECT_THAT(cleave(sweep_bar("mine", {"seed=[1]"}) + Words{"--overwrite"}), fails_with(2, "not from an earlier one"));

  ASSERT_THAT(cleave(sweep_bar("all", {"seed=1..3"}) + brief), exits_with(0));
  folder.write("all/runs/0001/notes.txt", "mine");
  const auto before = contents("all");
  EXPECT_THAT(cleave(sweep_bar("all", {"seed=1..3"}) + brief), fails_with(2, "holds an earlier sweep"));
  EXPECT_THAT(cleave(sweep_bar("all", {"sed=1..3"}) + Words{"--overwrite"}), exits_with(2));
  EXPECT_THAT(cleave(sweep_bar("all", {"seed=1..3"}) + Words{"--resume"}), fails_with(2, "time.end: it was 4e-08"));
  EXPECT_THAT(cleave(sweep_bar("all", {"seed=1..4"}) + brief + Words{"--resume"}),
              fails_with(2, "began by varying seed over 1, 2 and 3"));
  ASSERT_THAT(cleave(sweep_bar("all", {"seed=1..3"}) + brief + Words{"--resume"}), fails_with(0, "3 had finished"));
  auto after = contents("all");
  after[".cleave-sweep"] = before.at(".cleave-sweep");  // the journal is made compact
  EXPECT_TRUE(after == before);

  ASSERT_THAT(cleave(sweep_bar("all", {"seed=[9]"}) + brief + Words{"--overwrite"}), exits_with(0));
  EXPECT_FALSE(has("all/runs/0002"));
  EXPECT_EQ(contents("all/runs/0001").size(), 1);
  EXPECT_TRUE(has("all/runs/0001/notes.txt"));
}

TEST_F(SweepCommand, RefusesToResumeOnceAFileThatItReadHasChanged) {
  folder.write("a.csv", "0,0\n1,1\n");
  folder.write("b.csv", "0,0\n1,2\n");
  const Words sweep = sweep_bar("all", {"boundary.amplitude.file=[a.csv,b.csv]"}) + Words{"--set", "time.end=4e-8"};
  ASSERT_THAT(cleave(sweep), exits_with(0));
  folder.write("b.csv", "0,0\n1,3\n");
  EXPECT_THAT(cleave(sweep + Words{"--resume"}), fails_with(2, "has changed since run 0001"));
}

TEST_F(SweepCommand, DoesNotTakeARunThatWasExtendedByHandForItsOwn) {
  const Words sweep = sweep_bar("all", {"seed=[1]"}) + Words{"--set", "time.end=4e-8"};
  ASSERT_THAT(cleave(sweep), exits_with(0));
  const std::string table = file_text(folder / "all/sweep.csv");
  ASSERT_THAT(cleave(run_bar("all/runs/0000") +
                     Words{"--set", "seed=1", "--set", "output.frames=0", "--set", "time.end=8e-8", "--resume"}),
              exits_with(0));
  EXPECT_THAT(cleave(sweep + Words{"--resume"}), fails_with(3, "time.end", "delete its folder"));
  std::filesystem::remove_all(folder / "all/runs/0000");
  ASSERT_THAT(cleave(sweep + Words{"--resume"}), exits_with(0));
  EXPECT_EQ(file_text(folder / "all/sweep.csv"), table);
}

TEST_F(SweepCommand, TakesAStructure) {
  const Words sweep{"sweep", "plane_frame", "--device", "cpu", "--vary", "member.0.young=[1e11,2e11]"};
  ASSERT_THAT(cleave(sweep), exits_with(0));
  const Words moves = column("results/plane_frame_sweep", "largest_displacement");
  EXPECT_GT(real_number_in(moves.at(0)), real_number_in(moves.at(1)));
  EXPECT_EQ(column("results/plane_frame_sweep", "strain"), (Words{"", ""}));
  EXPECT_THAT(cleave(sweep + Words{"--resume"}), fails_with(0, "2 had finished"));
}

class BrokenSweep : public SweepCommand, public ::testing::WithParamInterface<int> {};

TEST_P(BrokenSweep, ResumesToTheTableOfAnUnbrokenOne) {
  // A sweep that ends before the signal arrives is tried again at twice the length.
  Words settings;
  Exit exit;
  for (int microseconds = 4; exit.status == 0 && microseconds < 1000; microseconds *= 2) {
    settings = {"--vary", "seed=1..3", "--set", "time.end=" + std::to_string(microseconds) + "e-6"};
    std::filesystem::remove_all(folder / "broken");
    Program program(folder.path(), sweep_bar("broken", {}, "1") + settings);
    program.run_until([&] { return has("broken/runs/0001/checkpoint"); });
    program.send(GetParam());
    exit = program.wait();
  }
  ASSERT_THAT(exit, exits_with(GetParam() == SIGINT ? 130 : -SIGKILL));
  const auto finished = contents("broken/runs/0000");

  ASSERT_THAT(cleave(sweep_bar("broken", {}) + settings + Words{"--resume"}), exits_with(0));
  ASSERT_THAT(cleave(sweep_bar("whole", {}) + settings), exits_with(0));
  EXPECT_EQ(file_text(folder / "broken/sweep.csv"), file_text(folder / "whole/sweep.csv"));
  EXPECT_TRUE(contents("broken/runs/0000") == finished);
}
INSTANTIATE_TEST_SUITE_P(Signals, BrokenSweep, ::testing::Values(SIGINT, SIGKILL));

}  // namespace
}  // namespace cleave
