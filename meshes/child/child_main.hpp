#pragma once

#include "meshes/child/channel.hpp"

namespace cleave {

/// In a process that list_in_child() started, does the task and never returns. A program that calls this first in
/// main() serves as its own child, and so needs no `cleave-mesh-reader`.
void serve_if_child(int argc, char** argv);

/// What `list` makes of the task, or what it throws.
ChildReply reply_to(const ChildTask& task, Listing (*list)(const ChildTask&));

}  // namespace cleave
