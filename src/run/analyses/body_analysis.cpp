#include "src/run/analyses/body_analysis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/dynamics/geometry.hpp"
#include "outputs/energy_terms.hpp"
#include "outputs/file_names.hpp"
#include "outputs/readable.hpp"
#include "src/run/contents_of.hpp"
#include "src/run/stages/memory_need.hpp"
#include "src/run/stages/stepping_ranks.hpp"
#include "topology/core/errors.hpp"
#include "topology/core/hasher.hpp"

namespace cleave {
namespace {

std::string describe_elements(const Model& model) {
  return fmt::format("{} (T{}), {}, {}", readable_count(model.problem.element_count(), "element"),
                     nodes_per_element(model.problem), readable_count(model.advice.nodes, "node"),
                     readable_count(model.advice.pieces, "piece"));
}

/// Several materials give a range, since there may be hundreds.
std::string describe_wave_speeds(const Advice& advice) {
  using Speeds = Advice::WaveSpeeds;
  const auto range = [&](double Speeds::*wave) {
    const auto [slowest, fastest] = std::ranges::minmax(advice.wave_speeds, {}, wave);
    if (slowest.*wave == fastest.*wave) return fmt::format("{:.5g}", slowest.*wave);
    return fmt::format("{:.5g} to {:.5g}", slowest.*wave, fastest.*wave);
  };
  return fmt::format("pressure {}, shear {}, Rayleigh {}", range(&Speeds::pressure), range(&Speeds::shear),
                     range(&Speeds::rayleigh));
}

std::string describe_stable_step(const Model& model) {
  const StableStep& stable = model.advice.stable;
  return fmt::format("{:.4g}, set by element {} at {}", stable.step, stable.element,
                     place_text(model.problem, centroid_of(model.problem, stable.element), 4));
}

std::string describe_cracking(const Advice& advice) {
  if (advice.crackable_facets == 0) return "no facet may crack";
  return fmt::format("{} may crack; the cohesive zone is {:.3g} long, or {:.3g} elements",
                     readable_count(advice.crackable_facets, "facet"), advice.cohesive_zone_length,
                     advice.cohesive_zone_elements);
}

std::string describe_memory(const MemoryNeed& need, const Target& target) {
  const auto bytes = [](std::int64_t count) { return readable_magnitude(static_cast<double>(count)) + 'B'; };
  const std::string free = bytes(free_device_bytes(target));
  if (target.device != Target::Device::kCuda)
    return fmt::format("up to {}, of {} free", bytes(need.solver + need.host), free);
  return fmt::format("up to {} on the GPU, of {} free, and {} on the host", bytes(need.solver), free, bytes(need.host));
}

std::optional<std::string> memory_warning(const MemoryNeed& need, const Target& target) {
  try {
    require_memory(need, target);
    return std::nullopt;
  } catch (const RunError& error) {
    return error.what();
  }
}

/// The mesh, as heat alone sees it.
void add_cells_to_plan(const heat::Problem& heat, Plan& plan) {
  constexpr std::array kNames{"T3", "T6", "tetrahedra", "prisms"};
  std::string kinds;
  for (const heat::Cells& cells : heat.cells)
    kinds += fmt::format("{}{}", kinds.empty() ? "" : " and ", kNames[static_cast<int>(cells.type)]);
  plan.lines = labelled("mesh", fmt::format("{} ({}), {}", readable_count(heat.cell_count(), "element"), kinds,
                                            readable_count(std::ssize(heat.points), "node")));
  plan.json = {{"elements", heat.cell_count()},
               {"order", heat.cells[0].type == heat::CellType::kT6 ? 2 : 1},
               {"nodes_initial", heat.points.size()}};
}

void add_heat_to_plan(const Model& model, const heat::Problem& heat, Plan& plan) {
  if (!model.stages.mechanics()) add_cells_to_plan(heat, plan);
  std::string text = "steady";
  if (!heat.is_steady()) {
    text = fmt::format("{} of {:.4g}, to {:.4g}", readable_count(heat.steps, "step"), heat.time_at(1), heat.end);
    if (model.stages.time)
      text += fmt::format(", replayed {:.3g} times as fast", heat.end / (model.steps * model.problem.time_step));
  }
  plan.lines += labelled("heat", text);
  plan.json["heat"] = {{"steps", heat.steps}, {"end", heat.end}, {"solver", algebra::solver_name(heat.solver)}};
}

void add_static_to_plan(const Model& model, Plan& plan) {
  const StaticSettings& settings = model.static_settings;
  plan.lines += labelled(
      "static", fmt::format("{}, by solver {}, to {:g} of the forces",
                            model.stages.time ? "the preload" : "equilibrium", settings.solver, settings.tolerance));
  plan.json["static"] = {{"solver", settings.solver}, {"tolerance", settings.tolerance}};
}

bool may_factor(const Model& model) {
  const auto is_direct = [&](std::string_view solver) {
    return solver == "cholesky" || solver == "gauss" ||
           (solver == "auto" && !model.stages.time && !model.problem.is_solid());
  };
  return (model.stages.statics && is_direct(model.static_settings.solver)) ||
         (model.heat && is_direct(algebra::solver_name(model.heat->solver)));
}

std::string describe_stage(const StageSummary& stage) {
  std::string text = fmt::format("{}; {}", stage.choice, readable_count(stage.iterations, "iteration"));
  if (stage.name == "static") text += fmt::format(", {:.1e} out of balance", stage.residual);
  return labelled(stage.name, text);
}

/// The last row's named columns, a line for each name, as long as they are few.
std::string describe_last_row(const RunResult& result) {
  constexpr std::size_t kMostColumns = 60;
  if (result.history.empty() || result.named_columns.size() > kMostColumns) return "";
  std::vector<std::pair<std::string, std::string>> lines;
  for (std::size_t k = 0; k < result.named_columns.size(); ++k) {
    const std::string& column = result.named_columns[k];
    const std::string name = column.substr(0, column.rfind('.')) + ' ';
    const std::string quantity = column.substr(name.size());
    if (quantity == "vx" || quantity == "vy" || quantity == "vz") continue;
    if (lines.empty() || lines.back().first != name) lines.emplace_back(name, "");
    std::string& values = lines.back().second;
    values += fmt::format("{}{} {:.5g}", values.empty() ? "" : ", ", quantity, result.history.back().named[k]);
  }
  std::string text;
  for (const auto& [name, values] : lines) text += labelled(name, values);
  return text;
}

void add_time_to_plan(const Model& model, Plan& plan) {
  const Advice& advice = model.advice;
  const double step = model.problem.time_step;
  plan.lines += labelled("wave speeds", describe_wave_speeds(advice));
  plan.lines += labelled("stable step", describe_stable_step(model));
  plan.lines += labelled(
      "time", fmt::format("{} of {:.4g}, to {:.4g}{}", readable_count(model.steps, "step"), step, model.steps * step,
                          conserves(model.problem) ? ", with the conserving cohesive step" : ""));
  plan.lines += labelled("cracks", describe_cracking(advice));
  if (advice.crackable_facets > 0) {
    plan.lines += labelled("alignment", model.problem.is_solid()
                                            ? fmt::format("{:.2f}; a box of cells has 0.57", advice.alignment)
                                            : fmt::format("{:.2f} in all, and {:.2f} by neighborhoods; a lattice has 1",
                                                          advice.alignment, advice.local_alignment));
  }
  auto wave_speeds = nlohmann::ordered_json::array();
  for (const auto& [pressure, shear, rayleigh] : advice.wave_speeds)
    wave_speeds.push_back({{"pressure", pressure}, {"shear", shear}, {"rayleigh", rayleigh}});
  plan.json.update({{"steps", model.steps},
                    {"time", model.steps * step},
                    {"time_step", step},
                    {"stable_step", advice.stable.step},
                    {"stable_step_element", advice.stable.element},
                    {"wave_speeds", wave_speeds},
                    {"crackable_facets", advice.crackable_facets},
                    {"alignment", advice.alignment},
                    {"local_alignment", advice.local_alignment},
                    {"cohesive_zone_length", advice.cohesive_zone_length},
                    {"cohesive_zone_elements", advice.cohesive_zone_elements}});
}

double net_input(const Energy& energy) { return energy.initial + energy.external + energy.thermal; }

/// Supports and loads may take work back, so this is the most that the body has had.
double energy_put_in(const RunResult& result) {
  double most = net_input(result.summary.energy);
  for (const HistoryRow& row : result.history) most = larger(most, net_input(row.energy));
  return most;
}

std::string describe_energy(const Energy& energy, double put_in) {
  const double returned = put_in - net_input(energy);
  return fmt::format("{:.4g} put in, {}{:.4g} spent on fracture; the ledger's error is {:.1e}", put_in,
                     returned > 1e-4 * put_in ? fmt::format("{:.4g} given back, ", returned) : "", energy.fracture,
                     energy.error);
}

/// A ledger can balance though the method has lost much. Empty if it has lost little.
std::string describe_loss(const Problem& problem, const Energy& energy, double put_in) {
  const double notable = 0.02 * put_in;
  if (!(put_in > 0 && energy.contact + energy.numerical > notable)) return "";
  const bool has_cure =
      energy.numerical > notable && !conserves(problem) && !problem.is_solid() && !problem.contact.is_general;
  return labelled("lost", fmt::format("{:.1f}% as contact and {:.1f}% as numerical{}", 100 * energy.contact / put_in,
                                      100 * energy.numerical / put_in,
                                      has_cure ? R"(; model.cohesive_step = "conserving" loses less)" : ""));
}

/// Empty if the case has none of them.
std::string describe_extra_energies(const Model& model, const Energy& energy) {
  std::string text;
  for (const auto& [name, value] : extra_energy_terms(model.extra_energies))
    text += fmt::format("{}{} {:.4g}", text.empty() ? "" : ", ", name, energy.*value);
  return text.empty() ? "" : labelled("also spent", text);
}

void add_time_to_outcome(const Model& model, const RunResult& result, Outcome& outcome) {
  const Summary& summary = outcome.summary;
  const double rate = summary.element_steps_per_second;  // 0 if a resumed run had no steps left
  outcome.headline = fmt::format("Finished {} in {}{}.", readable_count(summary.steps, "step"),
                                 readable_duration(summary.seconds.total),
                                 rate > 0 ? fmt::format(" ({} element-steps/s)", readable_magnitude(rate)) : "");
  outcome.lines += labelled(
      "cracks",
      fmt::format("{} inserted, {} broken; {}", readable_count(summary.cracks.inserted, "cohesive element"),
                  readable_count(summary.cracks.broken), readable_count(summary.cracks.fragments, "fragment")));
  const double put_in = energy_put_in(result);
  outcome.lines += labelled("energy", describe_energy(summary.energy, put_in)) +
                   describe_extra_energies(model, summary.energy) +
                   describe_loss(model.problem, summary.energy, put_in);
}

class BodyAnalysis final : public Analysis {
 public:
  explicit BodyAnalysis(Model model) : model_(std::move(model)) {}

