#pragma once

#include <atomic>

#include "topology/exec/ranks.hpp"
#include "topology/exec/target.hpp"

namespace cleave::ranks {

/// The life of any rank but the first: it takes steps as that one says, until it is dismissed. `wish` gives its threads
/// and its GPU. Once `stop` is set, it asks for the run to stop. If this throws, the caller must end all the ranks.
void follow(Ranks& ranks, Target wish, const std::atomic<bool>& stop);

}  // namespace cleave::ranks
