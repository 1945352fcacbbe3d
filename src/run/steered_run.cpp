#include "src/run/steered_run.hpp"

#include <fmt/format.h>

#include "src/input/limits.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

Model with_time_stage(Model model) {
  if (model.stages.time) return model;
  throw InputError({model.name}, "", "a case without [time] has no steps to take", "Add [time], or run it as a whole");
}

RunOptions without_checkpoints(RunOptions options) {
  options.writes_checkpoints = false;
  return options;
}

}  // namespace

SteeredRun::SteeredRun(Model model, RunOptions options, bool may_show_frames)
    : model_(with_time_stage(std::move(model))),
      steering_(model_),
      on_warning_(options.on_warning),
      run_(model_, without_checkpoints(std::move(options))),
      may_show_frames_(may_show_frames) {
  if (may_show_frames) run_.keep_frames_whole();
}

void SteeredRun::advance(std::int64_t steps) {
  const auto end = static_cast<Step>(step_ + std::min<std::int64_t>(steps, model_.steps - step_));
  if (end == step_) return;
  if (result_) throw InputError({}, "", "the simulation has been stopped", "Call stop() again for its result");
  frame_ = {};
  if (!coming_amplitudes_.empty()) run_.advance_to(step_ + 1);
  if (run_.simulation().step() > step_) {
    // A little early, since the times of substeps are rounded.
    const double time = (step_ + 0.999) * model_.problem.time_step;
    for (const auto& [place, amplitude] : std::exchange(coming_amplitudes_, {})) steering_.set(place, time, amplitude);
  }
  run_.advance_to(end);
  step_ = run_.simulation().step();
  check_stability();
}

const Reading& SteeredRun::reading() {
  look();
  return run_.simulation().reading();
}

const std::vector<HistoryRow>& SteeredRun::history() {
  look();
  return run_.simulation().history();
}

const Frame& SteeredRun::frame() {
  CLEAVE_EXPECT(may_show_frames_);
  look();
  const ThreadLimit threads(run_.simulation().target().threads);
  return result_ ? result_->last_frame : frame_.get();
}

void SteeredRun::set_amplitude(const std::string& name, double amplitude) {
  const std::size_t place = steering_.find(name);
  if (!(std::abs(amplitude) <= kMaxMagnitude))
    throw InputError({}, name, fmt::format("an amplitude of {} is out of range", amplitude), "Use a finite number");
  if (!steering_.has_effect(place, step_ * model_.problem.time_step)) {
    if (on_warning_)
      on_warning_(name + ": its amplitude has no effect, since it prescribes no motion and no load from now on.");
    return;
  }
  coming_amplitudes_.emplace_back(place, amplitude);
  if (!std::exchange(is_steered_, true))
    model_.advice.notes.emplace_back(
        "A script changed amplitudes during this run, so its case alone does not repeat it.");
}

void SteeredRun::finish() {
  if (!result_) result_ = run_.finish();
  run_.require_stability();
}

void SteeredRun::look() {
  if (result_ || run_.simulation().step() > step_) return;
  if (step_ == model_.steps) {
    finish();
  } else {
    frame_ = run_.advance_measured(may_show_frames_);
    check_stability();
  }
}

void SteeredRun::check_stability() {
  if (run_.simulation().instability()) finish();
}

}  // namespace cleave
