#include "src/ranks/member.hpp"

#include <bit>
#include <utility>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "src/run/stages/memory_need.hpp"
#include "topology/core/freed_memory.hpp"
#include "topology/core/parallel.hpp"
#include "topology/core/stopwatch.hpp"
#include "topology/exec/host_memory.hpp"

namespace cleave::ranks {

Member::Member(Ranks& ranks, Hand hand, const Target& target) : ranks_(ranks), hand_(std::move(hand)) {
  hand_.part.ranks = &ranks;
  hand_.problem.part = &hand_.part;
  require_memory(hand_.problem, target);
  const ThreadLimit threads(target.threads);
  engine_ = dynamics::make_engine(hand_.problem, std::exchange(hand_.start, {}), target);
  return_freed_memory();
}

template <class Work>
void Member::timed(const Work& work) {
  const Traffic before = ranks_.traffic();
  const double copying = engine_->snapshot_seconds();
  const Stopwatch watch;
  work();
  const double waiting = ranks_.traffic().waiting_seconds - before.waiting_seconds;
  report_.effort.waiting += waiting;
  report_.effort.working += positive_part(watch.seconds() - waiting - (engine_->snapshot_seconds() - copying));
  report_.effort.sent_bytes += ranks_.traffic().sent_bytes - before.sent_bytes;
}

void Member::advance(Step steps) {
  const Step stride = hand_.problem.contact.is_on() ? 1 : steps;
  timed([&] {
    for (Step taken = 0; taken < steps && !engine_->has_outrun_ghosts(); taken += stride) engine_->advance(stride);
  });
}

void Member::advance_measured() {
  timed([&] {
    if (!engine_->has_outrun_ghosts()) engine_->advance_measured();
  });
}

std::optional<Share> Member::advance_observed() {
  if (engine_->has_outrun_ghosts()) return std::nullopt;
  std::future<dynamics::Observation> observed;
  timed([&] { observed = engine_->advance_observed(); });
  return own_share(hand_, observed.get());
}

Share Member::state() { return own_share(hand_, {engine_->state().get()}); }

Report Member::report() {
  timed([&] { report_.events = engine_->take_events(); });
  for (auto* const events : {&report_.events.inserted, &report_.events.broken}) {
    std::erase_if(*events, [&](dynamics::CrackEvent event) { return !owns_facet(hand_, event.facet); });
    for (dynamics::CrackEvent& event : *events) event.facet = hand_.whole.facets[event.facet];
  }
  report_.probes = hand_.whole.probes;
  report_.effort.peak_host_bytes = peak_host_bytes();
  return std::exchange(report_, {});
}

dynamics::Distortion Member::distortion(double horizon, double unit, double limit) {
  dynamics::Distortion own{};
  timed([&] { own = engine_->distortion(horizon, unit, limit); });
  const auto [highest, element] = own;
  // The bits of positive floats rise with them.
  std::array found{std::bit_cast<std::int32_t>(static_cast<float>(highest)),
                   element == kNone ? kNone : hand_.part.element_to_whole[element]};
  ranks_.raise_to_highest(found);
  return {std::bit_cast<float>(found[0]), found[1]};
}

}  // namespace cleave::ranks
