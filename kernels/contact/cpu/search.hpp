#pragma once

#include "kernels/contact/changes.hpp"
#include "kernels/math/rough_pack.hpp"
#include "topology/exec/cpu.hpp"

// How a CPU lists the pairs: with a segment in each lane of a vector, since it could not predict which are near.
namespace cleave::contact {

/// Threads must take turns at the list, so each adds many at once.
[[gnu::flatten, gnu::noinline]] inline void visit_run(std::int32_t first, std::int32_t end,
                                                      const SelectNearChanges<CpuExec>& work) {
  const auto are_near = [&](std::int32_t from, std::int32_t to) {
    return bits_where(from, to, [&](std::int32_t face) { return work.is_near(face); });
  };
  take_chosen(first, end, are_near, [&](std::span<const std::int32_t> faces) {
    if (!faces.empty()) work.select(faces.data(), static_cast<std::int32_t>(faces.size()));
  });
}

[[gnu::flatten, gnu::noinline]] inline void visit_run(std::int32_t first, std::int32_t end,
                                                      const FileSegments<CpuExec>& work) {
  constexpr int kAtOnce = 32;
  for (; first + kAtOnce <= end; first += kAtOnce) work.take<kAtOnce>(first);
  for (; first < end; ++first) work(first);
}

[[gnu::flatten, gnu::noinline]] inline void visit_run(std::int32_t first, std::int32_t end,
                                                      const ListAllPairs<CpuExec>& work) {
  for (std::int32_t item = first; item < end; ++item) work.take<RoughPack>(item);
}

/// It too adds many at once.
[[gnu::flatten, gnu::noinline]] inline void visit_run(std::int32_t first, std::int32_t end,
                                                      const AppendPairs<CpuExec>& work) {
  constexpr int kAtOnce = 256;
  PairWord words[kAtOnce + PairWriter::kWordsOfLonePair];
  std::int32_t count = 0;
  PairWriter writer;
  for (std::int32_t item = first; item < end; ++item) {
    work.for_each_new_pair<RoughPack>(item, [&](Pair pair) {
      writer.add(pair, [&](PairWord word) { words[count++] = word; });
      if (count < kAtOnce) return;
      work.append(words, std::exchange(count, 0));
      writer = {};
    });
  }
  if (count > 0) work.append(words, count);
}

}  // namespace cleave::contact
