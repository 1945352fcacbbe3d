#pragma once

#include <string>
#include <vector>

namespace cleave::cli {

/// The whole command, given the words after its name. It takes over the process's signals. Gives the exit status.
int run_program(const std::vector<std::string>& words);

}  // namespace cleave::cli
