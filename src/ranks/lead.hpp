#pragma once

#include "src/ranks/balance.hpp"
#include "src/ranks/crew.hpp"

namespace cleave::ranks {

/// Steps a problem on all the ranks, with the bits that one would give. It lives on rank 0, which also has a part.
class Lead final : public dynamics::Stepping {
 public:
  /// `target` must be resolved. `crew` and `problem` must outlive it.
  Lead(Crew& crew, const Problem& problem, const dynamics::State& start, Target target);
  Lead(const Lead&) = delete;
  Lead& operator=(const Lead&) = delete;
  ~Lead() override;

  [[nodiscard]] Step step() const override { return own_->engine().step(); }
  void advance(Step steps) override;
  void advance_measured() override;
  std::future<dynamics::Observation> advance_observed() override;
  std::future<dynamics::State> state() override;
  dynamics::Events take_events() override;
  dynamics::Distortion distortion(double horizon, double unit, double limit) override;
  [[nodiscard]] int colors() const override { return own_->engine().colors(); }
  [[nodiscard]] double snapshot_seconds() const override { return snapshot_seconds_; }
  Usage& usage() override;

  /// Takes the state back and deals it again. Unless it `rebalances`, each rank keeps its sites and gets new ghosts.
  void deal_again(bool rebalances);

 private:
  void deal(const dynamics::State& state);
  void drop_hands();
  void renew_ghosts();
  std::vector<Share> gather(Share own);
  void collect_reports();
  void add_events(std::vector<Report> reports);

  Crew& crew_;
  const Problem& problem_;
  Target target_;
  int ranks_;
  std::vector<std::int32_t> site_to_rank_;
  double leeway_ = 0, most_leeway_ = 0;
  std::unique_ptr<Member> own_;
  Balance balance_;
  dynamics::Events events_;
  Usage earlier_, usage_;
  Sharing sharing_;
  std::vector<std::int64_t> sent_bytes_;
  Step first_step_;
  double snapshot_seconds_ = 0;
};

}  // namespace cleave::ranks
