#pragma once

#include <map>
#include <mutex>

#include "outputs/disk.hpp"
#include "src/run/run.hpp"
#include "src/run/sweep/study.hpp"

namespace cleave::sweeps {

inline constexpr const char* kTableFile = "sweep.csv";
inline constexpr const char* kRunsFolder = "runs";

/// One sweep's sole right to a folder, and its journal there.
///
/// The journal's first line says what is swept. Each later one says that a run has begun or finished, and so that
/// what its folder holds belongs to this sweep.
class SweepFolder {
 public:
  struct Entry {
    std::string fingerprint;  // of its Analysis
    std::string state_hash;   // empty until it has finished
  };

  /// Changes nothing. Throws InputError if the sweep may not write there, or is not the one that it is to resume.
  SweepFolder(const Study& study, const RunOptions& options);

  /// Makes the folder, or removes the earlier sweep's files if they are to be overwritten.
  void begin();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path folder_of(std::size_t run) const {
    return path_ / kRunsFolder / study_.name(run);
  }
  /// The runs that had begun before the sweep was resumed.
  [[nodiscard]] const std::map<std::size_t, Entry>& earlier() const { return earlier_; }
  /// Any thread may call it.
  void note(std::size_t run, const Entry& entry);

 private:
  void lock_and_check();
  void read_journal(std::string_view text);
  void remove_earlier_sweep() const;

  const Study& study_;
  std::filesystem::path path_;
  bool overwrites_, resumes_;
  Descriptor lock_;
  std::map<std::size_t, Entry> earlier_;
  std::mutex journal_mutex_;
};

}  // namespace cleave::sweeps
