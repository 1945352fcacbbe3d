#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "src/input/entry.hpp"
#include "topology/core/hasher.hpp"

namespace cleave {

/// A text file as UTF-8. Throws InputError if it cannot be read or has over `max_bytes`.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Stands for an input's content in Model::settings.
class Fingerprint {
 public:
  /// Of every text. Checkpoints hold it, so it cannot change.
  static constexpr std::string_view kPrefix = "a file with hash ";

  void add(std::uint64_t word);
  void add(std::string_view text);
  [[nodiscard]] std::string text() const;

 private:
  Hasher hasher_;
};

/// Finds the files that a case names. Embedded ones are unpacked for as long as this lives.
class InputFiles {
 public:
  explicit InputFiles(std::filesystem::path case_folder) : case_folder_(std::move(case_folder)) {}
  InputFiles(const InputFiles&) = delete;
  InputFiles& operator=(const InputFiles&) = delete;
  ~InputFiles();

  /// Also rewrites the entry so that it holds from any folder. A path from an override is relative to the working
  /// folder, as the shell completes it.
  std::filesystem::path locate(const Entry& entry);

 private:
  std::filesystem::path unpack(const Entry& entry, const std::string& name);

  std::filesystem::path case_folder_;
  std::filesystem::path unpacked_;
};

}  // namespace cleave
