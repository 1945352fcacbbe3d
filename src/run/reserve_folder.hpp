#pragma once

#include <optional>

#include "outputs/disk.hpp"
#include "outputs/folder_claim.hpp"
#include "src/run/run.hpp"

namespace cleave {

/// Finds what is wrong with the folder before a long solve, yet leaves an earlier run there until that has succeeded.
inline std::optional<FolderClaim> reserve_folder(const RunOptions& options) {
  if (options.output.empty()) return std::nullopt;
  const bool keeps_files = options.overwrite && is_present(options.output);
  return FolderClaim(options.output, keeps_files ? ResultFolder::Mode::kResume : ResultFolder::Mode::kNew);
}

}  // namespace cleave
