#pragma once

#include <algorithm>
#include <vector>

#include "kernels/dynamics/engine/state.hpp"
#include "kernels/dynamics/part.hpp"
#include "topology/exec/array.hpp"

namespace cleave::dynamics {

inline bool has_varying_drives(const Problem& problem) {
  if (problem.part != nullptr) return problem.part->whole.has_varying_drives;
  const auto varies = [](const Drive& drive) { return drive.amplitude || drive.begin > 0 || !std::isinf(drive.end); };
  return std::ranges::any_of(problem.boundaries, varies) ||
         std::ranges::any_of(problem.obstacles, [](const Obstacle& own) { return own.amplitude != nullptr; });
}

/// Those of the boundaries and then the obstacles, on a device. They are evaluated on the host, a window of steps
/// ahead. Of several ranks the first does that for all.
template <class X>
class Amplitudes {
 public:
  Amplitudes(X& exec, const Problem& problem, Step start)
      : ranks_(problem.part != nullptr ? problem.part->ranks : nullptr),
        drives_(problem.boundaries),
        dt_(problem.time_step),
        sampled_until_(start) {
    for (const Obstacle& obstacle : problem.obstacles) drives_.push_back({obstacle.amplitude});
    const bool varies = has_varying_drives(problem);
    window_ = varies ? kDriveWindow : 1;
    samples_ = {exec, window_ * drives_.size()};
    if (!varies) sample(0, 1);
  }

  /// Makes sure that the device has the amplitudes of the steps before `end`. None is evaluated beyond that.
  /// `end` must be within kDriveWindow of the next step.
  void prepare(Step end) {
    while (window_ > 1 && sampled_until_ < end) {
      const Step count = std::min(end - sampled_until_, window_ - sampled_until_ % window_);
      sample(sampled_until_, count);
      sampled_until_ += count;
    }
  }

  [[nodiscard]] bool is_prepared(Step end) const { return end <= sampled_until_; }

  /// For each step of a window that wraps around.
  [[nodiscard]] View<const DriveSample, X> samples() const { return samples_.read(); }
  [[nodiscard]] Step window_mask() const { return window_ - 1; }

 private:
  void sample(Step first, Step count) {
    std::vector<DriveSample> values(count * drives_.size());
    for (std::size_t k = 0; k < values.size(); ++k) {
      values[k] = sample_drive(drives_[k % drives_.size()], first + static_cast<Step>(k / drives_.size()), dt_);
    }
    if (ranks_ != nullptr) ranks_->broadcast(std::as_writable_bytes(std::span(values)));
    samples_.upload(values, first % window_ * drives_.size());
  }

  Ranks* ranks_;
  std::vector<Drive> drives_;
  double dt_;
  Step sampled_until_;
  Step window_ = 1;
  Array<DriveSample, X> samples_;
};

}  // namespace cleave::dynamics
