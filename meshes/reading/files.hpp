#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cleave {

/// Its bytes, without a byte-order mark. Throws InputError if it cannot be read, or stands in for a mesh: a Git LFS
/// pointer, an archive, a web page.
std::string load_bytes(const std::filesystem::path& path);

/// The same for a file that may be text, which comes with \n line ends and never as UTF-16. Its names are left to
/// decode_name, since one file may mix encodings.
std::string load_file(const std::filesystem::path& path);

/// A file alone in a fresh folder, so that a library sees just the bytes that were checked, and nothing beside them.
class PrivateCopy {
 public:
  PrivateCopy(std::string_view bytes, const std::string& name);
  PrivateCopy(const PrivateCopy&) = delete;
  PrivateCopy& operator=(const PrivateCopy&) = delete;
  ~PrivateCopy();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace cleave
