#include "src/ranks/shared_engine.hpp"

#include <bit>
#include <utility>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "src/ranks/deal.hpp"
#include "src/ranks/owners.hpp"
#include "src/ranks/reach.hpp"
#include "src/ranks/shares.hpp"
#include "src/run/stages/memory_need.hpp"
#include "topology/core/freed_memory.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::ranks {

using dynamics::ready;

SharedEngine::SharedEngine(const Problem& problem, const dynamics::State& start, Target target)
    : peers_(peers_of(*start.part)),
      target_(std::move(target)),
      time_step_(problem.time_step),
      balance_(peers_.count(), 0),
      sent_bytes_(peers_.count()),
      first_step_(start.step) {
  const Stopwatch watch;
  if (problem.contact.is_on()) {
    // A solid's ghosts grow much faster with it.
    leeway_ = (problem.is_solid() ? 0.5 : 1) * short_edge_of(*start.part);
    most_leeway_ = (problem.is_solid() ? 4 : 8) * leeway_;
  }
  start_engine(deal_ghosts(start, leeway_));
  // A whole deal also saves the state and divides it, which takes about as long again.
  balance_ = {peers_.count(), 2 * peers_.highest(watch.seconds())};
}

template <class Work>
void SharedEngine::timed(const Work& work) {
  const Traffic before = peers_.ranks()->traffic();
  const double copying = engine_->snapshot_seconds();
  const Stopwatch watch;
  work();
  const Traffic after = peers_.ranks()->traffic();
  const double waiting = after.waiting_seconds - before.waiting_seconds;
  const double copied = engine_->snapshot_seconds() - copying;
  snapshot_seconds_ += copied;
  effort_.waiting += waiting;
  effort_.working += positive_part(watch.seconds() - waiting - copied);
  effort_.sent_bytes += after.sent_bytes - before.sent_bytes;
}

void SharedEngine::advance(Step steps) {
  if (steps > 0 && balance_.is_due()) deal_again(true);
  const Step stride = part_->contact.is_on() ? 1 : steps;
  for (Step taken = 0; taken < steps; taken += stride) {
    renew_ghosts_if_outrun();
    timed([&] { engine_->advance(stride); });
  }
}

void SharedEngine::advance_measured() {
  if (balance_.is_due()) deal_again(true);
  renew_ghosts_if_outrun();
  timed([&] { engine_->advance_measured(); });
}

std::future<dynamics::Observation> SharedEngine::advance_observed() {
  renew_ghosts_if_outrun();
  std::future<dynamics::Observation> observed;
  timed([&] { observed = engine_->advance_observed(); });
  const Stopwatch watch;
  dynamics::Observation observation = observed.get();
  dynamics::State& state = observation.state;
  settle(part_, state);
  const Fetcher ghosts = ghost_nodes(*part_, state.nodes);
  for (auto* const table : {&state.displacement, &state.velocity}) ghosts.fill(*table);
  for (auto* const table : {&state.solid.displacement, &state.solid.velocity}) ghosts.fill(*table);
  snapshot_seconds_ += watch.seconds();
  return ready(std::move(observation));
}

std::future<dynamics::State> SharedEngine::state() {
  renew_ghosts_if_outrun();  // so that an observation of the next step is in the same part
  return ready(own_share());
}

dynamics::Events SharedEngine::take_events() {
  collect_events();
  events_.part = part_;
  return std::exchange(events_, {});
}

dynamics::Distortion SharedEngine::distortion(double horizon, double unit, double limit) {
  dynamics::Distortion own{};
  timed([&] { own = engine_->distortion(horizon, unit, limit); });
  const auto [highest, element] = own;
  // The bits of positive floats rise with them.
  std::vector found{std::bit_cast<std::int32_t>(static_cast<float>(highest)),
                    element == kNone ? kNone : whole_element(*part_, element)};
  peers_.raise(found);
  return {std::bit_cast<float>(found[0]), found[1]};
}

