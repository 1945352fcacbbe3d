#pragma once

#include <future>
#include <memory>
#include <span>

#include "kernels/dynamics/engine/state.hpp"
#include "topology/exec/launch.hpp"

namespace cleave::dynamics {

/// What one measured step found.
struct Measurement {
  Step step = 0;
  std::array<double, kLedgerSums> sums{};
  std::vector<Vec3> boundary_forces;  // on the body; then those of the contact rules that are reported
  std::vector<ObstacleReading> obstacles;
  std::vector<ProbeValues> probes;
};

/// An input facet, and the first step in which it is inserted, or broken.
struct CrackEvent {
  Step step;
  FacetId facet;
};

/// What has happened since the last take_events, each list in the order of its steps. Within a step, cracks come as
/// the threads found them. The first call also gives those of the starting state.
struct Events {
  std::vector<Measurement> measurements;
  std::vector<CrackEvent> inserted;
  std::vector<CrackEvent> broken;
  /// Set if ranks share the steps. The facets are then those of this part, and whenever it is a new one, the lists have
  /// all its cracks so far. Only the first rank has the probes.
  std::shared_ptr<const Problem> part{};
};

/// A step's state as files show it: its velocity is the mean of the two half steps', and it has no `work`.
struct Observation {
  State state;
  std::vector<std::array<float, 3>>
      traction;  // for each cohesive element, the magnitude at each point; in a solid, their mean
};

/// How stiff the elements have become whose laws allow large strains. See MeasureDistortion.
struct Distortion {
  double highest;
  ElementId beyond_limit;  // one of the input's, or kNone
};

/// For a result of Stepping that needs no further work.
template <class T>
std::future<T> ready(T value) {
  std::promise<T> promise;
  promise.set_value(std::move(value));
  return promise.get_future();
}

/// What a run needs of whatever takes its steps. The `advance` calls may return before their steps are done. The
/// futures are deferred: most renumbering is left to whichever thread asks for the result, while the problem lives.
class Stepping {
 public:
  Stepping() = default;
  Stepping(const Stepping&) = delete;
  Stepping& operator=(const Stepping&) = delete;
  virtual ~Stepping() = default;

  /// The next step to be taken.
  [[nodiscard]] virtual Step step() const = 0;
  virtual void advance(Step steps) = 0;
  /// One step, which also makes a Measurement. Measuring changes no bit of the motion.
  virtual void advance_measured() = 0;
  virtual std::future<Observation> advance_observed() = 0;
  virtual std::future<State> state() = 0;
  /// Waits for every step so far.
  virtual Events take_events() = 0;
  virtual Distortion distortion(double horizon, double unit, double limit) = 0;

  [[nodiscard]] virtual int colors() const = 0;
  /// The time that advance_observed has spent on copying, as against stepping.
  [[nodiscard]] virtual double snapshot_seconds() const = 0;
  virtual Usage& usage() = 0;
};

/// Steps a problem on one device, by one schedule. If that is a rank's part, all ranks must make the same calls.
class Engine : public Stepping {
 public:
  virtual void wait() = 0;
  /// Stops every node, as kinetic damping does. The next step starts from rest, as step 0 would.
  virtual void halt() = 0;
  /// Whether the ranks' parts must be dealt again before the next step. See kernels/halo/drift.hpp.
  virtual bool has_outrun_ghosts() = 0;

  /// Insertion without mechanics, for tests and benchmarks: gives each input facet a batch...
  virtual void plan_cuts(std::span<const std::uint8_t> facet_to_batch) = 0;
  /// ...and inserts those of one batch that may crack.
  virtual void cut(int batch) = 0;
  virtual Labels nodes() = 0;
  /// For each node in the canonical numbering.
  virtual std::vector<double> node_masses() = 0;
};

}  // namespace cleave::dynamics
