#include "src/run/analyses/analysis.hpp"

namespace cleave {

nlohmann::ordered_json plan_json(const Analysis& analysis, const Plan& plan, const Target& target) {
  nlohmann::ordered_json json{{"name", analysis.name()},
                              {"title", analysis.title()},
                              {"device", describe_device(target)},
                              {"schedule", schedule_name(target.schedule)},
                              {"threads", target.threads}};
  if (plan.json.is_object()) json.update(plan.json);
  json["fits_in_memory"] = !plan.shortage;
  json["notes"] = plan.notes;
  json["warnings"] = plan.all_warnings(target);
  return json;
}

}  // namespace cleave
