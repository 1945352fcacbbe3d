#pragma once

#include "kernels/dynamics/engine/state.hpp"
#include "kernels/dynamics/step/tables.hpp"
#include "kernels/dynamics/step/views.hpp"

namespace cleave::dynamics {

/// The supports, loads and obstacles on a device. Amplitudes are evaluated on the host, a window of steps ahead.
template <class X>
class Drives {
 public:
  Drives(X& exec, const Problem& problem, SiteTables& tables, const State& start)
      : drives_(problem.boundaries),
        dt_(problem.time_step),
        wave_speed_(problem.obstacles.empty() ? 0 : fastest_bar_wave(problem)),
        boundary_count_(static_cast<std::int32_t>(problem.boundaries.size())),
        sampled_until_(start.step),
        sites_(exec, std::move(tables.driven)),
        actions_(exec, std::move(tables.actions)),
        obstacles_(exec, tabulate_obstacles(problem)),
        obstacle_motion_(exec, start.obstacles),
        obstacle_force_(Array<SharedSum, X>::zeros(exec, 2 * problem.obstacles.size())),
        dashpots_(exec, place_dashpots(problem, start)) {
    for (const Obstacle& obstacle : problem.obstacles) drives_.push_back({obstacle.amplitude});
    const bool varies = std::ranges::any_of(
        drives_, [](const Drive& drive) { return drive.amplitude || drive.begin > 0 || !std::isinf(drive.end); });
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
  [[nodiscard]] std::int32_t site_count() const { return sites_.size() - 1; }
  [[nodiscard]] std::vector<ObstacleMotion> obstacle_motion() const { return obstacle_motion_.download(); }

  [[nodiscard]] std::vector<DashpotState> dashpot_states() const {
    std::vector<DashpotState> states(dashpots_.size());
    std::ranges::transform(dashpots_.download(), states.begin(), &PlacedDashpot::state);
    return states;
  }

  [[nodiscard]] DrivesView<X> view(View<SharedSum, X> boundary_force) const {
    return {sites_.read(),   actions_.read(),        samples_.read(),  obstacles_.read(), obstacle_motion_.view(),
            boundary_force,  obstacle_force_.view(), dashpots_.view(), dashpots_.size(),  site_count(),
            boundary_count_, obstacles_.size(),      window_ - 1,      wave_speed_};
  }

 private:
  static std::vector<PlacedDashpot> place_dashpots(const Problem& problem, const State& start) {
    std::vector<PlacedDashpot> placed;
    for (const Dashpot& dashpot : problem.dashpots) {
      const DashpotState state = start.dashpots.empty() ? DashpotState{} : start.dashpots[placed.size()];
      placed.push_back({dashpot.resistance, state, dashpot.boundary});
    }
    return placed;
  }

  void sample(Step first, Step count) {
    std::vector<DriveSample> values(count * drives_.size());
    for (std::size_t k = 0; k < values.size(); ++k) {
      values[k] = sample_drive(drives_[k % drives_.size()], first + static_cast<Step>(k / drives_.size()), dt_);
    }
    samples_.upload(values, first % window_ * drives_.size());
  }

  std::vector<Drive> drives_;
  double dt_, wave_speed_;
  std::int32_t boundary_count_;
  Step sampled_until_;
  Step window_ = 1;
  Array<DrivenSite, X> sites_;
  Array<Action, X> actions_;
  Array<DriveSample, X> samples_;
  Array<ObstacleShape, X> obstacles_;
  Array<ObstacleMotion, X> obstacle_motion_;
  Array<SharedSum, X> obstacle_force_;
  Array<PlacedDashpot, X> dashpots_;
};

}  // namespace cleave::dynamics
