#include "src/ranks/lead.hpp"

#include <utility>

#include "src/ranks/deal.hpp"
#include "src/ranks/reach.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::ranks {
namespace {

/// Nine in ten elements have none as short.
double short_edge_of(const Problem& problem) {
  std::vector<double> edges(problem.element_count());
  for (ElementId element = 0; element < problem.element_count(); ++element)
    edges[element] = shortest_edge(problem, element);
  const auto tenth = edges.begin() + std::ssize(edges) / 10;
  std::ranges::nth_element(edges, tenth);
  return *tenth;
}

}  // namespace

Lead::Lead(Crew& crew, const Problem& problem, const dynamics::State& start, Target target)
    : crew_(crew),
      problem_(problem),
      target_(std::move(target)),
      ranks_(crew.ranks().count()),
      balance_(ranks_, 0),
      sent_bytes_(ranks_),
      first_step_(start.step) {
  const Stopwatch watch;
  if (problem.contact.is_on()) {
    // A solid's ghosts grow much faster with it.
    leeway_ = (problem.is_solid() ? 0.5 : 1) * short_edge_of(problem);
    most_leeway_ = (problem.is_solid() ? 4 : 8) * leeway_;
  }
  site_to_rank_ = share_sites(problem, start, ranks_, {}, {});
  deal(start);
  balance_ = {ranks_, watch.seconds()};
}

// NOLINTNEXTLINE(bugprone-exception-escape): ending the process ends the other ranks too
Lead::~Lead() {
  if (own_ && crew_.is_listening()) drop_hands();
}

void Lead::advance(Step steps) {
  if (steps > 0 && balance_.is_due()) deal_again(true);
  for (const Step end = step() + steps; step() < end;) {
    const Step left = end - step();
    crew_.carry_out({Order::kAdvance, left}, [&] { own_->advance(left); });
    if (step() < end) renew_ghosts();
  }
}

void Lead::advance_measured() {
  if (balance_.is_due()) deal_again(true);
  for (const Step end = step() + 1; step() < end;) {
    crew_.carry_out({Order::kMeasure}, [&] { own_->advance_measured(); });
    if (step() < end) renew_ghosts();
  }
}

std::future<dynamics::Observation> Lead::advance_observed() {
  std::vector<Share> shares;
  while (shares.empty()) {
    const Stopwatch watch;
    crew_.carry_out({Order::kObserve}, [&] {
      if (auto own = own_->advance_observed()) shares = gather(std::move(*own));
    });
    snapshot_seconds_ += watch.seconds();
    if (shares.empty()) renew_ghosts();
  }
  return std::async(std::launch::deferred, join_shares, std::cref(problem_), std::move(shares));
}

std::future<dynamics::State> Lead::state() {
  std::vector<Share> shares;
  crew_.carry_out({Order::kGiveState}, [&] { shares = gather(own_->state()); });
  return std::async(std::launch::deferred, [&problem = problem_, shares = std::move(shares)]() mutable {
    return join_shares(problem, std::move(shares)).state;
  });
}

dynamics::Events Lead::take_events() {
  collect_reports();
  for (auto* const list : {&events_.inserted, &events_.broken})
    std::ranges::sort(*list, {}, [](dynamics::CrackEvent event) { return std::pair(event.step, event.facet); });
  return std::exchange(events_, {});
}

dynamics::Distortion Lead::distortion(double horizon, double unit, double limit) {
  dynamics::Distortion found{};
  crew_.carry_out({Order::kGauge, 0, horizon, unit, limit}, [&] { found = own_->distortion(horizon, unit, limit); });
  return found;
}

Usage& Lead::usage() {
  usage_ = own_->usage();
  usage_.add_earlier(earlier_);
  usage_.sharing = sharing_;
  usage_.sharing.threads = target_.threads;
  usage_.sharing.steps = step() - first_step_;
  usage_.sharing.most_sent_bytes = std::ranges::max(sent_bytes_);
  return usage_;
}

