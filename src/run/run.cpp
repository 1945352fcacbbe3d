#include "src/run/run.hpp"

#include "src/run/heat_alone.hpp"
#include "src/run/recorded_run.hpp"

namespace cleave {

RunResult run_model(const Model& model, const RunOptions& options, const std::function<void(Outset&)>& deal_out) {
  const Target target = resolve_target(options.target);
  try {
    if (!model.stages.mechanics() && !options.resume) return run_heat_alone(model, options, target);
    RecordedRun run(model, options, deal_out);
    run.advance_to(model.steps);
    RunResult result = run.finish();
    run.require_stability();
    return result;
  } catch (const Interruption&) {
    return {.summary = {.device = describe_device(target), .status = "interrupted"}, .can_resume = options.resume};
  }
}

}  // namespace cleave
