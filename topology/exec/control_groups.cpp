#include "topology/exec/control_groups.hpp"

#include <fmt/core.h>

#include <fstream>
#include <string>

namespace cleave {

std::vector<std::filesystem::path> control_group_folders(std::string_view controller,
                                                         const std::filesystem::path& root) {
  std::vector<std::filesystem::path> folders;
  std::ifstream lines(root / "proc/self/cgroup");  // such as "4:cpu,cpuacct:/job/step", or in version 2 "0::/job/step"
  for (std::string id, controllers, path;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    const bool is_listed = fmt::format(",{},", controllers).find(fmt::format(",{},", controller)) != std::string::npos;
    if (!is_listed && !controllers.empty()) continue;
    const std::filesystem::path mount = root / "sys/fs/cgroup" / (is_listed ? controller : "");
    for (std::filesystem::path group = path;; group = group.parent_path()) {
      folders.push_back(mount / group.relative_path());
      if (!group.has_relative_path()) break;
    }
  }
  return folders;
}

}  // namespace cleave
