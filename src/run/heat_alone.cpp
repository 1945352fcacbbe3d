#include "src/run/heat_alone.hpp"

#include "outputs/result_folder.hpp"
#include "src/results/heat_frames.hpp"
#include "src/results/named_columns.hpp"
#include "src/results/summaries.hpp"
#include "src/run/cadence.hpp"
#include "src/run/reserve_folder.hpp"
#include "src/run/stages/early_stages.hpp"
#include "src/run/stages/memory_need.hpp"
#include "topology/core/hasher.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave {
namespace {

class HeatRun {
 public:
  HeatRun(const Model& model, const RunOptions& options)
      : model_(model),
        heat_(model.heat.value()),
        options_(options),
        reserved_(reserve_folder(options)),
        frames_(cadence(options.output.empty() ? 0 : model.output.frame_interval)),
        rows_(cadence(model.output.history_interval)) {
    result_.named_columns = column_names(model);
    result_.last_frame = heat_view(heat_);
    if (frames_.includes(0)) grid_ = heat_grid(heat_);
  }

  RunResult run(const Target& target) {
    Summary& summary = result_.summary;
    summary.seconds.setup = Stopwatch{options_.started}.seconds();
    const Stopwatch watch;
    heat::Report report;
    summary.status = "finished";
    try {
      report = run_heat_solver(model_, {options_.on_status, options_.stop}, target,
                               [&](const heat::State& state) { keep(state); });
      summary.stages = {heat_summary(report, watch.seconds() - output_seconds_)};
    } catch (const Interruption&) {
      summary.status = "interrupted";
    }
    for (const std::string& warning : report.warnings) {
      if (options_.on_warning) options_.on_warning(warning);
    }
    summary.warnings = report.warnings;
    summary.elements = heat_.cell_count();
    summary.nodes = summary.nodes_initial = std::ssize(heat_.points);
    summary.colors = report.colors;
    summary.time_step = heat_.is_steady() ? 0 : heat_.time_at(1);
    Hasher hasher;
    for (const double temperature : result_.last_frame.temperature) hasher.add(temperature);
    summary.state_hash = hasher.text();
    describe_run(model_, target, {&report.usage, 1}, summary);
    stamp_seconds({options_.started}, summary);
    if (folder_) folder_->finish(summary, result_.last_frame, {});
    stamp_seconds({options_.started}, summary);
    return std::move(result_);
  }

 private:
  [[nodiscard]] Cadence cadence(double interval) const {
    return Cadence(heat_.is_steady() ? interval : interval / heat_.time_at(1));
  }

  void keep(const heat::State& state) {
    const Stopwatch watch;
    if (reserved_) {
      reserved_.reset();
      folder_.emplace(options_.output, options_.overwrite ? ResultFolder::Mode::kOverwrite : ResultFolder::Mode::kNew,
                      HistoryColumns{result_.named_columns});
      folder_->write_case(model_.resolved_case);
    }
    Frame& view = result_.last_frame;
    Summary& summary = result_.summary;
    view.temperature.assign(state.temperature.begin(), state.temperature.end());
    summary.time = view.time = state.time;
    summary.steps = state.step;
    summary.probes.clear();
    HistoryRow row{.time = state.time, .named = {state.inflow.begin(), state.inflow.end()}};
    for (std::size_t k = 0; k < heat_.probes.size(); ++k) {
      row.named.push_back(heat::interpolate(heat_.probes[k], state.temperature));
      summary.probes.push_back({.name = model_.probe_names[k], .temperature = row.named.back()});
    }
    const auto is_due = [&](const Cadence& series) {
      return series.includes(state.step == heat_.steps ? 0 : state.step);
    };
    if (is_due(rows_)) {
      if (folder_) folder_->add_history({&row, 1});
      result_.history.push_back(std::move(row));
    }
    if (folder_ && is_due(frames_)) {
      grid_.time = state.time;
      grid_.point_arrays[0].values = view.temperature;
      folder_->add_frame(view, &grid_);
    }
    output_seconds_ += watch.seconds();
  }

  const Model& model_;
  const heat::Problem& heat_;
  const RunOptions& options_;
  std::optional<FolderClaim> reserved_;  // until there is something to write
  std::optional<ResultFolder> folder_;
  Cadence frames_;
  Cadence rows_;
  Grid grid_;
  double output_seconds_ = 0;
  RunResult result_;
};

}  // namespace

RunResult run_heat_alone(const Model& model, const RunOptions& options, const Target& target) {
  require_memory(memory_need(model, target.schedule), target);
  return HeatRun(model, options).run(target);
}

}  // namespace cleave
