#include "tests/cli/program.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

namespace cleave {

Program::Program(const std::filesystem::path& folder, const Words& words, const std::function<void()>& prepare,
                 const Words& launcher) {
  Words command = launcher + Words{CLEAVE_PROGRAM} + words;
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const std::string out = streams_.write("out", ""), err = streams_.write("err", "");

  id_ = fork();
  if (id_ < 0) throw std::runtime_error("cannot start a process");
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // a test that crashes must not leave an endless run behind
  std::signal(SIGHUP, SIG_DFL);      // the tests themselves may be under nohup
  dup2(open(out.c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  dup2(open(err.c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  if (prepare) prepare();
  if (chdir(folder.c_str()) == 0) execv(arguments[0], arguments.data());
  _exit(127);
}

Program::~Program() {
  send(SIGKILL);
  has_ended(0);
}

bool Program::has_ended(int wait_options) {
  int status = 0;
  if (!status_ && waitpid(id_, &status, wait_options) == id_)
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  return status_.has_value();
}

bool Program::run_until(const std::function<bool()>& condition) {
  while (!condition()) {
    if (has_ended(WNOHANG)) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

void Program::send(int signal) const {
  if (!status_) kill(id_, signal);
}

std::ptrdiff_t Program::count_threads() const {
  return std::distance(std::filesystem::directory_iterator("/proc/" + std::to_string(id_) + "/task"), {});
}

std::vector<int> Program::processors_by_thread() const {
  std::vector<int> counts;
  for (const auto& task : std::filesystem::directory_iterator("/proc/" + std::to_string(id_) + "/task")) {
    cpu_set_t allowed{};
    sched_getaffinity(std::stoi(task.path().filename()), sizeof allowed, &allowed);
    counts.push_back(CPU_COUNT(&allowed));
  }
  return counts;
}

Exit Program::wait() {
  has_ended(0);
  return {.status = status_.value(), .out = file_text(streams_ / "out"), .err = file_text(streams_ / "err")};
}

std::function<void()> limit(int resource, rlim_t bytes) {
  return [=] {
    const rlimit bound{.rlim_cur = bytes, .rlim_max = bytes};
    setrlimit(resource, &bound);
  };
}

std::map<std::string, std::string> InFolder::contents(const std::string& subfolder) const {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / subfolder))
    files[relative(entry.path(), folder / subfolder)] = entry.is_regular_file() ? file_text(entry) : "";
  return files;
}

Words InFolder::listed_frames(const std::string& output) const {
  if (!exists(folder / output / "frames.pvd")) return {};
  const std::string text = file_text(folder / output / "frames.pvd"), attribute = "file=\"";
  Words files;
  for (std::size_t at = text.find(attribute); at != std::string::npos; at = text.find(attribute, at)) {
    at += attribute.size();
    files.push_back(text.substr(at, text.find('"', at) - at));
  }
  return files;
}

}  // namespace cleave
