#pragma once

#include "src/ranks/member.hpp"

// What passes between rank 0 and the others, outside the steps.

namespace cleave::ranks {

void send(Ranks& ranks, int to, Hand& hand);
void send(Ranks& ranks, int to, Share& share);
void send(Ranks& ranks, int to, Report& report);

template <class Letter>
Letter receive(Ranks& ranks, int from);

/// What rank 0 tells the others to do next.
struct Order {
  enum Kind { kTakeHand, kAdvance, kMeasure, kObserve, kGiveState, kReport, kGauge, kDropHand, kEnd };

  Kind kind = kEnd;
  Step steps = 0;
  double horizon = 0, unit = 0, limit = 0;  // of kGauge
  // Of kTakeHand:
  Target::Device device{};
  Schedule schedule{};
  std::uint32_t shuffle_seed = 0;
};

/// Every rank gets that of rank 0.
inline Order pass_on(Ranks& ranks, Order order = {}) {
  ranks.broadcast(std::as_writable_bytes(std::span(&order, 1)));
  return order;
}

}  // namespace cleave::ranks
