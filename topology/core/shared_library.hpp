#pragma once

#include <string>

namespace cleave {

/// A library that is loaded only when it is needed, and then stays. Both steps throw RunError.
class SharedLibrary {
 public:
  enum class Search { kSystemFirst, kFolderFirst };

  /// Looks where the system does, and in `folder`, where the build found it; that may be empty. `need` is as in
  /// "cholesky needs cuBLAS".
  SharedLibrary(const std::string& file, const std::string& folder, const std::string& need, const std::string& cure,
                Search search = Search::kSystemFirst);

  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address(name));
  }

  /// The file that holds a function, with links followed.
  [[nodiscard]] std::string path_of(const char* name) const;

 private:
  [[nodiscard]] void* address(const char* name) const;

  std::string file_;
  void* handle_ = nullptr;
};

}  // namespace cleave
