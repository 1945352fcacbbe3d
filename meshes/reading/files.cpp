#include "meshes/reading/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "meshes/limits.hpp"
#include "meshes/reading/text.hpp"
#include "topology/core/line_ends.hpp"
#include "topology/core/text_encoding.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() { return std::generic_category().message(errno); }

std::uintmax_t checked_size(const fs::path& path, const Location& where) {
  std::error_code error;
  const auto status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) {
    throw InputError(where, "", "there is no such file", "Check its name and folder");
  }
  if (!error && !fs::is_regular_file(status)) {
    throw InputError(where, "", fs::is_directory(status) ? "this is a folder" : "this is not a regular file",
                     "Name the mesh file itself");
  }
  const auto size = fs::file_size(path, error);
  if (error) throw InputError(where, "", "the file cannot be read: " + error.message(), "Check its permissions");
  if (size > kMaxMeshFileBytes) {
    throw InputError(where, "", fmt::format("the file is over the limit of {} GiB", kMaxMeshFileBytes >> 30),
                     "Save the mesh alone, without results");
  }
  return size;
}

void refuse_other_contents(std::string_view bytes, const Location& where) {
  if (bytes.starts_with("version https://git-lfs")) {
    throw InputError(where, "", "this is a Git LFS pointer, not the file that it stands for",
                     "Run `git lfs pull` in its repository");
  }
  for (const char* signature : {"\x1f\x8b", "PK\x03\x04", "\3757zXZ", "BZh", "\x28\xb5\x2f\xfd"}) {
    if (bytes.starts_with(signature)) throw InputError(where, "", "this is a compressed archive", "Unpack it first");
  }
  const std::string start = lowercased(trimmed(bytes.substr(0, 256)));
  if (start.starts_with("<!doctype html") || start.starts_with("<html")) {
    throw InputError(where, "", "this is an HTML web page, not a mesh", "Download the raw file instead");
  }
}

/// A legacy VTK image may have no zero byte, but its third line says what it is.
bool has_binary_data(std::string_view bytes) {
  return bytes.find('\0') != std::string_view::npos ||
         lowercased(bytes.substr(0, 512)).find("\nbinary") != std::string::npos;
}

}  // namespace

std::string load_bytes(const fs::path& path) {
  const Location where{path.string()};
  std::string bytes(checked_size(path, where), '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw InputError(where, "", "the file cannot be read: " + last_system_error(), "Check its permissions");
  }
  bytes.erase(0, bytes.size() - without_utf8_mark(bytes).size());
  refuse_other_contents(bytes, where);
  return bytes;
}

std::string load_file(const fs::path& path) {
  std::string bytes = load_bytes(path);
  if (has_utf16_mark(bytes)) return decode_text(bytes);
  if (has_binary_data(bytes)) return bytes;
  return with_unix_line_ends(std::move(bytes));
}

PrivateCopy::PrivateCopy(std::string_view bytes, const std::string& name) {
  std::error_code ignored;
  fs::path parent = fs::temp_directory_path(ignored);
  if (parent.empty()) parent = "/tmp";
  std::string folder = (fs::absolute(parent) / "cleave-XXXXXX").string();
  std::string reason;
  if (mkdtemp(folder.data()) != nullptr) {
    path_ = fs::path(folder) / name;
    if ((std::ofstream(path_, std::ios::binary) << bytes).flush()) return;
    reason = last_system_error();
    fs::remove_all(folder, ignored);
  } else {
    reason = last_system_error();
  }
  throw RunError(fmt::format("cannot write a working copy of the mesh in {}: {}", parent.string(), reason),
                 "Set TMPDIR to a folder with room for it");
}

PrivateCopy::~PrivateCopy() {
  std::error_code ignored;
  fs::remove_all(path_.parent_path(), ignored);
}

}  // namespace cleave
