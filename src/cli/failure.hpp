#pragma once

#include <functional>
#include <string>

#include "src/cli/request.hpp"

namespace cleave::cli {

/// Returns the command's status, or tells what it has thrown. `where` goes before that.
ExitStatus tell_if_failed(const std::function<ExitStatus()>& command, const std::string& where = "");

}  // namespace cleave::cli
