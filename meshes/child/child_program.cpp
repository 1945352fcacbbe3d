#include "meshes/child/child_program.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <vector>

#include "topology/core/errors.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

std::atomic<bool> this_program_serves = false;

/// The program or shared library that holds this code. dladdr would give the name that it was loaded by, which may be
/// a link, or relative to a folder that the process has since left.
fs::path file_of_this_code() {
  const auto address = reinterpret_cast<std::uintptr_t>(&file_of_this_code);
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {  // "first-end permissions offset device inode path"
    char* dash = nullptr;
    const std::uintptr_t first = std::strtoull(line.c_str(), &dash, 16);
    const std::uintptr_t end = std::strtoull(dash + 1, nullptr, 16);
    if (first <= address && address < end && line.find('/') != std::string::npos) return line.substr(line.find('/'));
  }
  throw RunError("cannot start the process that reads geometry and VTK files, since /proc/self/maps cannot be read",
                 "Mount /proc, or give the mesh as a .msh or .inp file");
}

bool lies_in_build_folder(const fs::path& file) {
  std::error_code error;
  const fs::path folder = fs::canonical(CLEAVE_BUILD_FOLDER, error);
  return !error && file.native().starts_with((folder / "").native());
}

}  // namespace

void use_this_program_as_child() { this_program_serves = true; }

fs::path find_child_program() {
  const fs::path self = file_of_this_code();
  // The link still leads to a program that was deleted or replaced as it ran, but to the wrong one under valgrind.
  if (this_program_serves) return access(self.c_str(), X_OK) == 0 ? self : "/proc/self/exe";

  const fs::path built = CLEAVE_READER_AS_BUILT;
  const fs::path installed = self.parent_path() / "cleave";
  std::vector<fs::path> places{self.parent_path() / built.filename(), installed / built.filename()};
  // An installed library must not run whatever has since come to lie where it was built.
  if (lies_in_build_folder(self)) places.push_back(built);
  for (const fs::path& place : places) {
    if (access(place.c_str(), F_OK) == 0) return place;
  }
  throw RunError(fmt::format("geometry and VTK files need the program {}, which is in neither {} nor {}",
                             built.filename().string(), installed.string(), self.parent_path().string()),
                 "Install cleave again, or copy that program from cleave's build folder to one of those");
}

}  // namespace cleave
