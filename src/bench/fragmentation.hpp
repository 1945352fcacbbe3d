#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "topology/exec/target.hpp"

namespace cleave::bench {

struct FragmentationRun {
  std::string name;
  double element_steps_per_second = 0;
  double cut_share = 0;  // of the inner facets, at the end
  std::string state_hash;
};

struct FragmentationBenchmark {
  std::int64_t elements = 0;
  std::vector<FragmentationRun> runs;
};

/// Whole runs of the expanding plate, `scale` times as wide, in several settings. With a `solid_order` they are of the
/// expanding cube.
FragmentationBenchmark benchmark_fragmentation(const Target& target, int scale, int solid_order = 0);

}  // namespace cleave::bench
