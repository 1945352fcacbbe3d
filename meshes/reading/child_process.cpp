#include "meshes/reading/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <locale>
#include <thread>

namespace cleave {
namespace {

enum class Outcome : char { kNone, kListed, kBadInput, kFailed };

struct Reply {
  Outcome outcome = Outcome::kNone;
  std::string message;
  Listing listing;
};

/// One end of a pipe. It moves values in whichever direction it runs, so one function describes a message for both.
class Channel {
 public:
  Channel(int descriptor, bool sending) : descriptor_(descriptor), sending_(sending) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() { close(descriptor_); }

  [[nodiscard]] bool broken() const { return broken_; }

  template <class... Values>
  void transfer(Values&... values) {
    (transfer_one(values), ...);
  }

 private:
  void transfer_bytes(void* data, std::size_t size) {
    auto* next = static_cast<char*>(data);
    while (size > 0 && !broken_) {
      const ssize_t moved = sending_ ? write(descriptor_, next, size) : read(descriptor_, next, size);
      if (moved < 0 && errno == EINTR) continue;
      broken_ = moved <= 0;
      if (broken_) return;
      next += moved;
      size -= moved;
    }
  }

  template <class Value>
  void transfer_one(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      transfer_bytes(&value, sizeof value);
    } else {
      std::size_t count = value.size();
      transfer_one(count);
      if (broken_) return;
      value.resize(count);
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        transfer_bytes(value.data(), count * sizeof(typename Value::value_type));
      } else {
        for (auto& item : value) transfer_one(item);
      }
    }
  }
  void transfer_one(CellArray& array) { transfer(array.name, array.values); }
  void transfer_one(ListedGroup& group) {
    transfer(group.name, group.number, group.nodes, group.cells, group.boundary_of_cells, group.undefined_members);
  }
  void transfer_one(Reply& reply) {
    Listing& listing = reply.listing;
    transfer(reply.outcome, reply.message, listing.files, listing.nodes, listing.node_tags, listing.cells,
             listing.cell_nodes, listing.groups, listing.cell_arrays, listing.notes);
  }

  int descriptor_;
  bool sending_;
  bool broken_ = false;
};

/// Cuts the child off from the terminal, signal handlers, exit handlers and locale that it inherits.
void isolate(const ChildTask& task) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const int nowhere = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  for (const int number : {SIGINT, SIGTERM, SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGXCPU, SIGPIPE}) {
    static_cast<void>(std::signal(number, SIG_DFL));
  }
  static_cast<void>(std::atexit([] { _exit(EXIT_FAILURE); }));  // the last one registered runs first
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  if (task.cpu_seconds) {
    const rlimit time{*task.cpu_seconds, *task.cpu_seconds + 5};
    setrlimit(RLIMIT_CPU, &time);
  }
  std::locale::global(std::locale::classic());
}

Reply attempt(const ChildTask& task) {
  try {
    return {.outcome = Outcome::kListed, .listing = task.list()};
  } catch (const InputError& error) {
    return {Outcome::kBadInput, error.what()};
  } catch (const RunError& error) {
    return {Outcome::kFailed, error.what()};
  } catch (const std::exception& error) {
    const InputError refusal(task.source, "", fmt::format("{} gave up on this file ({})", task.library, error.what()),
                             "It is probably damaged: export it again");
    return {Outcome::kBadInput, refusal.what()};
  }
}

[[noreturn]] void serve(const ChildTask& task, int descriptor) noexcept {
  // Moved clear of the standard streams, in case the program was started with one of them closed.
  Channel channel(fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), true);
  isolate(task);
  Reply reply;
  // OpenMP would wait forever for this thread's pool, which a fork does not copy. A new thread has none.
  std::thread([&] { reply = attempt(task); }).join();
  channel.transfer(reply);
  _exit(EXIT_SUCCESS);
}

/// The signal that ended the child, or 0.
int reap(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

[[noreturn]] void explain_silence(const ChildTask& task, int signal) {
  if (signal == SIGINT || signal == SIGTERM) {
    throw RunError(fmt::format("{} was interrupted while working on {}", task.library, task.source.file), "");
  }
  if (signal == SIGKILL) {
    throw RunError(
        fmt::format("{} was killed while working on {}, probably for lack of memory", task.library, task.source.file),
        "Use a coarser mesh, or a machine with more memory");
  }
  if (signal == 0) {
    throw InputError(task.source, "", task.library + " quit before it gave a mesh",
                     "Remove any Exit command, and check that the file opens in " + task.library);
  }
  throw InputError(task.source, "", task.library + (signal == SIGXCPU ? " hung" : " crashed") + " on this file",
                   fmt::format("Check that it opens in {} itself, or export it again", task.library));
}

}  // namespace

Listing list_in_child(const ChildTask& task) {
  const auto cannot_start = [&] {
    return RunError(fmt::format("cannot start {}: {}", task.library, std::generic_category().message(errno)),
                    "Raise the limits on processes, open files or memory");
  };
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw cannot_start();
  Channel channel(ends[0], false);
  const pid_t child = fork();
  if (child == 0) serve(task, ends[1]);
  close(ends[1]);
  if (child < 0) throw cannot_start();

  Reply reply;
  try {
    channel.transfer(reply);
  } catch (...) {
    kill(child, SIGKILL);
    reap(child);
    throw;
  }
  const int signal = reap(child);
  if (channel.broken()) explain_silence(task, signal);
  if (reply.outcome == Outcome::kBadInput) throw InputError({}, "", reply.message, "");
  if (reply.outcome == Outcome::kFailed) throw RunError(reply.message, "");
  return std::move(reply.listing);
}

}  // namespace cleave
