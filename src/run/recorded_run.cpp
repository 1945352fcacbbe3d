#include "src/run/recorded_run.hpp"

#include <fmt/format.h>

#include "outputs/file_names.hpp"
#include "src/results/named_columns.hpp"
#include "src/run/reserve_folder.hpp"
#include "src/run/stages/memory_need.hpp"

namespace cleave {

RecordedRun::RecordedRun(const Model& model, RunOptions options, const DealOut& deal_out)
    : model_(model), options_(std::move(options)), pacer_(options_.stop) {
  options_.target = resolve_target(options_.target);
  options_.resume ? resume(deal_out) : start(deal_out);
  first_step_ = simulation_->step();
  pacer_ = Pacer(options_.stop);  // its clock starts with the steps
  tell_warnings();
}

RecordedRun::RecordedRun(const Model& model, Outset outset, RunOptions options)
    : model_(model), options_(std::move(options)), pacer_(options_.stop) {
  simulation_.emplace(model, std::move(outset));
  recorder_.emplace(*simulation_, std::nullopt, Stopwatch());
}

void RecordedRun::advance_to(Step end) {
  Simulation& simulation = *simulation_;
  while (simulation.step() < end && !simulation.is_at_end()) {
    const Step step = simulation.step();
    const Stretch stretch = simulation.peers().fold(pacer_.next(step), agree_on);
    if (stretch.stops) return;
    write_checkpoint_if_due(stretch);
    if (recorder_->frames().includes(step)) {
      recorder_->add_frame();
    } else {
      const Step pause = std::min({end, recorder_->frames().next(step), recorder_->checkpoints().next(step + 1)});
      simulation.advance(std::min(simulation.even_stretch(stretch.steps), pause - step));
      recorder_->add_history();
    }
    tell_warnings();
    if (!simulation.is_at_end()) tell_progress();  // the end is measured by the step that is left
  }
}

std::shared_future<Frame> RecordedRun::advance_measured(bool wants_frame) {
  write_checkpoint_if_due({});
  const bool is_due = recorder_->frames().includes(simulation_->step());
  std::shared_future<Frame> frame;
  if (is_due || wants_frame) {
    frame = simulation_->advance_observed();
  } else {
    simulation_->advance_measured();
  }
  if (is_due) {
    recorder_->add_frame([&] { return std::async(std::launch::deferred, [frame] { return frame.get(); }); });
  } else {
    recorder_->add_history();
  }
  tell_warnings();
  return frame;
}

RunResult RecordedRun::finish() {
  RunResult result = recorder_->finish(options_);
  tell_warnings();
  tell_progress();
  for (const std::string& warning : result.closing_warnings) {
    if (options_.on_warning) options_.on_warning(warning);
  }
  return result;
}

void RecordedRun::require_stability() const {
  const auto& cause = simulation_->instability();
  if (!cause) return;
  throw WentUnstable(fmt::format("the run went unstable by t = {:.6g}: {}", simulation_->reading().row.time, *cause),
                     simulation_->has_collapsed()
                         ? "No element is ever removed, so let that material crack, spread the load, or end earlier"
                         : "Use a smaller time.step: large strains stiffen the body, and shorten the stable step");
}

void RecordedRun::start(const DealOut& deal_out) {
  std::optional<FolderClaim> reserved =
      model_.stages.heat || model_.stages.statics || deal_out ? reserve_folder(options_) : std::nullopt;
  // Whatever can still be wrong with the case shows here, before anything is written.
  simulate(std::nullopt, deal_out);
  reserved.reset();
  std::optional<ResultFolder> folder;
  if (!options_.output.empty()) {
    folder.emplace(options_.output, options_.overwrite ? ResultFolder::Mode::kOverwrite : ResultFolder::Mode::kNew,
                   history_columns(model_));
  }
  recorder_.emplace(*simulation_, std::move(folder), Stopwatch{options_.started});
}

void RecordedRun::resume(const DealOut& deal_out) {
  if (!model_.stages.time)
    throw InputError({}, "--resume", "only a case with [time] keeps a checkpoint", "Run it again with --overwrite");
  require_memory(memory_need(model_, options_.target), options_.target);
  ResultFolder folder(options_.output, ResultFolder::Mode::kResume, history_columns(model_));
  Checkpoint checkpoint =
      decode_checkpoint(folder.read_checkpoint(), model_, options_.output / file_names::kCheckpoint);
  simulate(std::move(checkpoint.simulation), deal_out);
  recorder_.emplace(*simulation_, std::move(folder), checkpoint.folder, Stopwatch{options_.started});
}

void RecordedRun::simulate(std::optional<SavedSimulation> saved, const DealOut& deal_out) {
  Outset outset = set_out(model_, std::move(saved), options_.target, {options_.on_status, options_.stop});
  if (deal_out) deal_out(outset);
  simulation_.emplace(model_, std::move(outset));
}

void RecordedRun::write_checkpoint_if_due(const Stretch& stretch) {
  const Step step = simulation_->step();
  const bool is_due =
      model_.output.checkpoint_every == 0 ? stretch.is_checkpoint_overdue : recorder_->checkpoints().includes(step);
  // One at the start too, so that a run killed early can still be resumed.
  if (options_.writes_checkpoints && (is_due || step == 0)) recorder_->write_checkpoint();
}

void RecordedRun::tell_warnings() {
  const std::vector<std::string>& warnings = simulation_->record().warnings;
  for (; options_.on_warning && warnings_told_ < warnings.size(); ++warnings_told_)
    options_.on_warning(warnings[warnings_told_]);
}

void RecordedRun::tell_progress() const {
  if (!options_.on_progress || simulation_->instability() || !model_.stages.time) return;
  const Step step = std::min(simulation_->step(), model_.steps);
  options_.on_progress(
      {first_step_, step, model_.steps, step * model_.problem.time_step, simulation_->reading().row.cracks});
}

}  // namespace cleave
