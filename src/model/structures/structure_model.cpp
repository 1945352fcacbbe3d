#include "src/model/structures/structure_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "src/input/remarks.hpp"
#include "src/input/text.hpp"
#include "src/model/schema.hpp"
#include "src/model/static_settings.hpp"
#include "src/model/structures/draft.hpp"

namespace cleave::structures {
namespace {

CaseLayout structure_layout() {
  CaseLayout layout{.refusal = "this does not apply to a case with [[member]], which is a structure at rest"};
  layout.add("", false, "title", "seed material cohesive notch initial obstacle time heat");
  layout.add("mesh", false,
             "file geometry generate nodes lines triangles size cells height radius length bays bay_size storeys "
             "storey_height element_size split_quads order scale refine pattern",
             "radii jitter seed embed");
  layout.add("model", false, "kinematics gravity", "plane thickness damping contact");
  layout.add("member", true,
             "on where kind young poisson density area inertia torsion orientation thickness prestress line_load");
  layout.add("boundary", true,
             "name on where at fixed pinned displacement_x displacement_y displacement_z rotation_x rotation_y "
             "rotation_z force moment line_load traction pressure",
             "velocity_x velocity_y amplitude during temperature flux film");
  layout.add("static", false, kStaticKeys);
  layout.add("probe", true, "name at");
  layout.add("output", false, "frames history", "frame_interval history_interval checkpoint_every");
  return layout;
}

void read_output(Draft& draft) {
  const Entry table = draft.root.get_or("output", Value::Table{});
  draft.model.writes_frame = table.get_or("frames", std::int64_t{1}).integer(0, kMaxSteps) > 0;
  draft.model.history_rows = table.get_or("history", std::int64_t{500}).integer(1, kMaxSteps);
}

/// What in a structure needs one kind of solver, if anything does.
struct Needs {
  const char* linear = nullptr;
  const char* relaxation = nullptr;
};

Needs needs_of(const StructureModel& model) {
  const Structure& structure = model.structure;
  Needs needs;
  for (const Line& line : structure.lines) {
    if (line.middle != kNone && needs.linear == nullptr) needs.linear = "bars of three nodes";
    if (structure.kind(line) == MemberKind::kBeam) needs.linear = "beams";
    if (structure.sections[line.section].young == 0) needs.relaxation = "cables with no young";
  }
  if (!structure.triangles.empty()) needs.relaxation = "membranes";
  return needs;
}

}  // namespace

void read_solver(Draft& draft) {
  if (!draft.root.has("static"))
    draft.root.refuse("the case has no [static]", "Add a line that says [static], which solves a structure");
  const Entry table = *draft.root.find("static");
  const StaticSettings settings = read_static_settings(table);
  if (settings.viscous) table.find("damping")->refuse("structures are relaxed with kinetic damping only", "Remove it");
  StructureModel& model = draft.model;
  const Needs needs = needs_of(model);
  if (needs.linear != nullptr && needs.relaxation != nullptr) {
    draft.root.find("member")->refuse(
        fmt::format("{} need a linear solver and {} need relaxation, so one case cannot have both", needs.linear,
                    needs.relaxation),
        "Use trusses of two nodes there, or solve the two apart and load one with the other's reactions");
  }
  const Entry options = draft.root.get_or("model", Value::Table{});
  const bool wants_small = options.has("kinematics") && options.find("kinematics")->is_word("small");
  model.relaxes = settings.solver == "auto" ? needs.relaxation != nullptr || (needs.linear == nullptr && !wants_small)
                                            : settings.solver == "relaxation";
  if (const char* misfit = model.relaxes ? needs.linear : needs.relaxation) {
    table.find("solver")->refuse(fmt::format("{} cannot be solved by {}", misfit, settings.solver),
                                 R"(Use solver = "auto")");
  }
  const Entry kinematics = options.get_or("kinematics", std::string(model.relaxes ? "finite" : "small"));
  const bool is_finite = kinematics.choice({"finite", "small"}) == "finite";
  if (is_finite && !model.relaxes) {
    kinematics.refuse(needs.linear != nullptr ? fmt::format("{} are solved for small displacements only", needs.linear)
                                              : fmt::format("{} solves for small displacements only", settings.solver),
                      needs.linear != nullptr ? "Remove it" : R"(Remove it, or use solver = "relaxation")");
  }
  if (!is_finite && needs.relaxation != nullptr)
    kinematics.refuse(fmt::format("{} carry their loads by changing shape", needs.relaxation), "Remove it");
  model.structure.large_displacements = is_finite;
  model.solver = {.tolerance = settings.tolerance, .prefer_direct = true, .most_iterations = settings.max_iterations};
  if (!model.relaxes)
    model.solver.kind = static_cast<algebra::SolverKind>(std::ranges::find(algebra::kSolverNames, settings.solver) -
                                                         algebra::kSolverNames.begin());
}

std::string shown(Vec3 point) { return fmt::format("({:g}, {:g}, {:g})", point.x + 0.0, point.y + 0.0, point.z + 0.0); }

std::string StructureModel::describe_node(NodeId node) const {
  return fmt::format("node {} at {}", node_numbers[node], shown(structure.points[node]));
}

std::int64_t StructureModel::count(MemberKind kind) const {
  if (kind == MemberKind::kMembrane) return std::ssize(structure.triangles);
  return std::ranges::count_if(structure.lines, [&](const Line& line) { return structure.kind(line) == kind; });
}

std::int64_t StructureModel::used_nodes() const { return std::count(is_used.begin(), is_used.end(), true); }

std::int64_t StructureModel::unknowns() const {
  std::int64_t total = 0;
  for (NodeId node = 0; node < structure.node_count(); ++node) total += std::popcount(structure.unknown(node));
  return total;
}

StructureModel read_structure(CaseSource source) {
  check_layout(source.root, structure_layout());
  Draft draft{.root = Entry(source.root, ""),
              .files = InputFiles(source.folder),
              .model = {.name = source.name, .source = source.root.where},
              .given_mesh = std::move(source.mesh)};
  draft.model.title = draft.root.get_or("title", decode_text(source.name)).text();
  for (const auto stage : {read_geometry, read_members, check_joints, read_solver, read_supports_and_loads,
                           check_supports, check_loads, confine_to_plane, read_probes, read_output}) {
    stage(draft);
  }
  fold_alike(draft.model.warnings);
  fold_alike(draft.model.notes);
  draft.model.resolved_case = to_toml(source.root);
  return std::move(draft.model);
}

}  // namespace cleave::structures
