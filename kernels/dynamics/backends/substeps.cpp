#include "kernels/dynamics/backends/substeps.hpp"

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/engine/ownership.hpp"
#include "kernels/elements/stiffness_measure.hpp"
#include "kernels/solids/stable_step.hpp"
#include "topology/cutting/cut_mesh.hpp"

namespace cleave::dynamics {
namespace {

constexpr Step kStepsBetweenChecks = 8;
/// Shares of the stable step: that at which substeps are added, and that which they then keep to.
constexpr double kHighestShare = 0.98, kSafeShare = 0.8;

double highest_stiffness(const Problem& problem) {
  double highest = 0;
  if (problem.is_solid()) {
    const std::vector<double> densities = solids::unit_frequency_densities(problem);
    for (ElementId element = 0; element < problem.element_count(); ++element)
      highest = larger(highest, densities[element] / problem.inertial_density(element));
  }
  for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
    const double stiffness = stiffness_measure<1>(shape_of(problem.mesh, element), lame_of(problem, element), 0, {});
    highest = larger(highest, stiffness / problem.inertial_density(element));
  }
  return peers_of(problem).highest(highest);
}

/// The first whole step from this substep on.
Step whole_step(Step substep, int substeps) {
  return substep == kIntact ? kIntact : static_cast<Step>((std::int64_t{substep} + substeps - 1) / substeps);
}

State in_whole_steps(State state, const Substepping& substepping) {
  const int substeps = substepping.count;
  state.step /= substeps;
  state.substepping = substepping;
  for (CohesiveElement& element : state.cohesive) {
    element.inserted_at = whole_step(element.inserted_at, substeps);
    element.status.broken_at = whole_step(element.status.broken_at, substeps);
  }
  return state;
}

}  // namespace

SubsteppedEngine::SubsteppedEngine(const Problem& problem, double stable_step, const State& start, Target target,
                                   StartStepping start_stepping)
    : problem_(problem),
      target_(std::move(target)),
      start_stepping_(std::move(start_stepping)),
      stable_step_(stable_step),
      undeformed_stiffness_(may_distort(problem) ? highest_stiffness(start.part ? *start.part : problem) : 0),
      substeps_(start.substepping) {
  if (substeps_.count == 1) {
    engine_ = start_stepping_(problem, start, target_);
  } else {
    start_engine(start);
  }
  // A saved state has had its check.
  if (start.step == 0 && substeps_.count == 1) check_distortion();
}

void SubsteppedEngine::advance(Step steps) {
  if (undeformed_stiffness_ == 0) {
    engine_->advance(steps);
    return;
  }
  for (const Step end = step() + steps; step() < end && collapsed_ == kNone;) {
    Step count = substeps_.count * std::min(end - step(), kStepsBetweenChecks - step() % kStepsBetweenChecks);
    if (substeps_.is_new) {
      drops_next_row_ = true;
      engine_->advance_measured();
      collect_events();
      --count;
    }
    engine_->advance(count);
    check_distortion();
  }
}

void SubsteppedEngine::advance_measured() {
  engine_->advance_measured();
  finish_step();
}

std::future<Observation> SubsteppedEngine::advance_observed() {
  auto future = std::async(std::launch::deferred,
                           [observed = engine_->advance_observed(), substeps = substeps_, finer = finer_]() mutable {
                             Observation observation = observed.get();
                             observation.state = in_whole_steps(std::move(observation.state), substeps);
                             return observation;
                           });
  finish_step();
  return future;
}

std::future<State> SubsteppedEngine::state() {
  return std::async(std::launch::deferred, [state = engine_->state(), substeps = substeps_, finer = finer_]() mutable {
    return in_whole_steps(state.get(), substeps);
  });
}

Events SubsteppedEngine::take_events() {
  if (undeformed_stiffness_ == 0) return engine_->take_events();
  collect_events();
  return std::exchange(events_, {});
}

void SubsteppedEngine::start_engine(State state) {
  engine_.reset();
  if (!finer_) finer_ = std::make_shared<Problem>(problem_);
  finer_->time_step = problem_.time_step / substeps_.count;
  state.step *= substeps_.count;
  for (CohesiveElement& element : state.cohesive) {
    element.inserted_at *= substeps_.count;
    if (element.status.broken_at != kIntact) element.status.broken_at *= substeps_.count;
  }
  engine_ = start_stepping_(*finer_, state, target_);
}

void SubsteppedEngine::finish_step() {
  if (substeps_.is_new) collect_events();
  engine_->advance(substeps_.count - 1);
  check_distortion();
}

void SubsteppedEngine::check_distortion() {
  if (undeformed_stiffness_ == 0 || step() % kStepsBetweenChecks != 0) return;
  const double share = problem_.time_step / stable_step_;
  // The device counts substeps in 32 bits.
  const int most = static_cast<int>(
      std::min<std::int64_t>(kMostSubsteps, kIntact / (step() + 2 * std::int64_t{kStepsBetweenChecks})));
  const double limit = kHighestShare * most / share;
  const Distortion found =
      engine_->distortion(kStepsBetweenChecks * problem_.time_step, undeformed_stiffness_, limit * limit);
  collapsed_ = found.beyond_limit;
  const double needed = share * std::sqrt(found.highest);
  if (collapsed_ != kNone || needed <= kHighestShare * substeps_.count || substeps_.count >= most) return;
  cut_steps_into(static_cast<int>(smaller(std::ceil(needed / kSafeShare), most)));
}

void SubsteppedEngine::cut_steps_into(int substeps) {
  collect_events();
  earlier_snapshot_seconds_ += engine_->snapshot_seconds();
  State start = state().get();
  // The stored velocity lies half a step back, and that is now less far.
  const State present = engine_->advance_observed().get().state;
  const double kept = static_cast<double>(substeps_.count) / substeps;
  const auto move_up = [&](auto& velocity, const auto& now) {
    for (std::size_t node = 0; node < now.size(); ++node)
      velocity[node] = mul_add(kept, velocity[node] - now[node], now[node]);
  };
  move_up(start.velocity, present.velocity);
  move_up(start.solid.velocity, present.solid.velocity);

  const auto sums = engine_->take_events().measurements.back().sums;
  for (int sum = 0; sum < kLedgerSums; ++sum) substeps_.ledger_offsets[sum] += is_work(sum) ? sums[sum] : 0;
  substeps_.count = substeps;
  substeps_.is_new = true;
  start_engine(std::move(start));
  // The cracks that it starts with are known, unless they are those of a new part.
  present.part ? collect_events() : void(engine_->take_events());
}

void SubsteppedEngine::collect_events() {
  Events events = engine_->take_events();
  if (events.part != events_.part) events_ = {.measurements = std::move(events_.measurements), .part = events.part};
  for (Measurement& measurement : events.measurements) {
    for (int sum = 0; sum < kLedgerSums; ++sum) {
      if (substeps_.is_new && is_work(sum)) substeps_.ledger_offsets[sum] -= measurement.sums[sum];
      measurement.sums[sum] += substeps_.ledger_offsets[sum];
    }
    substeps_.is_new = false;
    measurement.step /= substeps_.count;
    if (!std::exchange(drops_next_row_, false)) events_.measurements.push_back(std::move(measurement));
  }
  for (const auto& [step, facet] : events.inserted)
    events_.inserted.push_back({whole_step(step, substeps_.count), facet});
  for (const auto& [step, facet] : events.broken) events_.broken.push_back({whole_step(step, substeps_.count), facet});
}

}  // namespace cleave::dynamics
