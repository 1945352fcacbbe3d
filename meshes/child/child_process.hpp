#pragma once

#include "meshes/child/child_task.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave {

/// Far longer than reading a sound file of this size takes.
constexpr std::size_t seconds_to_read(std::size_t bytes) { return 60 + (bytes >> 19); }

/// Does the task in a child process, in the C locale and with no terminal, so that a library that crashes, hangs,
/// prints or exits on a bad file does no harm. Errors thrown there are thrown again here. Any number of threads may
/// call this at once.
Listing list_in_child(const ChildTask& task);

}  // namespace cleave
