#pragma once

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "tests/cli/small_case.hpp"
#include "tests/support/scratch_folder.hpp"

namespace cleave {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct Exit {
  int status = 0;  // minus the signal's number, if one killed it
  std::string out, err;
};

/// The real program in a child process, which is killed if the test leaves it running.
class Program {
 public:
  /// `prepare` runs in the child just before the program does, to set limits or redirect streams. A `launcher`
  /// is the start of the command.
  Program(const std::filesystem::path& folder, const Words& words, const std::function<void()>& prepare = {},
          const Words& launcher = {});
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Returns false if the program ended before `condition` held.
  bool run_until(const std::function<bool()>& condition);
  void send(int signal) const;
  [[nodiscard]] std::ptrdiff_t count_threads() const;
  /// How many processors each thread may run on.
  [[nodiscard]] std::vector<int> processors_by_thread() const;
  Exit wait();

 private:
  bool has_ended(int wait_options);

  ScratchFolder streams_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// For Program's `prepare`.
std::function<void()> limit(int resource, rlim_t bytes);

/// A working folder that holds kSmallCase as bar.toml.
class InFolder : public ::testing::Test {
 protected:
  InFolder() { folder.write("bar.toml", kSmallCase); }

  Exit cleave(const Words& words, const std::function<void()>& prepare = {}) {
    return Program(folder.path(), words, prepare).wait();
  }
  /// Runs bar.toml into `output`, on one thread: at this size a second one only waits.
  static Words run_bar(const std::string& output) {
    return {"run", "bar.toml", "--output", output, "--device", "cpu", "--threads", "1"};
  }
  nlohmann::json summary(const std::string& output) const {
    return nlohmann::json::parse(file_text(folder / output / "summary.json"));
  }
  /// Every file in and below a folder, by its path from there.
  std::map<std::string, std::string> contents(const std::string& subfolder) const;
  /// The files that frames.pvd names, by their paths from the result folder.
  Words listed_frames(const std::string& output) const;

  ScratchFolder folder;
};

inline void PrintTo(const Exit& exit, std::ostream* stream) {
  *stream << "status " << exit.status << "\nstdout: " << exit.out << "\nstderr: " << exit.err;
}

inline auto exits_with(int status) { return ::testing::Field("status", &Exit::status, status); }

template <class... Texts>
auto fails_with(int status, const Texts&... parts) {
  return ::testing::AllOf(exits_with(status), ::testing::Field("stderr", &Exit::err, ::testing::HasSubstr(parts))...);
}

}  // namespace cleave
