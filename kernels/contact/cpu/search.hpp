#pragma once

#include "kernels/contact/changes.hpp"
#include "kernels/math/rough_pack.hpp"
#include "topology/exec/cpu.hpp"

// How a CPU lists the pairs: with a segment in each lane of a vector, since it could not predict which are near.
namespace cleave::contact {

[[gnu::flatten, gnu::noinline]] inline void visit_run(std::int32_t first, std::int32_t end,
                                                      const FileSegments<CpuExec>& work) {
  constexpr int kAtOnce = 32;
  for (; first + kAtOnce <= end; first += kAtOnce) work.take<kAtOnce>(first);
  for (; first < end; ++first) work(first);
}

template <class Work>
requires std::same_as<Work, ListAllPairs<CpuExec>> || std::same_as<Work, AppendPairs<CpuExec>>
[[gnu::flatten, gnu::noinline]] void visit_run(std::int32_t first, std::int32_t end, const Work& work) {
  for (std::int32_t item = first; item < end; ++item) work.template take<RoughPack>(item);
}

}  // namespace cleave::contact
