#include "src/cli/console.hpp"
#include "src/cli/request.hpp"
#include "src/cli/run_plan.hpp"
#include "src/run/analyses/open_case.hpp"

namespace cleave::cli {

ExitStatus execute(const CheckRequest& request) {
  const Target target = claim_target(request.target);
  const auto analysis = open_case(load_case_source(request.case_name, request.overrides));
  Plan plan = analysis->plan(target);
  if (!target.note.empty()) plan.warnings.push_back(target.note);
  if (plan.shortage) plan.warnings.push_back(*plan.shortage);

  if (request.json) {
    nlohmann::ordered_json json{{"name", analysis->name()},
                                {"title", analysis->title()},
                                {"device", describe_device(target)},
                                {"schedule", schedule_name(target.schedule)},
                                {"threads", target.threads}};
    if (plan.json.is_object()) json.update(plan.json);
    json["fits_in_memory"] = !plan.shortage;
    json["notes"] = plan.notes;
    json["warnings"] = plan.warnings;
    print_json(json);
  } else {
    print_answer(describe_plan(*analysis, plan, target));
  }
  for (const std::string& warning : plan.warnings) warn(warning);
  return kDone;
}

}  // namespace cleave::cli
