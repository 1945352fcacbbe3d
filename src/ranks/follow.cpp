#include "src/ranks/follow.hpp"

#include "src/ranks/post.hpp"
#include "topology/core/parallel.hpp"

namespace cleave::ranks {

void follow(Ranks& ranks, Target wish, const std::atomic<bool>& stop) {
  const ThreadLimit threads(wish.threads);
  std::unique_ptr<Member> member;
  const auto answer = [&](auto letter) { send(ranks, 0, letter); };
  for (;;) {
    const Order order = pass_on(ranks);
    switch (order.kind) {
      case Order::kTakeHand:
        wish.device = order.device;
        wish.schedule = order.schedule;
        wish.shuffle_seed = order.shuffle_seed;
        wish = resolve_target(wish);
        member = std::make_unique<Member>(ranks, receive<Hand>(ranks, 0), wish);
        break;
      case Order::kAdvance:
        member->advance(order.steps);
        break;
      case Order::kMeasure:
        member->advance_measured();
        break;
      case Order::kObserve:
        if (auto share = member->advance_observed()) answer(std::move(*share));
        break;
      case Order::kGiveState:
        answer(member->state());
        break;
      case Order::kReport: {
        Report report = member->report();
        report.effort.is_asked_to_stop = stop;
        answer(std::move(report));
        break;
      }
      case Order::kGauge:
        member->distortion(order.horizon, order.unit, order.limit);
        break;
      case Order::kDropHand:
        member->report();  // so that no message is left on its way
        member.reset();
        break;
      case Order::kEnd:
        return;
    }
  }
}

}  // namespace cleave::ranks
