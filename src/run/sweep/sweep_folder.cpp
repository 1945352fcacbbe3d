#include "src/run/sweep/sweep_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "outputs/file_names.hpp"
#include "outputs/folder_claim.hpp"
#include "src/input/text.hpp"

namespace cleave::sweeps {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJournal = ".cleave-sweep";
constexpr const char* kStartAgain = "Undo the change, or start again with --overwrite, or give --output another folder";

/// The case as typed, and the variations in their order.
nlohmann::json identity_of(const Study& study) {
  nlohmann::json varied = nlohmann::json::array();
  for (const Variation& one : study.variations()) varied.push_back({{"key", one.key}, {"values", one.values}});
  return {{"case", flatten(study.base().root)}, {"vary", varied}, {"frames", study.base_asks_for_frames()}};
}

std::string identity_line(const Study& study) {
  return identity_of(study).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::string entry_line(std::size_t run, const SweepFolder::Entry& entry) {
  return fmt::format("{} {} {}\n", run, entry.fingerprint, entry.state_hash);
}

void require_same_sweep(const nlohmann::json& then, const nlohmann::json& now, const Location& where) {
  nlohmann::json settings = then.at("case");
  settings.update(now.at("case"));
  for (const auto& setting : settings.items()) {
    const std::string was = then.at("case").value(setting.key(), "absent");
    const std::string is = now.at("case").value(setting.key(), "absent");
    if (was != is) {
      throw InputError(where, setting.key(), fmt::format("it was {} when the sweep began, and is {} now", was, is),
                       kStartAgain);
    }
  }
  if (then.at("frames") != now.at("frames"))
    throw InputError(where, "output.frames", "--set asked for frames then or now, but not both times", kStartAgain);
  if (then.at("vary") == now.at("vary")) return;
  std::vector<std::string> varied;
  for (const nlohmann::json& variation : then.at("vary")) {
    varied.push_back(fmt::format("{} over {}", variation.at("key").get<std::string>(),
                                 listed(variation.at("values").get<std::vector<std::string>>(), "and")));
  }
  throw InputError(where, kVaryFlag, fmt::format("the sweep began by varying {}", fmt::join(varied, "; then ")),
                   kStartAgain);
}

}  // namespace

SweepFolder::SweepFolder(const Study& study, const RunOptions& options)
    : study_(study), path_(options.output), overwrites_(options.overwrite), resumes_(options.resume) {
  if (resumes_ && !is_present(path_ / kJournal)) {
    throw InputError({path_.string()}, "", "there is no sweep to resume there",
                     "Give --output the folder of the earlier sweep, or leave out --resume");
  }
  if (is_present(path_)) lock_and_check();
}

void SweepFolder::lock_and_check() {
  lock_ = lock_folder(path_);
  const std::optional<std::string> journal = read_whole_file(path_ / kJournal);
  if (resumes_) {
    read_journal(journal.value_or(""));
    return;
  }
  for (const char* name : {kTableFile, file_names::kReport, kRunsFolder}) {
    if (!is_present(path_ / name) || (journal && overwrites_)) continue;
    if (journal) {
      throw InputError({path_.string()}, "", "holds an earlier sweep",
                       "Add --overwrite to replace it or --resume to continue it, or give --output another folder");
    }
    throw InputError({(path_ / name).string()}, "",
                     "a sweep would replace this, which is not from an earlier one there",
                     "Move or rename it, or give --output another folder");
  }
}

void SweepFolder::read_journal(std::string_view text) {
  // A last line without its end was cut short.
  std::istringstream lines(std::string(text.substr(0, text.rfind('\n') + 1)));
  std::string line;
  std::getline(lines, line);
  try {
    require_same_sweep(nlohmann::json::parse(line), nlohmann::json::parse(identity_line(study_)), {path_.string()});
  } catch (const nlohmann::json::exception&) {
    throw InputError({(path_ / kJournal).string()}, "", "the sweep's journal is damaged",
                     "Restore it from a copy, or start again with --overwrite");
  }
  while (std::getline(lines, line)) {
    std::istringstream words(line);
    std::size_t run = 0;
    Entry entry;
    if (!(words >> run >> entry.fingerprint) || run >= study_.runs()) continue;  // that run begins again
    words >> entry.state_hash;
    earlier_[run] = std::move(entry);
  }
}

void SweepFolder::begin() {
  if (!lock_) lock_and_check();
  std::string journal = identity_line(study_);
  for (const auto& [run, entry] : earlier_) journal += entry_line(run, entry);
  DraftFile draft(path_ / kJournal);
  draft.append(journal);
  draft.sync();
  if (overwrites_) remove_earlier_sweep();
  draft.commit();
  make_folder(path_ / kRunsFolder);
}

void SweepFolder::remove_earlier_sweep() const {
  for (const char* name : {kTableFile, file_names::kReport}) remove_file(path_ / name);
  std::error_code ignored;
  const std::vector<fs::path> folders(fs::directory_iterator(path_ / kRunsFolder, ignored), {});
  for (const fs::path& folder : folders) {
    if (!std::ranges::all_of(folder.filename().string(), is_digit) || !is_present(folder / file_names::kMarker))
      continue;
    const FolderClaim emptied(folder, ResultFolder::Mode::kOverwrite);
    remove_file(folder / file_names::kMarker);
    if (!fs::is_symlink(folder, ignored)) fs::remove(folder, ignored);  // it stays if a user keeps something there
  }
}

void SweepFolder::note(std::size_t run, const Entry& entry) {
  const std::scoped_lock lock(journal_mutex_);
  append_to_file(path_ / kJournal, entry_line(run, entry));
}

}  // namespace cleave::sweeps
