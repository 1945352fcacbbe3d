#pragma once

#include <string>

#include "kernels/algebra/host_system.hpp"
#include "topology/exec/target.hpp"

namespace cleave::bench {

inline constexpr std::int64_t kBenchmarkIterations = 10'000;

struct RelaxationTiming {
  std::int64_t iterations = 0;  // that were timed
  double seconds = 0;           // for kBenchmarkIterations, at that rate
  std::string early_hash;       // of the displacements after the first few iterations
};

struct NetBenchmark {
  std::int64_t cables = 0;
  RelaxationTiming on_target, on_one_core;
};

/// Relaxes a prestressed square net of so many lines each way under a uniform load, as a run does. A CPU stops after
/// a second: it would take many minutes over the larger nets, at a rate that does not change.
NetBenchmark benchmark_net(int lines, const Target& target);

/// The equations of a frame of so many bays and storeys, fixed at its base and loaded down and sideways.
algebra::HostSystem plane_frame_system(int bays, int storeys);
algebra::HostSystem space_frame_system(int bays, int storeys);

}  // namespace cleave::bench
