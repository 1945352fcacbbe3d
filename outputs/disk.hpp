#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// File operations that leave no half-written file in view. Each failure is a RunError with the file, cause and cure.

namespace cleave {

/// Owns a file descriptor, or nothing if given a negative one.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// A hidden file that takes the place of `path` in one step at `commit`, and is removed if it never does.
class DraftFile {
 public:
  explicit DraftFile(std::filesystem::path path);
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  void append(std::string_view bytes);
  /// Waits until the content is on the disk.
  void sync();
  void commit();

 private:
  std::filesystem::path path_;
  Descriptor file_;
  std::int64_t size_ = 0;
  bool committed_ = false;
};

/// Where a DraftFile for `path` lives, and stays if its process is killed.
std::filesystem::path draft_path(const std::filesystem::path& path);

void replace_file(const std::filesystem::path& path, std::string_view bytes);
/// Creates the file if need be. Adds all the bytes or none.
void append_to_file(const std::filesystem::path& path, std::string_view bytes);
void truncate_file(const std::filesystem::path& path, std::size_t size);
void move_file(const std::filesystem::path& from, const std::filesystem::path& to);
/// Removes a file, if it is there, and any draft of it.
void remove_file(const std::filesystem::path& path);
void make_folder(const std::filesystem::path& path);
/// Waits until a file, or a folder's list of names, is on the disk. Does nothing if it is not there.
void sync_to_disk(const std::filesystem::path& path);

/// Also true for a link that leads nowhere.
bool is_present(const std::filesystem::path& path);
/// Nothing if there is no such file.
std::optional<std::string> read_whole_file(const std::filesystem::path& path);

// For a file that is open, and perhaps locked. `path` is for messages.
std::string read_whole_file(const Descriptor& file, const std::filesystem::path& path);
void rewrite_in_place(const Descriptor& file, const std::filesystem::path& path, std::string_view bytes);
void sync_to_disk(const Descriptor& file, const std::filesystem::path& path);

}  // namespace cleave
