#pragma once

#include <functional>

#include "src/ranks/post.hpp"

namespace cleave::ranks {

/// The other ranks, as the first sees them. Each of them must `follow`.
class Crew {
 public:
  /// `on_stop` is called when one of them has been asked to stop.
  Crew(Ranks& ranks, std::function<void()> on_stop) : ranks_(ranks), on_stop_(std::move(on_stop)) {}

  [[nodiscard]] Ranks& ranks() const { return ranks_; }
  void note_stop() const { on_stop_(); }

  /// Gives the order, and does rank 0's side of it.
  template <class Work>
  void carry_out(const Order& order, const Work& own_side) {
    CLEAVE_EXPECT(is_listening_);
    is_listening_ = false;
    pass_on(ranks_, order);
    own_side();
    is_listening_ = true;
  }

  /// False once rank 0 has failed in the middle of an order. The others then wait for it, and must be ended by force.
  [[nodiscard]] bool is_listening() const { return is_listening_; }
  void dismiss() {
    carry_out({Order::kEnd}, [] {});
  }

 private:
  Ranks& ranks_;
  std::function<void()> on_stop_;
  bool is_listening_ = true;
};

}  // namespace cleave::ranks
