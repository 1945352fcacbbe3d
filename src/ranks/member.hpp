#pragma once

#include <optional>

#include "src/ranks/shares.hpp"
#include "topology/exec/target.hpp"

namespace cleave::ranks {

/// What a rank has to tell since it last did. Its ids are the whole's.
struct Report {
  dynamics::Events events;
  std::vector<std::int32_t> probes;  // those that its measurements have
  struct {
    double working = 0, waiting = 0;  // seconds
    std::int64_t sent_bytes = 0, peak_host_bytes = 0;
    bool is_asked_to_stop = false;
  } effort;
};

/// One rank's engine. Every rank makes the same calls, in the same order. A step is not taken if the parts must first
/// be dealt again, which all ranks find alike.
class Member {
 public:
  Member(Ranks& ranks, Hand hand, const Target& target);
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;
  ~Member() = default;

  void advance(Step steps);
  void advance_measured();
  std::optional<Share> advance_observed();
  Share state();
  Report report();
  dynamics::Distortion distortion(double horizon, double unit, double limit);

  [[nodiscard]] const dynamics::Engine& engine() const { return *engine_; }
  [[nodiscard]] const Usage& usage() const { return engine_->usage(); }

 private:
  template <class Work>
  void timed(const Work& work);

  Ranks& ranks_;
  Hand hand_;
  std::unique_ptr<dynamics::Engine> engine_;
  Report report_;
};

}  // namespace cleave::ranks
