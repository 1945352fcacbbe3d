#include <fmt/core.h>

#include "src/bench/catalog.hpp"
#include "src/cli/console.hpp"
#include "src/cli/request.hpp"
#include "src/cli/run_plan.hpp"

namespace cleave::cli {

ExitStatus execute(const BenchRequest& request) {
  const Target target = claim_target(request.target);
  const char* name = request.benchmark->name;
  if (!target.note.empty()) warn(target.note);
  if (!request.json) print_answer(fmt::format("{} benchmark on {}\n", name, describe_target(target)));

  const bench::Figures figures = request.benchmark->measure(request.settings, target);
  if (!request.json) {
    print_answer(figures.text);
    return kDone;
  }
  nlohmann::ordered_json json{{"benchmark", name},
                              {"version", CLEAVE_PROGRAM_VERSION},
                              {"device", describe_device(target)},
                              {"schedule", schedule_name(target.schedule)},
                              {"threads", target.threads},
                              {"scale", request.settings.scale}};
  json.update(figures.json);
  print_json(json);
  return kDone;
}

}  // namespace cleave::cli
