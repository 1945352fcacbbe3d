#include <fmt/format.h>

#include <algorithm>

#include "kernels/solids/free_motions.hpp"
#include "kernels/statics/loose_pieces.hpp"
#include "src/model/draft.hpp"

namespace cleave {
namespace {

void note_loose_pieces(Draft& draft, const Entry& table, const std::vector<statics::LoosePiece>& loose) {
  constexpr std::size_t kMostNamed = 3;
  for (std::size_t k = 0; k < std::min(loose.size(), kMostNamed); ++k) {
    draft.note(table, fmt::format("{} is free to {}. Nothing loads that motion, so it is removed", loose[k].name(),
                                  loose[k].freedoms()));
  }
  if (loose.size() > kMostNamed)
    draft.note(table, fmt::format("so are those of {} more pieces", loose.size() - kMostNamed));
}

constexpr const char* kNoStaticLoad =
    "nothing loads the body at t = 0, so it stays as it is. Velocities and ramps act only in [time]";

std::string how_to_hold(const Draft& draft) {
  return std::string("Add a support that stops that motion, or balance the loads") +
         (draft.model.stages.time ? R"(. A load with during = "time" starts after the static stage)" : "");
}

void check_solid_supports(Draft& draft, const Entry& table) {
  const Problem frozen = statics::freeze(draft.problem, draft.model.static_conditions);
  const auto [loose, may_be_held, relief] = solids::find_free_motions(frozen);
  if (const auto driven = std::ranges::find_if(loose, &solids::LoosePiece::is_driven);
      driven != loose.end() && !may_be_held) {
    const auto text = [&](Vec3 vector) { return place_text(frozen, vector, 4); };
    table.refuse(fmt::format("there is no equilibrium: the piece around {} is free to slide or turn, and its loads "
                             "drive that with a force of {} and a moment of {}",
                             text(driven->center), text(driven->force), text(driven->moment)),
                 how_to_hold(draft));
  }
  const bool is_loaded =
      std::ranges::any_of(frozen.loads, [](const NodalLoad& load) { return load.force != Vec3{}; }) ||
      std::ranges::any_of(frozen.supports, [](const Support& support) { return support.value != 0; }) ||
      std::ranges::any_of(frozen.pressures,
                          [](const PressureLoad& load) { return load.pressure != decltype(load.pressure){}; });
  if (!is_loaded && !draft.model.heat && !frozen.has_initial_stress() && frozen.initial_displacement.empty() &&
      frozen.gravity == Vec3{})
    draft.warn(table, kNoStaticLoad);
  if (loose.empty() || may_be_held) return;
  draft.note(table,
             fmt::format("the piece around {} is free to slide or turn in {} of the 6 ways, which nothing loads{}",
                         place_text(frozen, loose[0].center, 4), loose[0].freedoms,
                         loose.size() > 1 ? fmt::format(". {} more are loose too", loose.size() - 1) : ""));
}

void check_supports(Draft& draft, const Entry& table) {
  const Problem frozen = statics::freeze(draft.problem, draft.model.static_conditions);
  const statics::StaticBody body(frozen);
  const std::vector<statics::LoosePiece> loose = statics::find_loose_pieces(body);
  const std::string& solver = draft.model.static_settings.solver;
  const bool may_be_held =
      !frozen.obstacles.empty() || std::ranges::any_of(loose, &statics::LoosePiece::may_rest_on_others);
  const bool with_contact = may_be_held && (solver == "auto" || solver == "relaxation");
  if (const auto cause = statics::unheld_load(body, loose, with_contact)) {
    std::string cure = how_to_hold(draft);
    if (may_be_held && !with_contact)
      cure += R"(. Only solver = "relaxation" or "auto" lets an obstacle or another piece hold a body)";
    table.refuse(*cause, cure);
  }
  statics::NodeField held = body.start;
  body.hold(held, 1);
  if (!draft.model.heat && !frozen.has_initial_stress() && statics::norm(held) == 0 &&
      statics::norm(body.loads(held)) == 0) {
    draft.warn(table, kNoStaticLoad);
  }
  if (!with_contact) note_loose_pieces(draft, table, loose);
}

/// What only a motion would feel.
void warn_of_idle_keys(Draft& draft) {
  const auto warn_of = [&](const Entry& table, const char* key, const char* text) {
    const auto entry = table.find(key);
    if (!entry) return;
    const auto is_zero = [](const Value& value) { return inline_toml(value) == "0.0"; };
    const Value& value = entry->value();
    if (!(value.is<Value::List>() ? std::ranges::all_of(value.items, is_zero) : is_zero(value)))
      draft.warn(*entry, text);
  };
  const char* const idle = "it has no effect without [time]";
  warn_of(*draft.root.find("model"), "damping", idle);
  warn_of(*draft.root.find("model"), "local_damping", idle);
  warn_of(*draft.root.find("model"), "bulk_viscosity", idle);
  if (draft.problem.cohesive_step == CohesiveStep::kConserving)
    warn_of(*draft.root.find("model"), "cohesive_step", idle);
  for (const char* kind : {"initial", "obstacle"}) {
    for (const Entry& table : draft.root.tables(kind)) warn_of(table, "velocity", idle);
  }
  const std::vector<Entry> boundaries = draft.root.tables("boundary");
  for (std::size_t k = 0; k < boundaries.size(); ++k) {
    for (const char* key : {"velocity_x", "velocity_y", "velocity_z"})
      warn_of(boundaries[k], key, "without [time] it only holds the nodes. To move them, give a displacement");
    if (draft.model.static_conditions.amplitudes[k] == 0.0) {
      draft.warn(*boundaries[k].find("amplitude"),
                 "[static] takes it at t = 0, where it is zero, so this boundary's loads and displacements are too");
    }
  }
}

}  // namespace

void read_static(Draft& draft) {
  const auto table = draft.root.find("static");
  if (!table) return;
  draft.model.static_settings = read_static_settings(*table);
  const std::string& solver = draft.model.static_settings.solver;
  if (draft.model.static_settings.viscous && solver != "relaxation" && solver != "auto")
    table->find("damping")->refuse(fmt::format("this key has no effect on the {} solver", solver), "Remove it");
  if (!draft.problem.is_solid()) {
    check_supports(draft, *table);
  } else if (solver != "relaxation" && solver != "auto") {
    table->find("solver")->refuse(fmt::format("the {} solver cannot take a solid", solver),
                                  R"(Use "relaxation" or "auto")");
  } else if (draft.model.static_settings.viscous) {
    table->find("damping")->refuse("a solid relaxes with kinetic damping only", "Remove this key");
  } else {
    check_solid_supports(draft, *table);
  }
  if (!draft.model.stages.time) warn_of_idle_keys(draft);
  for (const Entry& obstacle : draft.root.tables("obstacle")) {
    if (obstacle.has("mass"))
      draft.note(obstacle, "it stays where it is in the static stage, and its weight does not act");
  }
  // It is only a first guess now, and says nothing of the stress at the start.
  draft.initial_displacement.clear();
}

}  // namespace cleave