  [[nodiscard]] std::string name() const override { return model_.name; }
  [[nodiscard]] std::string title() const override { return model_.title; }

  [[nodiscard]] Plan plan(const Target& target) const override {
    const Problem& problem = model_.problem;
    const MemoryNeed need = memory_need(model_, target);
    Plan plan{.lines = labelled("mesh", describe_elements(model_)),
              .json = {{"elements", problem.element_count()},
                       {"order", problem.order},
                       {"nodes_initial", model_.advice.nodes},
                       {"pieces", model_.advice.pieces}},
              .notes = model_.advice.notes,
              .warnings = model_.advice.warnings,
              .shortage = memory_warning(need, target)};
    plan.ranks = stepping_ranks(model_, target);
    if (plan.ranks > 1 && (model_.heat || model_.stages.statics))
      plan.notes.emplace_back("the stages before [time] run on the first rank alone, while the others wait.");
    if (model_.heat) add_heat_to_plan(model_, *model_.heat, plan);
    if (model_.stages.statics) add_static_to_plan(model_, plan);
    if (model_.stages.time) add_time_to_plan(model_, plan);
    plan.lines += labelled(
        "memory", describe_memory(need, target) + (may_factor(model_) ? "; a direct solver adds its factor" : ""));
    plan.json["memory_bytes"] = {{"solver", need.solver}, {"host", need.host}, {"free", free_device_bytes(target)}};
    return plan;
  }

