#pragma once

#include "kernels/contact/changes.hpp"
#include "kernels/math/pack_lanes.hpp"
#include "topology/exec/cpu.hpp"

// How a CPU lists the pairs: with a segment in each lane of a vector, since it could not predict which are near.
namespace cleave::contact {

[[gnu::flatten, gnu::noinline]] inline void visit_run(std::int32_t first, std::int32_t end,
                                                      const ListAllPairs<CpuExec>& work) {
  for (std::int32_t item = first; item < end; ++item) work.take<Pack4>(item);
}

[[gnu::flatten, gnu::noinline]] inline void visit_run(std::int32_t first, std::int32_t end,
                                                      const AppendPairs<CpuExec>& work) {
  for (std::int32_t item = first; item < end; ++item) work.take<Pack4>(item);
}

}  // namespace cleave::contact
