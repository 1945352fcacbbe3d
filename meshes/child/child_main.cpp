#include "meshes/child/child_main.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "meshes/child/child_program.hpp"
#include "meshes/exodus/blocks_and_sets.hpp"
#include "meshes/gmsh/med_file.hpp"
#include "meshes/gmsh/meshing.hpp"
#include "meshes/vtk/data_set.hpp"

namespace cleave {
namespace {

void isolate() {
  // If the parent has died already, the greeting fails.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  fcntl(kChildDescriptor, F_SETFD, FD_CLOEXEC);  // a command that a script leaves running must not hold it open
  dup2(STDOUT_FILENO, STDERR_FILENO);            // which is /dev/null
  static_cast<void>(std::atexit([] { _exit(EXIT_FAILURE); }));  // the last one registered runs first
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
}

Listing list_with_library(const ChildTask& task) {
  if (task.format == ChildTask::Format::kGeometry) return gmsh::mesh_and_list(task);
  if (task.format == ChildTask::Format::kMed) return gmsh::read_and_list_med(task);
  if (task.format == ChildTask::Format::kExodus) return exodus::read_and_list(task);
  return vtk::read_and_list(task);
}

[[noreturn]] void serve() noexcept {
  isolate();
  const Channel channel(kChildDescriptor);
  ChildTask task;
  if (!channel.send_greeting() || !channel.receive(task)) _exit(EXIT_FAILURE);
  if (task.cpu_seconds) {
    const rlimit time{*task.cpu_seconds, *task.cpu_seconds + 5};
    setrlimit(RLIMIT_CPU, &time);
  }
  _exit(channel.send(reply_to(task, list_with_library)) ? EXIT_SUCCESS : EXIT_FAILURE);
}

}  // namespace

ChildReply reply_to(const ChildTask& task, Listing (*list)(const ChildTask&)) {
  using enum ChildReply::Outcome;
  try {
    return {.outcome = kListed, .listing = list(task)};
  } catch (const InputError& error) {
    return {kBadInput, error.what()};
  } catch (const RunError& error) {
    return {kFailed, error.what()};
  } catch (const std::exception& error) {
    const InputError refusal({task.file}, "", fmt::format("{} gave up on this file ({})", task.library(), error.what()),
                             "It is probably damaged: export it again");
    return {kBadInput, refusal.what()};
  }
}

void serve_if_child(int argc, char** argv) {
  if (argc == 2 && argv[1] == kChildFlag) serve();
  use_this_program_as_child();
}

}  // namespace cleave
