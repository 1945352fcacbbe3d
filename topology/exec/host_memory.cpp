#include "topology/exec/host_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>
#include <string>

#include "topology/exec/control_groups.hpp"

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

/// File caches give way, so only anonymous memory counts as used.
std::int64_t control_group_room() {
  std::int64_t room = std::numeric_limits<std::int64_t>::max();
  for (const std::filesystem::path& folder : control_group_folders("memory")) {
    for (const auto& [file, used] : {std::pair{"memory.max", "anon "}, {"memory.limit_in_bytes", "total_rss "}}) {
      if (const auto limit = read_number(folder / file))
        room = std::min(room, *limit - read_number(folder / "memory.stat", used).value_or(0));
    }
  }
  return room;
}

}  // namespace

std::int64_t free_host_bytes(int processes) {
  std::int64_t room = control_group_room();
  if (const auto kilobytes = read_number("/proc/meminfo", "MemAvailable:")) room = std::min(room, *kilobytes * 1024);
  for (const auto& [resource, used] : {std::pair{RLIMIT_AS, "VmSize:"}, std::pair{RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    const std::int64_t left =
        static_cast<std::int64_t>(limit.rlim_cur) - read_number("/proc/self/status", used).value_or(0) * 1024;
    if (left < room) room = std::min(room, processes * left);
  }
  return std::max<std::int64_t>(room, 0);
}

std::int64_t peak_host_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::int64_t{usage.ru_maxrss} * 1024;
}

}  // namespace cleave
