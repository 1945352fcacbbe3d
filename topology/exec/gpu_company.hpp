#pragma once

#include <cstdlib>
#include <string>
#include <utility>

namespace cleave {

/// How many runs step on one GPU at once. Any more wait for one of those to end.
inline constexpr int kGpuLanes = 16;

/// While it lives, the back ends that this thread makes leave room on their GPU for those of other threads. That
/// changes no result.
class GpuCompany {
 public:
  explicit GpuCompany(bool is_kept) : before_(std::exchange(flag(), is_kept)) {}
  GpuCompany(const GpuCompany&) = delete;
  GpuCompany& operator=(const GpuCompany&) = delete;
  ~GpuCompany() { flag() = before_; }

  static bool is_kept() { return flag(); }

  /// Has the driver open a hardware queue for each lane, since streams that share one wait for each other. It has an
  /// effect only before the process first uses a GPU, and no other thread may read the environment meanwhile.
  static void ask_for_queues() {
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", std::to_string(kGpuLanes).c_str(), 0);  // NOLINT(concurrency-mt-unsafe)
  }

 private:
  static bool& flag() {
    thread_local bool is_kept = false;
    return is_kept;
  }

  bool before_;
};

}  // namespace cleave
