#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace cleave {

/// The folders of this process's control groups and of those above them, through any of which a batch system or a
/// container may limit it. They are version 2's, and version 1's for `controller`. Some may not exist.
std::vector<std::filesystem::path> control_group_folders(std::string_view controller,
                                                         const std::filesystem::path& root = "/");

}  // namespace cleave