Usage& SharedEngine::usage() {
  usage_ = engine_->usage();
  usage_.add_earlier(earlier_);
  usage_.sharing = sharing_;
  usage_.sharing.steps = step() - first_step_;
  usage_.sharing.most_sent_bytes = std::ranges::max(sent_bytes_);
  return usage_;
}

void SharedEngine::deal_again(bool rebalances) {
  const Stopwatch watch;
  collect_events();
  events_ = {.measurements = std::move(events_.measurements)};  // the next engine tells of all the cracks again
  dynamics::State share = own_share();
  earlier_.add_earlier(engine_->usage());
  engine_.reset();
  finer_.reset();
  part_.reset();
  return_freed_memory();

  if (rebalances) share = deal_sites(std::move(share), balance_.recent()[peers_.own()]);
  if (!rebalances || share.part->contact.is_on()) share = deal_ghosts(std::move(share), leeway_);
  start_engine(std::move(share));
  const double seconds = peers_.highest(watch.seconds());
  balance_ = {peers_.count(), seconds};
  sharing_.dealing += seconds;
}

void SharedEngine::start_engine(dynamics::State start) {
  make_ready_to_step(start);
  part_ = start.part;
  cracks_when_dealt_ = start.cohesive.size();
  cracks_told_ = 0;
  if (time_step_ != part_->time_step) finer_.emplace(*part_).time_step = time_step_;
  return_freed_memory();
  require_memory(*part_, target_);
  const ThreadLimit threads(target_.threads);
  engine_ = dynamics::make_engine(finer_ ? *finer_ : *part_, std::exchange(start, {}), target_);
  return_freed_memory();
  ++sharing_.deals;
}

dynamics::State SharedEngine::own_share() {
  dynamics::State share = engine_->state().get();
  settle(part_, share);
  return share;
}

void SharedEngine::renew_ghosts_if_outrun() {
  bool has_outrun = false;
  timed([&] { has_outrun = engine_->has_outrun_ghosts(); });
  if (!has_outrun) return;
  collect_events();
  if (balance_.is_hurried()) leeway_ = std::min(2 * leeway_, most_leeway_);
  deal_again(!balance_.is_hurried());
}

void SharedEngine::collect_events() {
  dynamics::Events events;
  timed([&] { events = engine_->take_events(); });
  give_probes_to_first(events.measurements);
  std::ranges::move(events.measurements, std::back_inserter(events_.measurements));
  std::ranges::copy(events.inserted, std::back_inserter(events_.inserted));
  std::ranges::copy(events.broken, std::back_inserter(events_.broken));
  cracks_told_ += events.inserted.size();
  compare_efforts();
}

/// The rest of a measurement is the same on every rank.
void SharedEngine::give_probes_to_first(std::vector<dynamics::Measurement>& measurements) const {
  struct Probed {
    std::size_t row, probe;
    dynamics::ProbeValues values;
  };
  if (measurements.empty()) return;
  std::vector<Probed> own;
  for (std::size_t row = 0; row < measurements.size(); ++row) {
    const auto values = std::exchange(measurements[row].probes, {});
    for (std::size_t k = 0; k < values.size(); ++k)
      own.push_back({row, static_cast<std::size_t>(part_->part->ids.probes[k]), values[k]});
  }
  for (const auto& [row, probe, values] : peers_.to_first(std::move(own))) {
    auto& probes = measurements[row].probes;
    probes.resize(std::max(probes.size(), probe + 1));
    probes[probe] = values;
  }
}

void SharedEngine::compare_efforts() {
  effort_.growth = guess_work(*part_, cracks_told_) / guess_work(*part_, cracks_when_dealt_);
  const std::vector<Effort> efforts = peers_.of_each(std::exchange(effort_, {}));
  std::vector<double> seconds, growths;
  for (int rank = 0; rank < peers_.count(); ++rank) {
    const Effort& effort = efforts[rank];
    seconds.push_back(effort.working);
    growths.push_back(effort.growth);
    sharing_.working += effort.working / peers_.count();
    sharing_.waiting += effort.waiting / peers_.count();
    sent_bytes_[rank] += effort.sent_bytes;
  }
  balance_.add(seconds, growths);
}

}  // namespace cleave::ranks
