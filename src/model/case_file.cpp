#include "kernels/dynamics/bulk.hpp"
#include "src/input/remarks.hpp"
#include "src/input/text.hpp"
#include "src/model/draft.hpp"
#include "src/model/schema.hpp"

namespace cleave {
namespace {

std::vector<void (*)(Draft&)> stages_after_mesh(const Draft& draft) {
  if (draft.solid && !draft.model.stages.mechanics())
    return {read_heat_table, read_materials, read_output, name_boundaries, place_heat};
  if (!draft.model.stages.mechanics()) {
    return {check_keys_of_body, read_heat_table, read_model_table, read_materials, read_notches,
            jitter_mesh,        read_output,     name_boundaries,  read_probes,    place_heat};
  }
  return {check_keys_of_body,  read_heat_table, read_model_table, read_materials, read_notches,
          read_cohesive_laws,  jitter_mesh,     draw_strengths,   read_time,      read_output,
          read_initial_fields, read_boundaries, read_obstacles,   read_contact,   read_probes,
          place_heat,          read_static,     advise_on_stages, lift_added_mass};
}

std::vector<std::string> extra_energies(const Problem& problem) {
  std::vector<std::string> names;
  if (has_plastic_law(problem)) names.emplace_back("plastic");
  if (problem.viscosity.is_on()) names.emplace_back("viscous");
  if (!problem.dashpots.empty()) names.emplace_back("absorbed");
  if (problem.local_damping > 0) names.emplace_back("local_damping");
  return names;
}

}  // namespace

Model build_model(CaseSource source) {
  Value& root = source.root;
  const Value* const laws = root.find("cohesive");
  const bool is_meant_elastic = laws != nullptr && laws->is<Value::List>() && laws->items.empty();
  check_layout(root, body_case_layout());

  Draft draft{.root = Entry(root, ""),
              .files = InputFiles(source.folder),
              .model = {.name = source.name},
              .given_mesh = std::move(source.mesh),
              .is_meant_elastic = is_meant_elastic};
  draft.model.title = draft.root.get_or("title", decode_text(source.name)).text();
  draft.model.stages = {draft.root.has("heat"), draft.root.has("static"), draft.root.has("time")};
  read_mesh_table(draft);
  for (const auto stage : stages_after_mesh(draft)) stage(draft);
  if (draft.model.stages.mechanics()) draft.model.extra_energies = extra_energies(draft.problem);
  fold_alike(draft.model.advice.warnings);
  fold_alike(draft.model.advice.notes);
  draft.model.settings.merge(flatten(root));
  // check_layout drops empty lists. This one changes only a warning, so it is no setting.
  if (is_meant_elastic) static_cast<void>(draft.root.get_or("cohesive", Value::List{}));
  draft.model.resolved_case = to_toml(root);
  return std::move(draft.model);
}

Model load_model(const std::string& file_or_name, const std::vector<std::string>& overrides) {
  return build_model(load_case_source(file_or_name, overrides));
}

Model parse_model(const std::string& text, const std::string& name, const std::vector<std::string>& overrides) {
  return build_model(parse_case_source(text, name, overrides));
}

}  // namespace cleave
