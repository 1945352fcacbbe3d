#pragma once

#include <filesystem>

namespace cleave {

/// The program to start as a child: this one if it can serve, and else `cleave-mesh-reader`. Throws RunError if there
/// is none.
std::filesystem::path find_child_program();

/// Says that this program's main() calls serve_if_child().
void use_this_program_as_child();

}  // namespace cleave
