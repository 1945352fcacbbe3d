#include <fcntl.h>
#include <unistd.h>

#include "src/bench/catalog.hpp"
#include "src/input/text.hpp"
#include "tests/cli/program.hpp"

namespace cleave {
namespace {

using ::testing::HasSubstr;
using Usage = InFolder;

TEST_F(Usage, VersionIsTheProjects) {
  const Exit exit = cleave({"--version"});
  EXPECT_THAT(exit, exits_with(0));
  EXPECT_EQ(exit.out, "cleave " CLEAVE_EXPECTED_VERSION "\n");
}

TEST_F(Usage, EveryCommandHasHelpAndTheManualHasEveryFlagInIt) {
  const std::string overview = cleave({"--help"}).out, manual = file_text(CLEAVE_SOURCE_DIR "/docs/commands.md");
  for (const std::string command : {"run", "check", "mesh", "example", "bench"}) {
    EXPECT_THAT(overview, HasSubstr("cleave " + command));
    const Exit help = cleave({command, "--help"});
    EXPECT_THAT(help, exits_with(0));
    EXPECT_THAT(help.out, ::testing::StartsWith("Usage: cleave " + command));
    std::istringstream words(help.out);
    for (std::string word; words >> word;) {
      if (!word.starts_with("--")) continue;
      EXPECT_THAT(manual, HasSubstr('`' + word));
    }
  }
}

TEST_F(Usage, AMistakeIsNamedWithItsCureAndNothingIsWritten) {
  std::vector<std::string> benchmarks;
  for (const bench::Benchmark& benchmark : bench::kBenchmarks) benchmarks.emplace_back(benchmark.name);
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{}, "the command is missing. Try 'cleave run notched_bar', or 'cleave --help' for the list."},
      {{"rnu", "bar.toml"},
       R"(there is no command "rnu". Did you mean "run"? Use run, sweep, check, mesh, example or bench.)"},
      {{"bar.toml"}, "the command is missing. Did you mean 'cleave run bar.toml'?"},
      {{"--verison"},
       R"("--verison" is unknown before a command. Did you mean "--version"? Put a command's flags after the command.)"},
      {{"run"}, "'cleave run' needs a case. Give a TOML file, or a name that 'cleave example' lists."},
      {{"run", "bar.toml", "--ouptut=a"},
       R"('cleave run' has no flag "--ouptut". Did you mean "--output"? See 'cleave run --help'.)"},
      {{"run", "bar.toml", "--overw"},
       R"('cleave run' has no flag "--overw". Did you mean "--overwrite"? See 'cleave run --help'.)"},
      {{"run", "bar.toml", "--json"}, R"('cleave run' has no flag "--json". See 'cleave run --help'.)"},
      {{"run", "bar.toml", "seed=2"},
       R"("seed=2" is one argument too many after "bar.toml". Put --set before each KEY=VALUE.)"},
      {{"run", "bar.toml", "--output", "--quiet"}, "--output: its value is missing. See 'cleave run --help'."},
      {{"run", "bar.toml", "--output", ""}, "--output: its value is missing. See 'cleave run --help'."},
      {{"run", "bar.toml", "--threads", "1", "--threads", "2"}, "--threads: it is given twice. Give it once."},
      {{"run", "bar.toml", "--threads", "0"}, R"(--threads: "0" is not allowed. Use a whole number from 1 to 4096.)"},
      {{"run", "bar.toml", "--threads", "2.5"},
       R"(--threads: "2.5" is not allowed. Use a whole number from 1 to 4096.)"},
      {{"run", "bar.toml", "--device", "gpu"},
       R"(--device: "gpu" is unknown. Did you mean "cuda"? Use auto, cpu, cuda, or cuda:N with N counted from 0.)"},
      {{"run", "bar.toml", "--schedule", "coloured"},
       R"(--schedule: "coloured" is unknown. Did you mean "colored"? Use tiled or colored.)"},
      {{"run", "bar.toml", "--resume", "--overwrite"},
       "--resume continues the earlier run, and --overwrite discards it. Give only one of them."},
      {{"bench", "insert"},
       R"(there is no benchmark "insert". Did you mean "insertion"? Use )" + listed(benchmarks) + "."},
      {{"bench", "step", "--scale", "83"}, R"(--scale: "83" is not allowed. Use a whole number from 1 to 82.)"},
      {{"bench", "step", "--largest", "9"}, "--largest: the step benchmark has one size. Use --scale to change it."},
      {{"bench", "insertion", "--kinematics", "finite"},
       "--kinematics: the insertion benchmark has no mechanics. Leave the flag out."},
  };
  for (const auto& [words, message] : mistakes) {
    const Exit exit = cleave(words);
    EXPECT_THAT(exit, exits_with(2));
    EXPECT_EQ(exit.err, "error: " + message + '\n');
    EXPECT_EQ(exit.out, "");
  }
  EXPECT_EQ(contents(".").size(), 1);
}

TEST_F(Usage, AnAnswerThatCannotBeWrittenIsAFailure) {
  const auto to_full_disk = [] { dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO); };
  EXPECT_THAT(cleave({"example", "notched_bar"}, to_full_disk), fails_with(3, "cannot write to standard output"));
}

}  // namespace
}  // namespace cleave