  [[nodiscard]] MemoryNeed memory(Schedule schedule) const override { return memory_need(model_, schedule); }

  [[nodiscard]] std::string fingerprint() const override {
    Hasher hash;
    for (const auto& [key, value] : model_.settings)
      for (const char letter : value) hash.add_word(static_cast<unsigned char>(letter));
    return hash.text();
  }

  [[nodiscard]] Outcome run(const RunOptions& given) override {
    RunOptions options = given;
    options.keeps_stresses = options.kept == Kept::kTablesAndBody;
    const RunResult result =
        stepping_ranks(model_, options.target) > 1 ? options.on_ranks(model_, options) : run_model(model_, options);
    Outcome outcome{.summary = result.summary,
                    .can_resume = result.can_resume,
                    .contents = contents_of(model_, result, options.kept)};
    for (const StageSummary& stage : result.summary.stages) outcome.lines += describe_stage(stage);
    if (model_.stages.time) {
      add_time_to_outcome(model_, result, outcome);
    } else {
      outcome.headline = fmt::format("Solved in {}.", readable_duration(result.summary.seconds.total));
      outcome.lines += describe_last_row(result);
    }
    outcome.lines += labelled("state hash", outcome.summary.state_hash);
    if (result.closing_note) outcome.lines += "note: " + *result.closing_note + '\n';
    if (model_.output.frame_interval > 0) outcome.for_paraview = file_names::kCollection;
    return outcome;
  }

 private:
  Model model_;
};

}  // namespace

std::unique_ptr<Analysis> body_analysis(Model model) { return std::make_unique<BodyAnalysis>(std::move(model)); }

}  // namespace cleave
