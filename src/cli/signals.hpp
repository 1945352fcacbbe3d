#pragma once

#include <atomic>

namespace cleave::cli {

/// Makes SIGINT, SIGTERM, SIGUSR1 and SIGUSR2 end the program with status 130, and turns a closed pipe or a file-size
/// limit into a failed write, which can be reported.
void handle_signals();

/// From now on the first of those, or SIGHUP, only sets the flag returned. A later SIGINT or SIGTERM still ends the
/// program.
const std::atomic<bool>& defer_interrupts();

}  // namespace cleave::cli
