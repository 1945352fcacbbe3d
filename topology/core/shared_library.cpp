#include "topology/core/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include "topology/core/errors.hpp"

namespace cleave {

SharedLibrary::SharedLibrary(const std::string& file, const std::string& folder, const std::string& need,
                             const std::string& cure, Search search)
    : file_(file) {
  const auto open_in_folder = [&] {
    return folder.empty() ? nullptr : dlopen((folder + "/" + file).c_str(), RTLD_LAZY);
  };
  if (search == Search::kFolderFirst) handle_ = open_in_folder();
  if (handle_ == nullptr) handle_ = dlopen(file.c_str(), RTLD_LAZY);
  if (handle_ != nullptr) return;
  const std::string fault = dlerror();
  if (search == Search::kSystemFirst) handle_ = open_in_folder();
  if (handle_ == nullptr) throw RunError(fmt::format("{}, which cannot be loaded: {}", need, fault), cure);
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
