#include "src/input/input_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "src/input/embedded_files.hpp"
#include "src/input/text.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::vector<std::string> files_beside(const fs::path& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator file(path.parent_path(), error), end; !error && file != end; file.increment(error)) {
    names.push_back(file->path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

[[noreturn]] void fail_to_unpack(const fs::path& path) {
  throw RunError(fmt::format("cannot write {} to unpack a built-in case", path.string()),
                 "Set TMPDIR to a folder that you may write to and that has room");
}

}  // namespace

std::string read_text_file(const fs::path& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::string block(std::size_t{1} << 16, '\0');
  // In blocks, since a pipe has no size to ask for.
  while (file && bytes.size() <= max_bytes) {
    file.read(block.data(), std::ssize(block));
    bytes.append(block, 0, file.gcount());
  }
  if (bytes.size() > max_bytes) {
    throw InputError({path.string()}, "", fmt::format("the file is larger than {} MiB", max_bytes >> 20),
                     "Check that this is the right file, and not a mesh or a result");
  }
  if (!file.eof()) {
    throw InputError({path.string()}, "", "cannot read the file: " + std::generic_category().message(errno),
                     "Check its name and permissions");
  }
  return decode_text(bytes);
}

void Fingerprint::add(std::uint64_t word) { hasher_.add_word(word); }

void Fingerprint::add(std::string_view text) {
  add(text.size());
  for (const char c : text) add(static_cast<unsigned char>(c));
}

std::string Fingerprint::text() const { return std::string(kPrefix) + hasher_.text(); }

InputFiles::~InputFiles() {
  std::error_code ignored;
  if (!unpacked_.empty()) fs::remove_all(unpacked_, ignored);
}

fs::path InputFiles::locate(const Entry& entry) {
  const std::string typed = entry.text();
  if (typed.starts_with(kBuiltinPrefix)) return unpack(entry, typed.substr(kBuiltinPrefix.size()));
  if (typed.empty() || std::ranges::any_of(typed, is_control)) {
    entry.refuse(fmt::format("{} is not a file's name", entry.shown()), "Write the path with / between folders");
  }
  const fs::path folder = fs::current_path() / (entry.value().is_override() ? fs::path() : case_folder_);
  fs::path path = folder / typed;
  if (!is_file(path)) path = folder / replace_all(typed, "\\", "/");
  if (!is_file(path)) {
    entry.refuse(fmt::format("there is no file {}", path.lexically_normal().string()),
                 suggestion(path.filename().string(), files_beside(path)) +
                     (entry.value().is_override() ? "A path outside the case file is relative to the working folder"
                                                  : "A path in a case file is relative to that file"));
  }
  // The file's own name stays, even if it is a link: its extension tells its format.
  path = fs::canonical(path.parent_path()) / path.filename();
  entry.value().content = path.string();
  return path;
}

fs::path InputFiles::unpack(const Entry& entry, const std::string& name) {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.is_case()) names.emplace_back(file.name);
  }
  if (std::ranges::find(names, name) == names.end()) {
    entry.refuse(fmt::format("there is no built-in file {}", in_quotes(name)),
                 fmt::format("{}For a file of your own, leave out \"{}\"", suggestion(name, names), kBuiltinPrefix));
  }
  if (!unpacked_.empty()) return unpacked_ / name;

  std::error_code error;
  std::string folder = (fs::temp_directory_path(error) / "cleave-case-XXXXXX").string();
  if (error || mkdtemp(folder.data()) == nullptr) fail_to_unpack(folder);
  unpacked_ = folder;
  // All of them, since one may include another.
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.is_case()) continue;
    const fs::path path = unpacked_ / file.name;
    fs::create_directories(path.parent_path(), error);
    if (!(std::ofstream(path, std::ios::binary) << file.content << std::flush)) fail_to_unpack(path);
  }
  return unpacked_ / name;
}

}  // namespace cleave
