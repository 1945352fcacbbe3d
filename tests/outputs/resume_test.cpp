#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>

#include "tests/outputs/samples.hpp"

namespace cleave {
namespace {

/// All of a folder but what the clock decides.
std::map<std::string, std::string> untimed_contents(const std::filesystem::path& folder) {
  auto contents = folder_contents(folder);
  contents.erase("summary.json");
  std::string& report = contents.at("report.html");
  const std::size_t timings = report.find("id=\"timings\"");
  report.erase(timings, report.find('\n', timings) - timings);
  return contents;
}

void finish_at(ResultFolder& results, int step) { results.finish({}, sample_frame(step / 3e6, {.size = {40, 1}}), {}); }

/// Until it is destroyed, a write that would take a file past `bytes` stops there and fails, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

/// Runs `work` in a child that gets SIGKILL in the middle of the first write to take a file past `bytes`.
bool is_killed_while_writing(rlim_t bytes, const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    const FileSizeLimit limit(bytes);
    std::signal(SIGXFSZ, [](int) { raise(SIGKILL); });
    try {
      work();
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

TEST(Resume, GivesTheFilesOfAnUnbrokenRun) {
  const ScratchFolder scratch;
  constexpr int kSteps = 70;  // the first attempt gets far enough to thin out the previews, which the rewind undoes
  for (const char* name : {"unbroken", "resumed"}) {
    ResultFolder results(scratch / name, Mode::kNew, {sample_columns()});
    results.write_case("case");
    add_steps(results, 0, 5);
    write_checkpoint(results, std::string("a\0b", 3));
    const int end = name == std::string("unbroken") ? 9 : kSteps;
    add_steps(results, 5, end);
    finish_at(results, end);
  }
  const auto before = folder_contents(scratch / "resumed");
  ResultFolder results(scratch / "resumed", Mode::kResume, {sample_columns()});
  EXPECT_EQ(results.read_checkpoint(), std::string("a\0b", 3));
  EXPECT_TRUE(folder_contents(scratch / "resumed") == before);

  const std::vector<HistoryRow> rows = results.rewind(5, 5);
  ASSERT_EQ(rows.size(), 5);
  EXPECT_EQ(rows[0].cracks.extent, std::nullopt);
  EXPECT_EQ(rows[4].cracks.extent, sample_row(4).cracks.extent);
  EXPECT_EQ(rows[4].named, sample_row(4).named);
  EXPECT_FALSE(std::filesystem::exists(scratch / "resumed/summary.json"));
  results.write_case("case");
  add_steps(results, 5, 9);
  finish_at(results, 9);
  EXPECT_EQ(file_names_in(scratch / "resumed"), file_names_in(scratch / "unbroken"));
  EXPECT_TRUE(untimed_contents(scratch / "resumed") == untimed_contents(scratch / "unbroken"));
}

TEST(Resume, RecoversFromAKillInTheMiddleOfAnyFile) {
  const auto run = [](const std::filesystem::path& folder, bool resume) {
    ResultFolder results(folder, resume ? Mode::kResume : Mode::kNew, {sample_columns()});
    int step = 0;
    if (resume) {
      const std::string checkpoint = results.read_checkpoint();
      step = std::stoi(checkpoint);
      EXPECT_EQ(checkpoint.size(), 1 + 20'000 * step);
      results.rewind(step, step);
    } else {
      write_checkpoint(results, "0");
    }
    while (step < 4) {
      add_steps(results, step, step + 1);
      ++step;
      write_checkpoint(results, std::to_string(step).append(20'000 * step, ' '));
    }
    finish_at(results, step);
  };
  const ScratchFolder scratch;
  run(scratch / "unbroken", false);
  const auto unbroken = untimed_contents(scratch / "unbroken");
  const std::size_t last_checkpoint = unbroken.at("checkpoint").size();
  for (const std::size_t bytes :
       {std::size_t{300}, unbroken.at("frames/bulk_00000.vtu").size() - 1, last_checkpoint / 2 + 900,
        last_checkpoint - 1, unbroken.at("report.html").size() - 1}) {
    SCOPED_TRACE(bytes);
    const std::filesystem::path folder = scratch / std::to_string(bytes);
    ASSERT_TRUE(is_killed_while_writing(bytes, [&] { run(folder, false); }));
    for (const std::string& file : listed_frame_files(folder))
      EXPECT_TRUE(file_text(folder / file) == unbroken.at(file));
    run(folder, true);
    EXPECT_TRUE(untimed_contents(folder) == unbroken);
  }
}

TEST(Resume, AFullDiskIsNamedAndHarmsNothing) {
  const ScratchFolder scratch;
  ResultFolder results(scratch.path(), Mode::kNew, {sample_columns()});
  add_steps(results, 0, 2);
  write_checkpoint(results, "whole");
  const auto before = folder_contents(scratch.path());
  const auto expect_failure = [&](const char* file, const std::function<void()>& write) {
    const auto on_a_full_disk = [&] {
      const FileSizeLimit limit(before.at("history.csv").size() + 10);
      write();
    };
    EXPECT_THAT(
        on_a_full_disk,
        ThrowsMessage<RunError>(StrEq("cannot write " + (scratch / file).string() +
                                      ": File too large. Raise the limit on file size (ulimit -f), or give --output a "
                                      "folder on another disk.")));
    EXPECT_TRUE(folder_contents(scratch.path()) == before) << file;
  };
  expect_failure("frames/bulk_00002.vtu", [&] { results.add_frame(sample_frame(1)); });
  expect_failure("history.csv", [&] { results.add_history(std::vector{sample_row(2)}); });
  expect_failure("checkpoint", [&] { write_checkpoint(results, std::string(9999, 'x')); });
  expect_failure("case.toml", [&] { results.write_case(std::string(9999, 'x')); });
}

TEST(Resume, GoesOnWithoutFramesThatWereDeletedToMakeRoom) {
  const ScratchFolder scratch;
  {
    ResultFolder results(scratch.path(), Mode::kNew, {sample_columns()});
    add_steps(results, 0, 2);
  }
  std::filesystem::remove(scratch / "frames/bulk_00000.vtu");
  ResultFolder results(scratch.path(), Mode::kResume, {sample_columns()});
  results.rewind(2, 2);
  add_steps(results, 2, 3);
  EXPECT_THAT(listed_frame_files(scratch.path()), ElementsAre("frames/bulk_00001.vtu", "frames/cracks_00001.vtu",
                                                              "frames/bulk_00002.vtu", "frames/cracks_00002.vtu"));
}

TEST(Resume, RefusesWhatItCannotContinueAndChangesNothing) {
  ScratchFolder scratch;
  EXPECT_THAT([&] { ResultFolder(scratch / "none", Mode::kResume, {}); },
              ThrowsMessage<InputError>(HasSubstr("none: there is no such folder, so no run to resume.")));
  EXPECT_THAT([&] { return ResultFolder(scratch.path(), Mode::kResume, {}).read_checkpoint(); },
              ThrowsMessage<InputError>(HasSubstr(": holds no checkpoint to resume from.")));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
  {
    ResultFolder results(scratch.path(), Mode::kNew, {sample_columns()});
    add_steps(results, 0, 3);
  }
  const std::string history = file_text(scratch / "history.csv");
  scratch.write("history.csv", history.substr(0, history.size() - 2));  // what is left of the last number still parses
  const auto before = folder_contents(scratch.path());
  EXPECT_THAT([&] { ResultFolder(scratch.path(), Mode::kResume, {sample_columns()}).rewind(1, 3); },
              ThrowsMessage<InputError>(HasSubstr("history.csv: has 2 whole rows where the checkpoint needs 3.")));
  EXPECT_THAT([&] { ResultFolder(scratch.path(), Mode::kResume, {.named = {"top.fy"}}).rewind(1, 1); },
              ThrowsMessage<InputError>(HasSubstr("history.csv:1: has other columns than this case.")));
  EXPECT_TRUE(folder_contents(scratch.path()) == before);
}

}  // namespace
}  // namespace cleave
