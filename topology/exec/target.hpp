#pragma once

#include <cstdint>
#include <string>

/// Marks a function of the checking back end. Only the tests define those, so users do not build them.
#define CLEAVE_TESTS_ONLY [[gnu::weak]]

namespace cleave {

enum class Schedule { kTiled, kColored };

/// Where and how to compute. None of it changes a result.
struct Target {
  enum class Device {
    kAuto,
    kCpu,
    kCuda,
    kChecking,  // a slow CPU back end for tests: shuffled launches, checked bounds, poisoned memory
  };
  Device device = Device::kAuto;
  int cuda_index = -1;  // -1: the first GPU that works
  int threads = 0;      // 0: as many as OpenMP offers
  Schedule schedule = Schedule::kTiled;
  bool profile = false;            // time each kernel, which slows a GPU down
  std::uint32_t shuffle_seed = 1;  // of the checking back end
  std::string note;                // why kAuto passed a GPU over, if it did
  int ranks = 1;                   // processes, each with a device of its own
  int ranks_on_host = 1;           // of those, on this machine
  int rank_on_host = 0;            // those of one machine take its GPUs in turn
};

/// Replaces kAuto, the GPU's index and the thread count by what this machine has.
/// Throws InputError if CUDA is asked for and no GPU works.
Target resolve_target(Target wish);

/// "cpu", or "cuda:0 (NVIDIA H100 80GB HBM3)", for a resolved target.
std::string describe_device(const Target& target);

inline const char* schedule_name(Schedule schedule) { return schedule == Schedule::kTiled ? "tiled" : "colored"; }

/// The memory that a resolved target has free for the solver's arrays.
std::int64_t free_device_bytes(const Target& target);

}  // namespace cleave
