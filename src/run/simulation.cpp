#include "src/run/simulation.hpp"

#include <fmt/format.h>

#include "outputs/readable.hpp"
#include "src/input/remarks.hpp"
#include "src/results/frame_builder.hpp"
#include "src/results/named_columns.hpp"
#include "src/results/temperatures.hpp"
#include "src/run/stages/memory_need.hpp"
#include "src/run/stages/stepping_ranks.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

Target target_for(const Model& model, Target wish) {
  wish.ranks = stepping_ranks(model, wish);
  return resolve_target(std::move(wish));
}

EarlyResults run_early_stages(const Model& model, const Target& target, const StageWatcher& watcher, bool is_resumed) {
  if (!model.stages.mechanics())
    throw InputError({model.name}, "", "a case of [heat] alone has no motion to step", "Add [time] or [static]");
  require_memory(memory_need(model, target.schedule, target.ranks), target);
  const ThreadLimit threads(target.threads);
  EarlyResults early;
  if (model.heat) run_heat_stage(model, watcher, target, early);
  if (model.stages.statics && !is_resumed) run_static_stage(model, watcher, target, early);
  fold_alike(early.warnings);
  return early;
}

}  // namespace

Simulation::Simulation(const Model& model, const Target& wish, const StageWatcher& watcher,
                       const dynamics::StartStepping& on_ranks)
    : Simulation(model, nullptr, wish, watcher, on_ranks) {}

Simulation::Simulation(const Model& model, const SavedSimulation& saved, const Target& wish,
                       const StageWatcher& watcher, const dynamics::StartStepping& on_ranks)
    : Simulation(model, &saved, wish, watcher, on_ranks) {}

Simulation::Simulation(const Model& model, const SavedSimulation* saved, const Target& wish,
                       const StageWatcher& watcher, const dynamics::StartStepping& on_ranks)
    : model_(model),
      target_(target_for(model, wish)),
      early_(run_early_stages(model, target_, watcher, saved != nullptr)),
      problem_(early_.problem_of(model)),
      record_(saved != nullptr ? saved->record
                               : SimulationRecord{model.output.history_interval, {}, early_.stages, early_.warnings}),
      least_energy_(least_energy(problem_)),
      rows_(record_.history_interval / problem_.time_step),
      tally_(problem_) {
  const ThreadLimit threads(target_.threads);
  // Only the stages that were solved here have taken any time.
  for (std::size_t k = 0; k < record_.stages.size(); ++k)
    record_.stages[k].seconds = k < early_.stages.size() ? early_.stages[k].seconds : 0;
  if (saved == nullptr && !early_.state) early_.state = dynamics::initial_state(problem_);
  if (saved == nullptr) hold_absorbing_edges(model, problem_, target_, *early_.state);
  engine_ = std::make_unique<dynamics::SubsteppedEngine>(
      problem_, model.advice.stable.step, saved != nullptr ? saved->state : *early_.state, target_,
      target_.ranks > 1 ? on_ranks : dynamics::StartStepping(dynamics::make_engine));
  early_.state.reset();
  colors_ = engine_->colors();
  first_step_ = step_ = engine_->step();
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
  early_.usage.push_back(engine_->usage());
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
  std::vector<Usage> usage = early_.usage;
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

Frame Simulation::frame_of(dynamics::Observation observation) const {
  Frame frame = build_frame(problem_, std::move(observation));
  add_temperature(model_, problem_.heating, frame);
  return frame;
}

/// The only place where the host waits for the steps that it has queued.
void Simulation::take_events(bool may_be_a_row) {
  dynamics::Events events = engine_->take_events();
  step_ = engine_->step();
  tally_.add(events);
  if (model_.stages.statics && first_step_ == 0) warn_of_overload(events);
  // What is left of the forces in equilibrium moves nothing.
  if (!model_.stages.time) events.measurements.at(0).sums[dynamics::kKineticSum] = 0;
  for (const dynamics::Measurement& measurement : events.measurements) {
    enter(measurement, may_be_a_row);
    if (instability_) return;
  }
  substeps_ = engine_->substeps();
  if (engine_->collapsed() == kNone || step_ > model_.steps) return;
  instability_ = fmt::format("the element that began at {} has been pressed flat or turned inside out",
                             place_text(problem_, centroid_of(problem_, engine_->collapsed())));
  has_collapsed_ = true;
}

void Simulation::enter(const dynamics::Measurement& measurement, bool may_be_a_row) {
  const double time = measurement.step * problem_.time_step;
  const auto temperatures = probe_temperatures(model_, problem_.heating, time);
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

void Simulation::warn_of_overload(const dynamics::Events& events) {
  const auto count = std::ranges::count(events.inserted, 1, &dynamics::CrackEvent::step);
  if (count == 0) return;
  record_.warnings.push_back(
      fmt::format("the static stress exceeds the strength of {}, {}.", readable_count(count, "facet"),
                  model_.stages.time ? "where cracks start in the first step" : "but nothing cracks without [time]"));
}

}  // namespace cleave
