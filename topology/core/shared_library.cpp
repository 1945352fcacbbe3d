#include "topology/core/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <vector>

#include "topology/core/errors.hpp"

namespace cleave {

SharedLibrary::SharedLibrary(const std::string& file, const std::string& folder, const std::string& need,
                             const std::string& cure, Search search)
    : file_(file) {
  std::vector<std::string> paths{file};
  std::error_code ignored;
  if (const std::string own = folder + "/" + file; !folder.empty() && std::filesystem::exists(own, ignored))
    paths.insert(search == Search::kFolderFirst ? paths.begin() : paths.end(), own);
  std::string fault;
  for (const std::string& path : paths) {
    handle_ = dlopen(path.c_str(), RTLD_LAZY);
    if (handle_ != nullptr) return;
    // A library that is there says what it lacks, which helps more than that another is not.
    if (fault.empty() || path != file) fault = dlerror();
  }
  throw RunError(fmt::format("{}, which cannot be loaded: {}", need, fault), cure);
}

void* SharedLibrary::address(const char* name) const {
  void* found = dlsym(handle_, name);
  if (found == nullptr) throw RunError(fmt::format("{} has no {}", file_, name), "Install a later version of it");
  return found;
}

std::string SharedLibrary::path_of(const char* name) const {
  Dl_info info{};
  return dladdr(address(name), &info) == 0 ? file_ : std::filesystem::weakly_canonical(info.dli_fname).string();
}

}  // namespace cleave
