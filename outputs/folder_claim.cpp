#include "outputs/folder_claim.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>
#include <vector>

#include "outputs/file_names.hpp"
#include "outputs/frame_series.hpp"
#include "topology/core/errors.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStamp = "# This file marks a folder of cleave's results. Its run's case follows.\n";

[[noreturn]] void refuse_unwritable(const fs::path& folder, int error) {
  throw InputError({folder.string()}, "",
                   fmt::format("cannot write results there: {}", std::generic_category().message(error)),
                   "Give --output a folder that you can write to");
}

/// Each result with a fixed name, there or not, then the frames that are there. The case is not among them.
std::vector<fs::path> result_files(const fs::path& folder) {
  const std::vector<fs::path> frames = frame_files_from(folder, 0);
  std::vector<fs::path> files;
  files.reserve(file_names::kRunning.size() + file_names::kFinal.size() + frames.size());
  for (const char* name : file_names::kRunning) files.push_back(folder / name);
  for (const char* name : file_names::kFinal) files.push_back(folder / name);
  files.insert(files.end(), frames.begin(), frames.end());
  return files;
}

/// A run deleted by hand leaves its hidden marker behind.
bool holds_results(const fs::path& folder) {
  const std::vector<fs::path> files = result_files(folder);
  return std::any_of(files.begin(), files.end(), is_present);
}

void lock_or_refuse(const Descriptor& file, const fs::path& folder) {
  // Any other failure means a file system without locks, which is no reason not to run.
  if (flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError({folder.string()}, "", "another run is writing there",
                     "Wait for it to end, or give --output another folder");
  }
}

}  // namespace

Descriptor lock_folder(const fs::path& folder) {
  std::error_code error;
  if (!is_present(folder)) fs::create_directories(folder, error);
  if (error) refuse_unwritable(folder, error.value());
  const int number = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (number < 0) refuse_unwritable(folder, errno);
  Descriptor locked(number);
  if (access(folder.c_str(), W_OK | X_OK) != 0) refuse_unwritable(folder, errno);
  lock_or_refuse(locked, folder);
  return locked;
}

FolderClaim::FolderClaim(fs::path folder, ResultFolder::Mode mode) : folder_(std::move(folder)) {
  const bool resuming = mode == ResultFolder::Mode::kResume;
  if (resuming && !is_present(folder_)) {
    throw InputError({folder_.string()}, "", "there is no such folder, so no run to resume",
                     "Give --output the folder of the earlier run, or leave out --resume");
  }
  locked_folder_ = lock_folder(folder_);
  if (is_present(folder_ / file_names::kMarker)) lock_marker(0);
  if (resuming) return;

  if (is_marked() && mode == ResultFolder::Mode::kOverwrite) {
    remove_earlier_run();
  } else if (is_marked() && holds_results(folder_)) {
    throw InputError({folder_.string()}, "", "holds an earlier run",
                     "Add --overwrite to replace it or --resume to continue it, or give --output another folder");
  } else {
    refuse_foreign_files();
  }
  mark();
}

void FolderClaim::mark() {
  if (!locked_marker_) lock_marker(O_CREAT);
  if (!is_marked()) rewrite_in_place(locked_marker_, folder_ / file_names::kMarker, kStamp);
}

void FolderClaim::write_case(std::string_view text) {
  if (read_whole_file(folder_ / file_names::kCase) != text) set_edited_case_aside();
  replace_file(folder_ / file_names::kCase, text);
  rewrite_in_place(locked_marker_, folder_ / file_names::kMarker, std::string(kStamp).append(text));
}

void FolderClaim::sync() const { sync_to_disk(locked_marker_, folder_ / file_names::kMarker); }

void FolderClaim::lock_marker(int open_flags) {
  const fs::path marker = folder_ / file_names::kMarker;
  const int number = open(marker.c_str(), O_RDWR | O_CLOEXEC | open_flags, 0666);
  if (number < 0) refuse_unwritable(marker, errno);
  locked_marker_ = Descriptor(number);
  lock_or_refuse(locked_marker_, folder_);
}

std::string FolderClaim::marker_text() const {
  return locked_marker_ ? read_whole_file(locked_marker_, folder_ / file_names::kMarker) : "";
}

bool FolderClaim::is_marked() const { return marker_text().starts_with(kStamp); }

void FolderClaim::refuse_foreign_files() const {
  std::vector<fs::path> files = result_files(folder_);
  files.insert(files.begin(), folder_ / file_names::kCase);
  std::error_code ignored;
  const fs::path frames = folder_ / file_names::kFrameFolder;
  if (!fs::is_directory(frames, ignored)) files.push_back(frames);
  const fs::path marker = folder_ / file_names::kMarker;
  if (!is_marked() && !fs::is_empty(marker, ignored)) files.push_back(marker);
  for (const fs::path& file : files) {
    if (!is_present(file)) continue;
    throw InputError({file.string()}, "", "a result would replace this file, which is not from an earlier run there",
                     "Move or rename it, or give --output another folder");
  }
}

void FolderClaim::set_edited_case_aside() const {
  const std::optional<std::string> text = read_whole_file(folder_ / file_names::kCase);
  if (!text || marker_text() == std::string(kStamp) + *text) return;
  fs::path kept = folder_ / "case.edited.toml";
  for (int copy = 2; is_present(kept); ++copy) kept = folder_ / fmt::format("case.edited.{}.toml", copy);
  move_file(folder_ / file_names::kCase, kept);
}

void FolderClaim::remove_earlier_run() const {
  for (const fs::path& file : result_files(folder_)) remove_file(file);
  set_edited_case_aside();
  remove_file(folder_ / file_names::kCase);
  rmdir((folder_ / file_names::kFrameFolder).c_str());  // fails, as it should, if a user keeps something there
}

}  // namespace cleave
