#pragma once

#include "src/model/model.hpp"
#include "topology/exec/target.hpp"

namespace cleave {

/// The most that a run can need, in bytes: every facet that may crack has cracked.
struct MemoryNeed {
  std::int64_t solver = 0;  // on the device that steps, which may be the CPU
  std::int64_t host = 0;    // beside that: the model, set-up and frames
  int processes = 1;        // that share what the host gives
};

MemoryNeed memory_need(const Problem& problem, Schedule schedule);
/// One in so many steps of the heat is kept for its replay, so that they fit in about 2 GB.
Step replay_stride(const heat::Problem& heat);
/// The most of any stage. A direct solver checks the room for its factors itself.
MemoryNeed memory_need(const Model& model, Schedule schedule);
/// The same for the first rank's machine and its GPU, if the ranks of a resolved target share the steps.
MemoryNeed memory_need(const Model& model, const Target& target);

/// Throws RunError, with what is needed and what there is, if a run would not fit a resolved target.
void require_memory(const Problem& problem, const Target& target);
void require_memory(const MemoryNeed& need, const Target& target);

}  // namespace cleave
