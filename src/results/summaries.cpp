#include "src/results/summaries.hpp"

#include "topology/exec/host_memory.hpp"

namespace cleave {
namespace {

void describe_sharing(const Target& target, const Sharing& sharing, Summary& summary) {
  summary.ranks = target.ranks;
  summary.sharing = {static_cast<double>(sharing.most_sent_bytes) / static_cast<double>(sharing.steps),
                     sharing.waiting / (sharing.working + sharing.waiting), sharing.deals, sharing.dealing};
}

}  // namespace

void describe_machine(const Target& target, std::span<const Usage> usage, Summary& summary) {
  summary.version = CLEAVE_VERSION;
  summary.device = describe_device(target);
  if (!target.note.empty()) summary.warnings.push_back(target.note);
  summary.schedule = schedule_name(target.schedule);
  summary.threads = target.threads;
  summary.peak_host_bytes = peak_host_bytes();
  for (const Usage& stage : usage) {
    if (target.device == Target::Device::kCuda)
      summary.peak_device_bytes = std::max(summary.peak_device_bytes, stage.peak_bytes());
    if (stage.sharing.deals > 0) describe_sharing(target, stage.sharing, summary);
    for (const LaunchTime& kernel : stage.times()) {
      auto entry = std::ranges::find(summary.kernels, kernel.name, &KernelTime::name);
      if (entry == summary.kernels.end()) entry = summary.kernels.insert(entry, {kernel.name});
      entry->seconds += kernel.seconds;
      entry->launches += kernel.launches;
    }
  }
}

LastStage last_stage_of(const Model& model) {
  return model.stages.time ? LastStage::kTime : model.stages.statics ? LastStage::kStatic : LastStage::kHeat;
}

void describe_run(const Model& model, const Target& target, std::span<const Usage> usage, Summary& summary) {
  summary.title = model.title;
  summary.last_stage = last_stage_of(model);
  if (!summary.stages.empty()) summary.iterations = summary.stages.back().iterations;
  summary.dimension = model.problem.dimension();
  summary.added_mass = model.added_mass;
  summary.notes = model.advice.notes;
  summary.warnings.insert(summary.warnings.begin(), model.advice.warnings.begin(), model.advice.warnings.end());
  describe_machine(target, usage, summary);
}

void stamp_seconds(const Stopwatch& since_start, Summary& summary) {
  Summary::Seconds& seconds = summary.seconds;
  seconds.total = since_start.seconds();
  seconds.output = seconds.total - seconds.setup - seconds.stepping;
  for (const StageSummary& stage : summary.stages) seconds.output -= stage.seconds;
}

}  // namespace cleave