void Lead::deal_again(bool rebalances) {
  const Stopwatch watch;
  collect_reports();
  const dynamics::State now = state().get();
  drop_hands();
  if (rebalances) site_to_rank_ = share_sites(problem_, now, ranks_, site_to_rank_, balance_.recent());
  deal(now);
  // The new engines tell of the cracks that they start with, which are known.
  dynamics::Events known = std::exchange(events_, {});
  collect_reports();
  events_ = std::move(known);
  balance_ = {ranks_, watch.seconds()};
  sharing_.dealing += watch.seconds();
}

void Lead::deal(const dynamics::State& state) {
  std::vector<std::vector<ElementId>> held = held_elements(problem_, state, site_to_rank_, ranks_, leeway_);
  crew_.carry_out({.kind = Order::kTakeHand,
                   .device = target_.device,
                   .schedule = target_.schedule,
                   .shuffle_seed = target_.shuffle_seed},
                  [&] {
                    Hand hand;
                    {
                      ProblemCutter problems(problem_);
                      const StateCutter states(problem_, state);
                      for (int rank = ranks_ - 1; rank >= 0; --rank) {
                        hand = problems.cut(rank, std::move(held[rank]), site_to_rank_);
                        hand.part.leeway = leeway_;
                        hand.start = states.cut(hand, problems.element_to_part());
                        if (rank > 0) send(crew_.ranks(), rank, hand);
                      }
                    }
                    own_ = std::make_unique<Member>(crew_.ranks(), std::move(hand), target_);
                  });
  ++sharing_.deals;
}

void Lead::drop_hands() {
  crew_.carry_out({Order::kDropHand}, [&] {
    own_->report();
    earlier_.add_earlier(own_->usage());
    own_.reset();
  });
}

void Lead::renew_ghosts() {
  collect_reports();
  if (balance_.is_hurried()) leeway_ = std::min(2 * leeway_, most_leeway_);
  deal_again(!balance_.is_hurried());
}

std::vector<Share> Lead::gather(Share own) {
  std::vector<Share> shares;
  shares.push_back(std::move(own));
  for (int rank = 1; rank < ranks_; ++rank) shares.push_back(receive<Share>(crew_.ranks(), rank));
  return shares;
}

void Lead::collect_reports() {
  std::vector<Report> reports;
  crew_.carry_out({Order::kReport}, [&] {
    reports.push_back(own_->report());
    for (int rank = 1; rank < ranks_; ++rank) reports.push_back(receive<Report>(crew_.ranks(), rank));
  });
  std::vector<double> seconds;
  for (int rank = 0; rank < ranks_; ++rank) {
    const auto& effort = reports[rank].effort;
    seconds.push_back(effort.working);
    sharing_.working += effort.working / ranks_;
    sharing_.waiting += effort.waiting / ranks_;
    sent_bytes_[rank] += effort.sent_bytes;
    if (rank > 0) sharing_.most_host_bytes = std::max(sharing_.most_host_bytes, effort.peak_host_bytes);
    if (effort.is_asked_to_stop) crew_.note_stop();
  }
  balance_.add(seconds);
  add_events(std::move(reports));
}

void Lead::add_events(std::vector<Report> reports) {
  for (std::size_t row = 0; row < reports[0].events.measurements.size(); ++row) {
    std::vector<dynamics::ProbeValues> probes(problem_.probes.size());
    for (const Report& report : reports) {
      if (!report.probes.empty())
        place_rows(report.events.measurements[row].probes, report.probes, probes.size(), probes);
    }
    events_.measurements.emplace_back(std::move(reports[0].events.measurements[row])).probes = std::move(probes);
  }
  for (const Report& report : reports) {
    std::ranges::copy(report.events.inserted, std::back_inserter(events_.inserted));
    std::ranges::copy(report.events.broken, std::back_inserter(events_.broken));
  }
}

}  // namespace cleave::ranks
