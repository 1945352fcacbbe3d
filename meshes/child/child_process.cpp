#include "meshes/child/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "meshes/child/channel.hpp"
#include "meshes/child/child_program.hpp"
#include "meshes/reading/text.hpp"
#include "topology/core/text_encoding.hpp"

namespace cleave {
namespace {

[[noreturn]] void fail_to_start(const ChildTask& task, const std::string& program, int error) {
  const bool is_shortage = error == EAGAIN || error == ENOMEM || error == EMFILE || error == ENFILE;
  throw RunError(
      fmt::format("cannot start {} to run {}: {}", program, task.library(), std::generic_category().message(error)),
      is_shortage ? "Raise the limits on processes, open files or memory"
                  : "Check that the program may be run, or install cleave again");
}

/// Starts the program with `socket` as its channel, and gives 0 or an errno. Not by fork, which is unsafe in a process
/// that runs Python or MPI.
int spawn(std::string program, int socket, pid_t& id) {
  // A copy clear of the descriptors that are set below, in case this process has some of them closed.
  const Channel source(fcntl(socket, F_DUPFD_CLOEXEC, kChildDescriptor + 1));
  if (source.descriptor() < 0) return errno;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, source.descriptor(), kChildDescriptor);
  // Until the child runs, so that the loader's reason for a failure comes back.
  posix_spawn_file_actions_adddup2(&files, source.descriptor(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

  // A child inherits which signals are blocked or ignored. An ignored SIGHUP is meant for it too, as under nohup.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  for (const int number : {SIGINT, SIGTERM, SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGXCPU, SIGPIPE}) {
    sigaddset(&signals, number);
  }
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::string flag(kChildFlag);
  const std::array<char*, 3> arguments{program.data(), flag.data(), nullptr};
  const int error = posix_spawn(&id, program.c_str(), &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

/// A running child, which is killed unless it is waited for.
class ChildProcess {
 public:
  /// Closes `socket`, so that the parent's end sees when the child has gone.
  ChildProcess(const ChildTask& task, const std::string& program, int socket) {
    const Channel childs_end(socket);
    if (const int error = spawn(program, socket, id_); error != 0) fail_to_start(task, program, error);
  }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    wait();
  }

  /// The signal that ended it, or 0.
  int wait() {
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
    id_ = 0;
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  }

 private:
  pid_t id_ = 0;
};

/// Throws if the signal came from outside, so that neither the file nor the installation is at fault.
void check_not_stopped(const ChildTask& task, int signal) {
  if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP) {
    throw RunError(fmt::format("{} was interrupted while working on {}", task.library(), task.file), "");
  }
  if (signal == SIGKILL) {
    throw RunError(
        fmt::format("{} was killed while working on {}, probably for lack of memory", task.library(), task.file),
        "Use a coarser mesh, or a machine with more memory");
  }
}

[[noreturn]] void explain_silence(const ChildTask& task, int signal) {
  check_not_stopped(task, signal);
  if (signal == 0) {
    throw InputError({task.file}, "", task.library() + " quit before it gave a mesh",
                     "Remove any Exit command, and check that the file opens in " + task.library());
  }
  throw InputError({task.file}, "", task.library() + (signal == SIGXCPU ? " hung" : " crashed") + " on this file",
                   fmt::format("Check that it opens in {} itself, or export it again", task.library()));
}

}  // namespace

Listing list_in_child(const ChildTask& task) {
  const std::string program = find_child_program();
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start(task, program, errno);
  const Channel channel(ends[0]);
  ChildProcess child(task, program, ends[1]);

  if (std::string said; !channel.receive_greeting(said)) {
    if (said.empty()) check_not_stopped(task, child.wait());
    throw RunError(fmt::format("{} is broken, or of another version than cleave {}: {}", program, CLEAVE_READER_VERSION,
                               said.empty() ? "it stopped without a word" : decode_name(trimmed(said))),
                   "Install cleave again");
  }
  ChildReply reply;
  const bool has_replied = channel.send(task) && channel.receive(reply);
  const int signal = child.wait();
  if (!has_replied) explain_silence(task, signal);
  if (reply.outcome == ChildReply::Outcome::kBadInput) throw InputError({}, "", reply.message, "");
  if (reply.outcome == ChildReply::Outcome::kFailed) throw RunError(reply.message, "");
  return std::move(reply.listing);
}

}  // namespace cleave
