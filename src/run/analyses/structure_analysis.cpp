#include "src/run/analyses/structure_analysis.hpp"

#include <fmt/format.h>

#include "outputs/file_names.hpp"
#include "outputs/folder_claim.hpp"
#include "outputs/readable.hpp"
#include "outputs/vtu.hpp"
#include "src/input/text.hpp"
#include "src/results/structures/result_files.hpp"
#include "src/results/summaries.hpp"
#include "src/run/reserve_folder.hpp"
#include "src/run/stages/early_stages.hpp"
#include "topology/core/hasher.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::structures {
namespace {

std::string describe_members(const StructureModel& model) {
  std::vector<std::string> parts;
  for (const auto& [kind, noun] :
       {std::pair{MemberKind::kCable, "cable"}, std::pair{MemberKind::kTruss, "truss member"},
        std::pair{MemberKind::kBeam, "beam"}, std::pair{MemberKind::kMembrane, "membrane triangle"}}) {
    if (const std::int64_t count = model.count(kind); count > 0) parts.push_back(readable_count(count, noun));
  }
  return listed(parts, "and");
}

std::string describe_results(const StructureModel& model, const Results& results) {
  const Equilibrium& equilibrium = results.equilibrium;
  std::string lines = labelled("moves", fmt::format("at most {:.4g}, at {}", results.largest_displacement(),
                                                    model.describe_node(results.farthest_node)));
  lines += labelled("loads", fmt::format("{} in all, which the reactions balance to {:.1e}", shown(results.total_load),
                                         results.imbalance));
  if (equilibrium.film_error > 0) {
    lines +=
        labelled("form", fmt::format("found in {}, with the stress {:.2g}% off the prestress",
                                     readable_count(equilibrium.film_updates, "update"), 100 * equilibrium.film_error));
  }
  return lines + labelled("state hash", results.state_hash);
}

class StructureAnalysis final : public Analysis {
 public:
  explicit StructureAnalysis(StructureModel model) : model_(std::move(model)) {}

  [[nodiscard]] std::string name() const override { return model_.name; }
  [[nodiscard]] std::string title() const override { return model_.title; }

  [[nodiscard]] Plan plan(const Target& /*target*/) const override {
    const std::string solver(model_.relaxes ? "relaxation" : algebra::solver_name(model_.solver.kind));
    const char* kinematics = model_.structure.large_displacements ? "finite" : "small";
    Plan plan{.json = {{"elements", model_.member_count()},
                       {"nodes_initial", model_.used_nodes()},
                       {"unknowns", model_.unknowns()},
                       {"solver", solver},
                       {"kinematics", kinematics}},
              .notes = model_.notes,
              .warnings = model_.warnings};
    for (std::size_t kind = 0; kind < kKindNames.size(); ++kind)
      plan.json["members"][kKindNames[kind]] = model_.count(static_cast<MemberKind>(kind));
    plan.lines = labelled("structure",
                          fmt::format("{}; {}", describe_members(model_), readable_count(model_.used_nodes(), "node")));
    plan.lines +=
        labelled("static", fmt::format("{}, {} displacements, by {}", readable_count(model_.unknowns(), "unknown"),
                                       kinematics, solver == "auto" ? "a linear solver" : solver));
    return plan;
  }

  [[nodiscard]] std::string fingerprint() const override {
    const Structure& structure = model_.structure;
    Hasher hash;
    for (const Vec3 point : structure.points)
      for (const double coordinate : {point.x, point.y, point.z}) hash.add(coordinate);
    for (const auto& [ends, middle, section] : structure.lines)
      for (const NodeId id : {ends[0], ends[1], middle, section}) hash.add_word(id);
    for (const auto& [corners, section, pressure] : structure.triangles)
      for (const NodeId id : {corners[0], corners[1], corners[2], section}) hash.add_word(id);
    for (const Components held : structure.held) hash.add_word(held);
    return hash.text();
  }

  [[nodiscard]] Outcome run(const RunOptions& options) override {
    if (options.resume) {
      throw InputError({}, "--resume", "a structure writes no checkpoint, so there is nothing to resume",
                       "Run it again with --overwrite");
    }
    const Stopwatch watch{options.started};
    const Target target = resolve_target(options.target);
    const double setup = watch.seconds();
    Results results;
    try {
      const auto reserved = reserve_folder(options);
      results = derive_results(model_, find_equilibrium(model_, target, [&](std::int64_t iterations, double residual) {
                                 report_static_progress({options.on_status, options.stop}, iterations, residual);
                               }));
    } catch (const Interruption&) {
      return {.summary = {.device = describe_device(target), .status = "interrupted"}};
    }
    Outcome outcome{.summary = summarize(results)};
    Summary& summary = outcome.summary;
    summary.seconds = {.setup = setup, .stepping = watch.seconds() - setup};
    std::optional<FolderClaim> claim;
    if (!options.output.empty()) {
      claim.emplace(options.output, options.overwrite ? ResultFolder::Mode::kOverwrite : ResultFolder::Mode::kNew);
      claim->write_case(model_.resolved_case);
      for (const auto& [name, text] : result_tables(model_, results)) replace_file(options.output / name, text);
      if (model_.writes_frame) write_grid_vtu(options.output / file_names::kStructure, result_grid(model_, results));
    }
    describe_machine(target, {&results.equilibrium.usage, 1}, summary);
    stamp_seconds(watch, summary);
    if (claim) {
      replace_file(options.output / file_names::kReport, report_page(model_, results, summary));
      replace_file(options.output / file_names::kSummary, summary_text(model_, results, summary));
    }
    require_equilibrium(model_, results.equilibrium);
    for (const std::string& warning : results.warnings) {
      if (options.on_warning) options.on_warning(warning);
    }

    outcome.headline = fmt::format("Solved by {} in {} ({}, residual {:.1e}).", results.equilibrium.solver,
                                   readable_duration(summary.seconds.total),
                                   readable_count(summary.iterations, "iteration"), results.residual());
    outcome.lines = describe_results(model_, results);
    if (model_.writes_frame) outcome.for_paraview = file_names::kStructure;
    if (options.kept == Kept::kNothing) return outcome;
    outcome.contents.texts = result_tables(model_, results);
    outcome.contents.texts[file_names::kSummary] = summary_text(model_, results, summary);
    if (options.kept == Kept::kTablesAndBody) outcome.contents.body = result_grid(model_, results);
    return outcome;
  }

 private:
  [[nodiscard]] Summary summarize(const Results& results) const {
    Summary summary{.title = model_.title,
                    .status = results.equilibrium.status == Equilibrium::Status::kFound ? "finished" : "not converged",
                    .elements = model_.member_count(),
                    .nodes_initial = model_.used_nodes(),
                    .nodes = model_.used_nodes(),
                    .iterations = results.equilibrium.iterations,
                    .state_hash = results.state_hash,
                    .warnings = model_.warnings,
                    .notes = model_.notes,
                    .last_stage = LastStage::kStatic};
    summary.warnings.insert(summary.warnings.end(), results.warnings.begin(), results.warnings.end());
    return summary;
  }

  StructureModel model_;
};

}  // namespace
}  // namespace cleave::structures

std::unique_ptr<cleave::Analysis> cleave::open_structure(CaseSource source) {
  return std::make_unique<structures::StructureAnalysis>(structures::read_structure(std::move(source)));
}
