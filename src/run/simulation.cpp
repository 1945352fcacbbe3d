#include "src/run/simulation.hpp"

#include <fmt/format.h>

#include "kernels/dynamics/engine/ownership.hpp"
#include "outputs/readable.hpp"
#include "src/results/frame_builder.hpp"
#include "src/results/named_columns.hpp"
#include "src/results/state_hash.hpp"
#include "src/results/temperatures.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {

Simulation::Simulation(const Model& model, Outset outset)
    : model_(model),
      target_(std::move(outset.target)),
      own_problem_(std::move(outset.problem)),
      problem_(own_problem_ ? *own_problem_ : model.problem),
      peers_(outset.start.state.part ? peers_of(*outset.start.state.part) : Peers()),
      usage_(std::move(outset.usage)),
      at_probes_(std::move(outset.at_probes)),
      record_(std::move(outset.start.record)),
      least_energy_(outset.least_energy),
      rows_(record_.history_interval / problem_.time_step),
      tally_(outset.start.state.part ? *outset.start.state.part : problem_) {
  const ThreadLimit threads(target_.threads);
  const dynamics::State start = std::move(outset.start.state);
  engine_ = std::make_unique<dynamics::SubsteppedEngine>(problem_, model.advice.stable.step, start, target_,
                                                         std::move(outset.start_stepping));
  colors_ = engine_->colors();
  step_ = engine_->step();
}

Simulation::~Simulation() = default;

void Simulation::advance(Step steps) {
  CLEAVE_EXPECT(engine_ != nullptr && steps >= 0);
  // Measurements wait until they are taken, so this many bound both their memory and the steps after an instability.
  constexpr int kMostWaitingRows = 1024;
  const Step end = step_ + std::min(steps, model_.steps - step_);
  while (step_ < end && !instability_) {
    for (int rows = 0; engine_->step() < end && rows < kMostWaitingRows && engine_->collapsed() == kNone;) {
      const Step step = engine_->step();
      if (rows_.includes(step)) {
        engine_->advance_measured();
        ++rows;
      } else {
        engine_->advance(std::min(rows_.next(step), end) - step);
      }
    }
    take_events();
  }
}

const Reading& Simulation::advance_measured() {
  CLEAVE_EXPECT(engine_ != nullptr && step_ <= model_.steps && !instability_);
  engine_->advance_measured();
  take_events();
  return reading_;
}

std::future<Frame> Simulation::advance_observed() {
  return std::async(std::launch::deferred,
                    [this, observation = observe(true)]() mutable { return frame_of(observation.get()); });
}

std::future<HashedFrame> Simulation::finish() {
  // A simulation that goes on from here will make this step's row.
  auto future = observe(step_ == model_.steps);
  usage_.push_back(engine_->usage());
  engine_.reset();
  return std::async(std::launch::deferred, [this, future = std::move(future)]() mutable {
    dynamics::Observation observation = future.get();
    std::string hash = state_hash(observation.state);
    const Unconverged unconverged{observation.state.site_convergence.unconverged_share(),
                                  observation.state.contact.convergence.unconverged_share()};
    return HashedFrame{frame_of(std::move(observation)), std::move(hash), unconverged};
  });
}

std::future<SavedSimulation> Simulation::save() {
  CLEAVE_EXPECT(engine_ != nullptr);
  return std::async(std::launch::deferred, [record = record_, state = engine_->state()]() mutable {
    return SavedSimulation{std::move(record), state.get()};
  });
}

Step Simulation::even_stretch(Step steps) const {
  const Step to_row = rows_.next(step_ + steps) - step_;
  return to_row < 2 * steps ? to_row : steps;
}

std::vector<std::string> Simulation::ledger_warnings(const std::vector<HistoryRow>& rows) const {
  return record_.ledger.warnings(rows, least_energy_, problem_);
}

std::vector<Usage> Simulation::usage() const {
  std::vector<Usage> usage = usage_;
  if (engine_) usage.push_back(engine_->usage());
  return usage;
}

std::future<dynamics::Observation> Simulation::observe(bool may_be_a_row) {
  CLEAVE_EXPECT(engine_ != nullptr && step_ <= model_.steps && !instability_);
  auto observation = engine_->advance_observed();
  snapshot_seconds_ = engine_->snapshot_seconds();
  take_events(may_be_a_row);
  return observation;
}

Frame Simulation::frame_of(dynamics::Observation observation) {
  if (observation.state.part) shown_part_ = observation.state.part;
  return build_frame(shown_problem(), std::move(observation));
}

/// The only place where the host waits for the steps that it has queued.
void Simulation::take_events(bool may_be_a_row) {
  dynamics::Events events = engine_->take_events();
  const bool was_at_start = std::exchange(step_, engine_->step()) == 0;
  const std::shared_ptr<const Problem> part = events.part;
  std::vector<dynamics::Measurement> measurements = std::exchange(events.measurements, {});
  tally_.add(std::move(events));
  if (model_.stages.statics && was_at_start) warn_of_overload();
  // What is left of the forces in equilibrium moves nothing.
  if (!model_.stages.time) measurements.at(0).sums[dynamics::kKineticSum] = 0;

  for (std::size_t k = 0; k < measurements.size() && peers_.is_first() && !instability_; ++k)
    enter(measurements[k], may_be_a_row);
  if (peers_.of_first(instability_.has_value())) {
    instability_ = instability_.value_or("");
    return;
  }
  substeps_ = engine_->substeps();
  if (engine_->collapsed() != kNone && step_ <= model_.steps) note_collapse(part ? *part : problem_);
}

void Simulation::note_collapse(const Problem& problem) {
  const ElementId element = problem.part != nullptr ? element_in(problem, engine_->collapsed()) : engine_->collapsed();
  const std::vector<Vec3> places =
      peers_.to_all(element == kNone ? std::vector<Vec3>() : std::vector{centroid_of(problem, element)});
  instability_ = fmt::format("the element that began at {} has been pressed flat or turned inside out",
                             place_text(problem, places.at(0)));
  has_collapsed_ = true;
}

void Simulation::enter(const dynamics::Measurement& measurement, bool may_be_a_row) {
  const double time = measurement.step * problem_.time_step;
  const auto temperatures = temperatures_at(at_probes_, time);
  // A step that is measured for any other reason than its row leaves no trace in the ledger.
  Ledger ledger = record_.ledger;
  reading_ = {measurement.step,
              {time, ledger.enter(measurement, least_energy_), tally_.at(measurement.step),
               column_values(model_, measurement, temperatures)},
              probe_readings(model_, measurement, temperatures)};
  // Step 0 shows only how the run starts. A drive that sets off from rest makes its kinetic energy negative.
  const double step_share = problem_.time_step / model_.advice.stable.step;
  if (measurement.step > 0 || !std::isfinite(reading_.row.energy.error))
    instability_ = ledger.instability(reading_.row.energy, least_energy_, step_share, problem_.cohesive_step);
  const bool is_row = may_be_a_row && (rows_.includes(measurement.step) || measurement.step == model_.steps);
  if (!is_row && !instability_) return;
  record_.ledger = ledger;
  history_.push_back(reading_.row);
}

void Simulation::warn_of_overload() {
  const std::int64_t count = tally_.inserted_in(1);
  if (count == 0) return;
  record_.warnings.push_back(
      fmt::format("the static stress exceeds the strength of {}, {}.", readable_count(count, "facet"),
                  model_.stages.time ? "where cracks start in the first step" : "but nothing cracks without [time]"));
}

}  // namespace cleave
