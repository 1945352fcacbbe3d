#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "topology/exec/target.hpp"

namespace cleave {

inline Target cpu_target(Schedule schedule = Schedule::kTiled, int threads = 1) {
  return {.device = Target::Device::kCpu, .threads = threads, .schedule = schedule};
}

inline Target checking_target(Schedule schedule, std::uint32_t seed) {
  return {.device = Target::Device::kChecking, .threads = 1, .schedule = schedule, .shuffle_seed = seed};
}

inline Target cuda_target(Schedule schedule) {
  return resolve_target({.device = Target::Device::kCuda, .schedule = schedule});
}

/// The published method on one thread, which every other target must match.
inline Target reference_target() { return cpu_target(Schedule::kColored); }

inline std::vector<Target> other_host_targets(std::uint32_t seed = 1) {
  return {cpu_target(Schedule::kColored, 3), cpu_target(Schedule::kTiled), cpu_target(Schedule::kTiled, 3),
          checking_target(Schedule::kColored, seed), checking_target(Schedule::kTiled, seed)};
}

inline std::vector<Target> cuda_targets() { return {cuda_target(Schedule::kColored), cuda_target(Schedule::kTiled)}; }

inline bool has_gpu() { return resolve_target({}).device == Target::Device::kCuda; }

inline std::string label(const Target& target) {
  return fmt::format("{}, {}, {} threads", describe_device(target), schedule_name(target.schedule), target.threads);
}

}  // namespace cleave
