#pragma once

#include <atomic>

namespace cleave::cli {

/// Makes SIGINT and SIGTERM end the program with status 130, and turns a closed pipe or a file-size limit into a failed
/// write, which can be reported.
void handle_signals();

/// From now on the first SIGINT, SIGTERM or SIGHUP only sets the flag returned. A later one still ends the program.
const std::atomic<bool>& defer_interrupts();

/// Makes SIGUSR1 and SIGUSR2 set that flag too. mpirun passes those on, where it follows a SIGTERM with a SIGKILL.
void stop_on_user_signals();

/// Sets that flag.
void ask_to_stop();

}  // namespace cleave::cli
