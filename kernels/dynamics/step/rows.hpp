#pragma once

#include "kernels/dynamics/step/obstacle_motion.hpp"
#include "topology/exec/array.hpp"
#include "topology/exec/exact_sum.hpp"
#include "topology/exec/launch.hpp"

// The rows of measured steps wait on the device, in a ring, until the host collects them.

namespace cleave::dynamics {

template <class X>
struct RowsView {
  View<SharedSum, X> sums;  // the ledger's, then the components of each boundary's force
  View<double, X> totals;
  View<ObstacleReading, X> obstacles;
  View<ProbeValues, X> probes;
  View<const Probe, X> probe_places;
  int sum_count, obstacle_count, probe_count;
  const std::int32_t* rows;

  [[nodiscard]] CLEAVE_HD std::int64_t row() const { return *rows % kWaitingRows; }
};

/// Launches work that returns its terms of the ledger. Only a measured step adds them up, into `sums`.
/// `count` is a number or an Extent.
template <bool kMeasure, class X, class Count, class Work>
void launch_with_terms(X& exec, const char* name, Count count, const Work& work, [[maybe_unused]] SharedSum* sums) {
  if constexpr (kMeasure) {
    exec.sum(name, Extent{count}, work, sums);
  } else {
    exec.for_each(name, count, work);
  }
}

/// `S` is the step's view, of a plane body or of a solid.
template <class S, class X>
struct MoveObstacles {
  S s;
  RowsView<X> rows;

  CLEAVE_HD void operator()(int obstacle) const {
    const ObstacleReading reading = move_obstacle(s, obstacle);
    if (s.clock.measuring) rows.obstacles[rows.row() * rows.obstacle_count + obstacle] = reading;
  }
};

template <class X>
struct CloseRow {
  RowsView<X> rows;

  CLEAVE_HD void operator()(int sum) const { rows.totals[rows.row() * rows.sum_count + sum] = rows.sums[sum].take(); }
};

}  // namespace cleave::dynamics
