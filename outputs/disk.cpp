#include "outputs/disk.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "topology/core/errors.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

const char* cure_for(int error) {
  switch (error) {
    case ENOSPC:
    case EDQUOT:
      return "Free some space there, or ask for fewer output.frames; --resume continues from the last checkpoint";
    case EFBIG:
      return "Raise the limit on file size (ulimit -f), or give --output a folder on another disk";
    case EACCES:
    case EPERM:
    case EROFS:
      return "Change its permissions, or give --output another folder";
    case ENOENT:
      return "Leave the folder in place while the run lasts";
    default:
      return "Check that path and its disk, or give --output another folder";
  }
}

[[noreturn]] void fail(const char* verb, const fs::path& path, int error) {
  throw RunError(fmt::format("cannot {} {}: {}", verb, path.string(), std::generic_category().message(error)),
                 cure_for(error));
}

Descriptor open_to_write(const fs::path& path, int flags) {
  Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666));
  if (!file) fail("write", path, errno);
  return file;
}

/// Returns 0, or the error.
int write_all(const Descriptor& file, std::int64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(file.number(), bytes.data(), bytes.size(), offset);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return written < 0 ? errno : EIO;
    bytes.remove_prefix(written);
    offset += written;
  }
  return 0;
}

/// Network file systems report a full disk only when a descriptor is closed.
int late_write_error(const Descriptor& file) {
  const int copy = fcntl(file.number(), F_DUPFD_CLOEXEC, 0);
  return copy < 0 || close(copy) != 0 ? errno : 0;
}

}  // namespace

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

fs::path draft_path(const fs::path& path) {
  return path.parent_path() / fmt::format(".{}.draft", path.filename().string());
}

DraftFile::DraftFile(fs::path path) : path_(std::move(path)) {
  const fs::path draft = draft_path(path_);
  unlink(draft.c_str());
  const int number = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (number < 0) fail("write", path_, errno);
  file_ = Descriptor(number);
}

DraftFile::~DraftFile() {
  if (!committed_) unlink(draft_path(path_).c_str());
}

void DraftFile::append(std::string_view bytes) {
  if (const int error = write_all(file_, size_, bytes)) fail("write", path_, error);
  size_ += std::ssize(bytes);
}

void DraftFile::sync() { sync_to_disk(file_, path_); }

void DraftFile::commit() {
  if (const int error = late_write_error(file_)) fail("write", path_, error);
#ifdef __linux__
  // Sets the disk to work now, without waiting for it, so that the next checkpoint finds little left to sync.
  sync_file_range(file_.number(), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
  move_file(draft_path(path_), path_);
  committed_ = true;
}

void replace_file(const fs::path& path, std::string_view bytes) {
  DraftFile draft(path);
  draft.append(bytes);
  draft.commit();
}

void append_to_file(const fs::path& path, std::string_view bytes) {
  const Descriptor file = open_to_write(path, 0);
  const off_t end = lseek(file.number(), 0, SEEK_END);
  if (end < 0) fail("write", path, errno);
  int error = write_all(file, end, bytes);
  if (error == 0) error = late_write_error(file);
  if (error == 0) return;
  std::error_code ignored;  // the write's own error says more
  fs::resize_file(path, end, ignored);
  fail("write", path, error);
}

void rewrite_in_place(const Descriptor& file, const fs::path& path, std::string_view bytes) {
  if (const int error = write_all(file, 0, bytes)) fail("write", path, error);
  if (ftruncate(file.number(), std::ssize(bytes)) != 0) fail("write", path, errno);
}

void truncate_file(const fs::path& path, std::size_t size) {
  if (truncate(path.c_str(), static_cast<off_t>(size)) != 0) fail("write", path, errno);
}

void move_file(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  if (error) fail("write", to, error.value());
}

void remove_file(const fs::path& path) {
  unlink(draft_path(path).c_str());
  if (unlink(path.c_str()) != 0 && errno != ENOENT) fail("remove", path, errno);
}

void make_folder(const fs::path& path) {
  if (mkdir(path.c_str(), 0777) != 0 && errno != EEXIST) fail("create", path, errno);
}

void sync_to_disk(const Descriptor& file, const fs::path& path) {
  // Some file systems cannot sync a folder, and say so with EINVAL.
  if (fsync(file.number()) != 0 && errno != EINVAL) fail("write", path, errno);
}

void sync_to_disk(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file) {
    sync_to_disk(file, path);
  } else if (errno != ENOENT) {
    fail("write", path, errno);
  }
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

std::optional<std::string> read_whole_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && errno == ENOENT) return std::nullopt;
  if (!file) fail("read", path, errno);
  return read_whole_file(file, path);
}

std::string read_whole_file(const Descriptor& file, const fs::path& path) {
  struct stat status {};
  if (fstat(file.number(), &status) != 0) fail("read", path, errno);
  std::string bytes(status.st_size, '\0');
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count = pread(file.number(), &bytes[filled], bytes.size() - filled, static_cast<off_t>(filled));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("read", path, errno);
    if (count == 0) break;
    filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

}  // namespace cleave
