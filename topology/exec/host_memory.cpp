#include "topology/exec/host_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>
#include <string>

namespace cleave {
namespace {

/// The number after `key` in a file of such lines, or the file's first number if the key is empty.
std::optional<std::int64_t> read_number(const std::filesystem::path& path, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    std::int64_t number = 0;
    if (std::istringstream(line.substr(key.size())) >> number) return number;
  }
  return std::nullopt;
}

/// A batch system limits a job through its control group, or one above it. File caches give way, so only anonymous
/// memory counts as used.
std::int64_t control_group_room() {
  std::int64_t room = std::numeric_limits<std::int64_t>::max();
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = line.substr(line.find(':', line.find(':') + 1) + 1);;
         group = group.parent_path()) {
      const auto folder = root / group.relative_path();
      if (const auto limit = read_number(folder / (unified ? "memory.max" : "memory.limit_in_bytes"))) {
        room =
            std::min(room, *limit - read_number(folder / "memory.stat", unified ? "anon " : "total_rss ").value_or(0));
      }
      if (!group.has_relative_path()) break;
    }
  }
  return room;
}

}  // namespace

std::int64_t free_host_bytes() {
  std::int64_t room = control_group_room();
  if (const auto kilobytes = read_number("/proc/meminfo", "MemAvailable:")) room = std::min(room, *kilobytes * 1024);
  for (const auto& [resource, used] : {std::pair{RLIMIT_AS, "VmSize:"}, std::pair{RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    room = std::min(
        room, static_cast<std::int64_t>(limit.rlim_cur) - read_number("/proc/self/status", used).value_or(0) * 1024);
  }
  return std::max<std::int64_t>(room, 0);
}

std::int64_t peak_host_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::int64_t{usage.ru_maxrss} * 1024;
}

}  // namespace cleave
