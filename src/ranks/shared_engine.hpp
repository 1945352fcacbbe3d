#pragma once

#include <optional>

#include "kernels/dynamics/engine/engine.hpp"
#include "src/ranks/balance.hpp"
#include "topology/exec/peers.hpp"
#include "topology/exec/target.hpp"

namespace cleave::ranks {

/// Steps one rank's part of a problem, and deals the parts again when that is due. Together the ranks give the bits
/// that one would. Each makes the same calls, and gets its share of each state, which is ready at once.
class SharedEngine final : public dynamics::Stepping {
 public:
  /// `start` is a share, whose part has all that `problem` lacks. `target` must be resolved.
  SharedEngine(const Problem& problem, const dynamics::State& start, Target target);

  [[nodiscard]] Step step() const override { return engine_->step(); }
  void advance(Step steps) override;
  void advance_measured() override;
  std::future<dynamics::Observation> advance_observed() override;
  std::future<dynamics::State> state() override;
  dynamics::Events take_events() override;
  dynamics::Distortion distortion(double horizon, double unit, double limit) override;
  [[nodiscard]] int colors() const override { return engine_->colors(); }
  [[nodiscard]] double snapshot_seconds() const override { return snapshot_seconds_; }
  Usage& usage() override;

  /// Unless it `rebalances`, each rank keeps its sites and gets new ghosts.
  void deal_again(bool rebalances);

 private:
  struct Effort {
    double working = 0, waiting = 0;  // seconds
    std::int64_t sent_bytes = 0;
    double growth = 1;  // see Balance::add
  };

  void start_engine(dynamics::State start);
  dynamics::State own_share();
  void renew_ghosts_if_outrun();
  template <class Work>
  void timed(const Work& work);
  void collect_events();
  void give_probes_to_first(std::vector<dynamics::Measurement>& measurements) const;
  void compare_efforts();

  Peers peers_;
  Target target_;
  double time_step_;
  double leeway_ = 0, most_leeway_ = 0;
  std::shared_ptr<const Problem> part_;
  std::optional<Problem> finer_;  // that part with a substep for its step, if there are any
  std::unique_ptr<dynamics::Engine> engine_;
  Balance balance_;
  std::size_t cracks_when_dealt_ = 0, cracks_told_ = 0;  // of this part; its engine tells of those from before too
  dynamics::Events events_;
  Effort effort_;  // since the ranks last compared theirs
  Usage earlier_, usage_;
  Sharing sharing_;
  std::vector<std::int64_t> sent_bytes_;
  Step first_step_;
  double snapshot_seconds_ = 0;
};

}  // namespace cleave::ranks
