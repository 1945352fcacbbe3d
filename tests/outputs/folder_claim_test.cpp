#include <sys/inotify.h>
#include <unistd.h>

#include "outputs/disk.hpp"
#include "outputs/file_names.hpp"
#include "tests/outputs/samples.hpp"

namespace cleave {
namespace {

void leave_earlier_run(const std::filesystem::path& folder) {
  ResultFolder results(folder, Mode::kNew, {sample_columns()});
  results.write_case("title = 'first'\n");
  add_steps(results, 0, 2);
  write_checkpoint(results, "state");
  results.finish({}, {}, {});
}

auto opening(const std::filesystem::path& folder, Mode mode) {
  return [=] { const ResultFolder results(folder, mode, {sample_columns()}); };
}

TEST(FolderClaim, ARunLeavesTheDocumentedFilesAndNoDrafts) {
  const ScratchFolder scratch;
  leave_earlier_run(scratch / "new/é b");
  EXPECT_THAT(file_names_in(scratch / "new/é b"),
              ElementsAre(".cleave", "case.toml", "checkpoint", "cracks.csv", "cracks.png", "deformed.png",
                          "fragment_sizes.csv", "fragments.csv", "frames.pvd", "frames/bulk_00000.vtu",
                          "frames/bulk_00001.vtu", "frames/cracks_00000.vtu", "frames/cracks_00001.vtu",
                          "frames/frames.log", "history.csv", "report.html", "summary.json"));
  EXPECT_EQ(file_text(scratch / "new/é b/case.toml"), "title = 'first'\n");
}

TEST(FolderClaim, RefusesAnEarlierRunAndLeavesItAlone) {
  const ScratchFolder scratch;
  leave_earlier_run(scratch.path());
  const auto before = folder_contents(scratch.path());
  EXPECT_THAT(opening(scratch.path(), Mode::kNew),
              ThrowsMessage<InputError>(StrEq(scratch.path().string() +
                                              ": holds an earlier run. Add --overwrite to replace it or --resume to "
                                              "continue it, or give --output another folder.")));
  EXPECT_TRUE(folder_contents(scratch.path()) == before);
}

TEST(FolderClaim, OverwritingRemovesOnlyTheRunsOwnFiles) {
  ScratchFolder scratch;
  leave_earlier_run(scratch.path());
  for (const char* name : {"notes.txt", "frames/bulk_00001.vtu.bak", "frames/bulk_1.vtu", "frames/mine_00001.vtu",
                           "frames/.bulk_00002.vtu.draft", ".checkpoint.draft"}) {
    scratch.write(name, "text");
  }
  opening(scratch.path(), Mode::kOverwrite)();
  EXPECT_THAT(file_names_in(scratch.path()), ElementsAre(".cleave", "frames/bulk_00001.vtu.bak", "frames/bulk_1.vtu",
                                                         "frames/mine_00001.vtu", "history.csv", "notes.txt"));
  EXPECT_EQ(text_lines(file_text(scratch / "history.csv")).size(), 1);
}

TEST(FolderClaim, NeverReplacesAUsersFileOfTheSameName) {
  for (const char* name : {"case.toml", "summary.json", "history.csv", "frames", "frames/bulk_00007.vtu", ".cleave"}) {
    for (const Mode mode : {Mode::kNew, Mode::kOverwrite}) {
      ScratchFolder scratch;
      const std::filesystem::path file = scratch.write(name, "mine");
      EXPECT_THAT(opening(scratch.path(), mode),
                  ThrowsMessage<InputError>(StrEq(file.string() +
                                                  ": a result would replace this file, which is not from an earlier "
                                                  "run there. Move or rename it, or give --output another folder.")));
      EXPECT_THAT(folder_contents(scratch.path()), ElementsAre(testing::Pair(name, "mine")));
    }
  }
}

TEST(FolderClaim, KeepsEveryCaseThatWasEdited) {
  ScratchFolder scratch;
  leave_earlier_run(scratch.path());
  for (const char* edit : {"# one\n", "# two\n"}) {
    scratch.write("case.toml", edit);
    ResultFolder(scratch.path(), Mode::kOverwrite, {}).write_case("resolved\n");
  }
  EXPECT_EQ(file_text(scratch / "case.toml"), "resolved\n");
  EXPECT_EQ(file_text(scratch / "case.edited.toml"), "# one\n");
  EXPECT_EQ(file_text(scratch / "case.edited.2.toml"), "# two\n");
}

TEST(FolderClaim, AFolderEmptiedByHandIsFree) {
  const ScratchFolder scratch;
  leave_earlier_run(scratch.path());
  for (const std::string& name : file_names_in(scratch.path())) {
    if (name != file_names::kMarker) std::filesystem::remove(scratch / name);
  }
  EXPECT_NO_THROW(leave_earlier_run(scratch.path()));
}

TEST(FolderClaim, TwoRunsCannotShareAFolder) {
  const ScratchFolder scratch;
  {
    const ResultFolder first(scratch.path(), Mode::kNew, {});
    for (const Mode mode : {Mode::kNew, Mode::kOverwrite, Mode::kResume}) {
      EXPECT_THAT(opening(scratch.path(), mode),
                  ThrowsMessage<InputError>(StrEq(scratch.path().string() +
                                                  ": another run is writing there. Wait for it to end, or give "
                                                  "--output another folder.")));
    }
  }
  EXPECT_NO_THROW(opening(scratch.path(), Mode::kOverwrite)());
}

TEST(FolderClaim, SaysWhyAPathCannotBeWritten) {
  ScratchFolder scratch;
  const std::filesystem::path file = scratch.write("file", "");
  for (const std::filesystem::path& path : {file, file / "below"}) {
    EXPECT_THAT(opening(path, Mode::kNew),
                ThrowsMessage<InputError>(StrEq(path.string() +
                                                ": cannot write results there: Not a directory. Give --output a "
                                                "folder that you can write to.")));
  }
}

// On an SMB share a lock makes every other descriptor of the file fail.
TEST(LockedMarker, IsOpenedOnlyOnce) {
  const ScratchFolder scratch;
  leave_earlier_run(scratch.path());
  const Descriptor watch(inotify_init1(IN_NONBLOCK));
  // Like events in a row are merged, so closings are watched too.
  if (inotify_add_watch(watch.number(), (scratch / file_names::kMarker).c_str(), IN_OPEN | IN_CLOSE) < 0)
    GTEST_SKIP() << "no inotify";
  ResultFolder results(scratch.path(), Mode::kOverwrite, {sample_columns()});
  results.write_case("title = 'second'\n");
  write_checkpoint(results, "state");
  std::array<char, 4096> events{};
  EXPECT_EQ(read(watch.number(), events.data(), events.size()), sizeof(inotify_event));
}

}  // namespace
}  // namespace cleave
