#pragma once

#include <filesystem>
#include <string_view>

#include "outputs/disk.hpp"
#include "outputs/result_folder.hpp"

namespace cleave {

/// Makes the folder if need be, and keeps other runs out for as long as the result lives. Throws InputError.
Descriptor lock_folder(const std::filesystem::path& folder);

/// One run's sole right to a folder, and the knowledge of which files in it are cleave's to replace.
///
/// A hidden marker file tells a folder of results from a user's folder that happens to hold the same names. It also
/// keeps the text of case.toml, which is the one result that users edit, so that an edited one is never replaced.
class FolderClaim {
 public:
  /// Throws InputError. Unless resuming, it leaves the folder marked and free of results.
  FolderClaim(std::filesystem::path folder, ResultFolder::Mode mode);

  /// Marks the folder if it is not yet, as when a run is resumed from a copy of its visible files.
  void mark();
  void write_case(std::string_view text);
  /// Waits until the marker is on the disk.
  void sync() const;

 private:
  void lock_marker(int open_flags);
  [[nodiscard]] std::string marker_text() const;
  [[nodiscard]] bool is_marked() const;
  void refuse_foreign_files() const;
  void set_edited_case_aside() const;
  void remove_earlier_run() const;

  std::filesystem::path folder_;
  // The folder can be locked without changing it; but over NFS, other machines see only the lock on the marker.
  // Over SMB that lock bars every other descriptor, even our own, so the marker is used through this one alone.
  Descriptor locked_folder_;
  Descriptor locked_marker_;
};

}  // namespace cleave
