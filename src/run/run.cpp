#include "src/run/run.hpp"

#include <fmt/format.h>

#include "outputs/file_names.hpp"
#include "src/results/named_columns.hpp"
#include "src/run/heat_alone.hpp"
#include "src/run/pacer.hpp"
#include "src/run/recorder.hpp"
#include "src/run/reserve_folder.hpp"
#include "src/run/stages/memory_need.hpp"

namespace cleave {
namespace {

/// Steps to the end, or until told to stop, with the frames and checkpoints that fall due.
RunResult run_to_end(Simulation& simulation, Recorder& recorder, const RunOptions& options) {
  const Model& model = simulation.model();
  const Step first_step = simulation.step();
  std::size_t warnings_told = 0;
  const auto tell_warnings = [&] {
    const std::vector<std::string>& warnings = simulation.record().warnings;
    for (; options.on_warning && warnings_told < warnings.size(); ++warnings_told)
      options.on_warning(warnings[warnings_told]);
  };
  const auto tell_progress = [&] {
    if (!options.on_progress || simulation.instability() || !model.stages.time) return;
    const Step step = std::min(simulation.step(), model.steps);
    options.on_progress(
        {first_step, step, model.steps, step * model.problem.time_step, simulation.reading().row.cracks});
  };

  tell_warnings();
  for (Pacer pacer(options.stop); !simulation.is_at_end();) {
    const Step step = simulation.step();
    const Stretch stretch = pacer.next(step);
    if (stretch.stops) break;
    const bool is_due =
        model.output.checkpoint_every == 0 ? stretch.is_checkpoint_overdue : recorder.checkpoints().includes(step);
    // One at the start too, so that a run killed early can still be resumed.
    if (is_due || step == 0) recorder.write_checkpoint();
    if (recorder.frames().includes(step)) {
      recorder.add_frame();
    } else {
      const Step next_output = std::min(recorder.frames().next(step), recorder.checkpoints().next(step + 1));
      simulation.advance(std::min(simulation.even_stretch(stretch.steps), next_output - step));
      recorder.add_history();
    }
    tell_warnings();
    if (!simulation.is_at_end()) tell_progress();  // the end is measured by the step that is left
  }

  RunResult result = recorder.finish();
  tell_warnings();
  tell_progress();
  for (const std::string& warning : result.closing_warnings) {
    if (options.on_warning) options.on_warning(warning);
  }
  if (const auto& cause = simulation.instability()) {
    throw RunError(fmt::format("the run went unstable at t = {:.6g}: {}", result.summary.time, *cause),
                   simulation.has_collapsed()
                       ? "No element is ever removed, so let that material crack, spread the load, or end earlier"
                       : "Use a smaller time.step: large strains stiffen the body, and shorten the stable step");
  }
  return result;
}

RunResult start_run(const Model& model, const RunOptions& options, const Target& target) {
  std::optional<FolderClaim> reserved =
      model.stages.heat || model.stages.statics ? reserve_folder(options) : std::nullopt;
  // Whatever can still be wrong with the case shows here, before anything is written.
  Simulation simulation(model, target, {options.on_status, options.stop});
  reserved.reset();
  std::optional<ResultFolder> folder;
  if (!options.output.empty()) {
    folder.emplace(options.output, options.overwrite ? ResultFolder::Mode::kOverwrite : ResultFolder::Mode::kNew,
                   column_names(model), extra_energy_terms(model.extra_energies));
  }
  Recorder recorder(simulation, std::move(folder), {options.started});
  return run_to_end(simulation, recorder, options);
}

RunResult resume_run(const Model& model, const RunOptions& options, const Target& target) {
  if (!model.stages.time)
    throw InputError({}, "--resume", "only a case with [time] keeps a checkpoint", "Run it again with --overwrite");
  require_memory(memory_need(model, target.schedule), target);
  ResultFolder folder(options.output, ResultFolder::Mode::kResume, column_names(model),
                      extra_energy_terms(model.extra_energies));
  Checkpoint checkpoint = decode_checkpoint(folder.read_checkpoint(), model, options.output / file_names::kCheckpoint);
  Simulation simulation(model, checkpoint.simulation, target, {options.on_status, options.stop});
  checkpoint.simulation = {};
  Recorder recorder(simulation, std::move(folder), checkpoint.folder, {options.started});
  return run_to_end(simulation, recorder, options);
}

}  // namespace

RunResult run_model(const Model& model, const RunOptions& options) {
  const Target target = resolve_target(options.target);
  try {
    if (options.resume) return resume_run(model, options, target);
    return model.stages.mechanics() ? start_run(model, options, target) : run_heat_alone(model, options, target);
  } catch (const Interruption&) {
    return {.summary = {.device = describe_device(target), .status = "interrupted"}, .can_resume = options.resume};
  }
}

}  // namespace cleave
