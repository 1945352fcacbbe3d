#pragma once

#include "kernels/dynamics/engine/amplitudes.hpp"
#include "kernels/dynamics/engine/state.hpp"
#include "kernels/dynamics/step/obstacle_motion.hpp"
#include "kernels/dynamics/step/tables.hpp"
#include "kernels/dynamics/step/views.hpp"

namespace cleave::dynamics {

/// The supports, loads and obstacles on a device.
template <class X>
class Drives {
 public:
  Drives(X& exec, const Problem& problem, SiteTables& tables, const State& start)
      : amplitudes(exec, problem, start.step),
        wave_speed_(problem.obstacles.empty() ? 0 : fastest_bar_wave(problem)),
        boundary_count_(static_cast<std::int32_t>(problem.boundaries.size())),
        site_count_(tables.own_driven),
        sites_(exec, std::move(tables.driven)),
        actions_(exec, std::move(tables.actions)),
        obstacles_(exec, tabulate_obstacles<Vec2>(problem)),
        obstacle_motion_(exec, start.obstacles),
        obstacle_force_(Array<SharedSum, X>::zeros(exec, 2 * problem.obstacles.size())),
        dashpots_(exec, place_dashpots(problem, start)) {}

  [[nodiscard]] std::int32_t site_count() const { return site_count_; }
  [[nodiscard]] std::int32_t action_count() const { return actions_.size(); }
  [[nodiscard]] std::vector<ObstacleMotion> obstacle_motion() const { return obstacle_motion_.download(); }

  [[nodiscard]] std::vector<DashpotState> dashpot_states() const {
    std::vector<DashpotState> states(dashpots_.size());
    std::ranges::transform(dashpots_.download(), states.begin(), &PlacedDashpot::state);
    return states;
  }

  [[nodiscard]] DrivesView<X> view(View<SharedSum, X> boundary_force) const {
    return {sites_.read(),
            actions_.read(),
            amplitudes.samples(),
            obstacles_.read(),
            obstacle_motion_.view(),
            boundary_force,
            obstacle_force_.view(),
            dashpots_.view(),
            dashpots_.size(),
            site_count_,
            sites_.size() - 1,
            boundary_count_,
            obstacles_.size(),
            amplitudes.window_mask(),
            wave_speed_};
  }

  Amplitudes<X> amplitudes;

 private:
  static std::vector<PlacedDashpot> place_dashpots(const Problem& problem, const State& start) {
    std::vector<PlacedDashpot> placed;
    for (const Dashpot& dashpot : problem.dashpots) {
      const DashpotState state = start.dashpots.empty() ? DashpotState{} : start.dashpots[placed.size()];
      const auto [normal, shear] = dashpot.resistance;
      placed.push_back({{normal.x, normal.y, shear.x}, state, dashpot.boundary});
    }
    return placed;
  }

  double wave_speed_;
  std::int32_t boundary_count_, site_count_;
  Array<DrivenSite, X> sites_;
  Array<Action, X> actions_;
  Array<ObstacleShape, X> obstacles_;
  Array<ObstacleMotion, X> obstacle_motion_;
  Array<SharedSum, X> obstacle_force_;
  Array<PlacedDashpot, X> dashpots_;
};

}  // namespace cleave::dynamics
