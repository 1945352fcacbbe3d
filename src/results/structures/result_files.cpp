#include "src/results/structures/result_files.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "outputs/csv.hpp"
#include "outputs/file_names.hpp"
#include "outputs/json.hpp"
#include "src/solvers/structures/solved_line.hpp"

namespace cleave::structures {
namespace {

using Json = nlohmann::ordered_json;
using Labels = std::array<const char*, 6>;

constexpr Labels kMotionNames{"ux", "uy", "uz", "rx", "ry", "rz"};
constexpr Labels kForceNames{"fx", "fy", "fz", "mx", "my", "mz"};
constexpr Labels kSectionNames{"axial", "shear_y", "shear_z", "torsion", "moment_y", "moment_z"};

/// Rotations and moments are written only if there are beams.
bool has_beams(const StructureModel& model) { return model.count(MemberKind::kBeam) > 0; }

void add_names(std::string& text, const Labels& names, int count, std::string_view suffix = "") {
  for (int k = 0; k < count; ++k) text += fmt::format(",{}{}", names[k], suffix);
}

void add_values(std::string& text, const Six& values, int count) {
  for (int k = 0; k < count; ++k) fmt::format_to(std::back_inserter(text), ",{}", values[k] + 0.0);
}

template <class Keep>
std::string node_table(const StructureModel& model, const Labels& names, const std::vector<Six>& values, Keep keep) {
  const int count = has_beams(model) ? 6 : 3;
  std::string text = "node,x,y,z";
  add_names(text, names, count);
  for (NodeId node = 0; node < model.structure.node_count(); ++node) {
    if (!keep(node)) continue;
    text += fmt::format("\n{}", model.node_numbers[node]);
    add_values(text, {model.structure.points[node]}, 3);
    add_values(text, values[node], count);
  }
  return text + '\n';
}

std::string members_csv(const StructureModel& model, const Results& results) {
  const Structure& structure = model.structure;
  const int count = has_beams(model) ? 6 : 1;
  std::string text = "member,kind,node_1,node_2,length,slack";
  for (const char* suffix : {"", "_1", "_2"}) add_names(text, kSectionNames, count, suffix);
  for (std::int32_t k = 0; k < structure.line_count(); ++k) {
    const Line& line = structure.lines[k];
    text += fmt::format("\n{},{},{},{},{},{}", model.line_numbers[k],
                        kKindNames[static_cast<int>(structure.kind(line))], model.node_numbers[line.ends[0]],
                        model.node_numbers[line.ends[1]], norm(structure.span(line)), results.is_slack[k] ? 1 : 0);
    const SolvedLine solved(structure, results.equilibrium.displacements, k);
    for (const Six& forces : {results.line_peaks[k], solved.forces_at(0), solved.forces_at(1)})
      add_values(text, forces, count);
  }
  return text + '\n';
}

std::string membranes_csv(const StructureModel& model, const Results& results) {
  std::string text = "triangle,node_1,node_2,node_3,area,stress_1,stress_2,wrinkled\n";
  for (std::size_t k = 0; k < results.equilibrium.patches.size(); ++k) {
    const Patch& patch = results.equilibrium.patches[k];
    const PatchState state = patch_state(patch, results.equilibrium.displacements);
    const auto [first, second] = principal_stresses(state);
    const auto number = [&](int corner) { return model.node_numbers[patch.corners[corner]]; };
    text += fmt::format("{},{},{},{},{},{},{},{}\n", model.triangle_numbers[k], number(0), number(1), number(2),
                        norm(area_vector(patch, state)), first, second, state.wrinkled ? 1 : 0);
  }
  return text;
}

/// One row, at time 0, with the columns by name that a run in time has.
std::string history_csv(const StructureModel& model, const Results& results) {
  const int count = has_beams(model) ? 6 : 3;
  std::string header = "time";
  std::string row = "0";
  const auto add = [&](const auto& named, const Labels& names, const std::vector<Six>& values) {
    for (std::size_t item = 0; item < named.size(); ++item) {
      for (int k = 0; k < count; ++k) header.append(",").append(text_cell(named[item].name + '.' + names[k]));
      add_values(row, values[item], count);
    }
  };
  add(model.boundaries, kForceNames, results.boundaries);
  add(model.probes, kMotionNames, results.probes);
  return fmt::format("{}\n{}\n", header, row);
}

std::string convergence_csv(const StructureModel& model, const Results& results) {
  std::string text = "iteration,residual\n";
  for (const auto [iteration, fraction] : thinned(results.equilibrium.history, model.history_rows))
    text += fmt::format("{},{}\n", iteration, fraction);
  return text;
}

void add_point_arrays(const StructureModel& model, const Results& results, Grid& grid) {
  const auto add = [&](const char* name, const std::vector<Six>& values, int first) {
    GridArray& array = grid.point_arrays.emplace_back(GridArray{name, 3});
    for (const Six& value : values)
      array.values.insert(array.values.end(), {value[first], value[first + 1], value[first + 2]});
  };
  add("displacement", results.equilibrium.displacements, 0);
  add("reaction", results.reactions, 0);
  if (!has_beams(model)) return;
  add("rotation", results.equilibrium.displacements, 3);
  add("reaction_moment", results.reactions, 3);
}

/// Lines come first. A value that a kind of cell lacks is zero.
void add_cell_arrays(const StructureModel& model, const Results& results, Grid& grid) {
  const Structure& structure = model.structure;
  const auto add = [&](const char* name, const auto& of_line, const auto& of_triangle) {
    GridArray& array = grid.cell_arrays.emplace_back(GridArray{name});
    for (std::size_t k = 0; k < structure.lines.size(); ++k) array.values.push_back(static_cast<double>(of_line(k)));
    for (std::size_t k = 0; k < structure.triangles.size(); ++k)
      array.values.push_back(static_cast<double>(of_triangle(k)));
  };
  const auto zero = [](std::size_t) { return 0; };
  add(
      "member", [&](auto k) { return model.line_numbers[k]; }, [&](auto k) { return model.triangle_numbers[k]; });
  add(
      "section", [&](auto k) { return structure.lines[k].section; },
      [&](auto k) { return structure.triangles[k].section; });
  const int count = has_beams(model) ? 6 : structure.lines.empty() ? 0 : 1;
  for (int force = 0; force < count; ++force)
    add(
        kSectionNames[force], [&](auto k) { return results.line_peaks[k][force]; }, zero);
  if (model.count(MemberKind::kCable) > 0)
    add(
        "slack", [&](auto k) { return results.is_slack[k]; }, zero);
  if (structure.triangles.empty()) return;
  const auto state = [&](auto k) {
    return patch_state(results.equilibrium.patches[k], results.equilibrium.displacements);
  };
  add("stress_1", zero, [&](auto k) { return principal_stresses(state(k))[0]; });
  add("stress_2", zero, [&](auto k) { return principal_stresses(state(k))[1]; });
  add("wrinkled", zero, [&](auto k) { return state(k).wrinkled; });
}

Json vector_json(Vec3 vector) { return {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}; }

template <class Named>
Json by_name(const std::vector<Named>& named, const std::vector<Six>& values, const char* linear, const char* angular) {
  Json::object_t all;
  all.reserve(named.size());
  for (std::size_t k = 0; k < named.size(); ++k) {
    Json json{{linear, vector_json(values[k].linear)}};
    if (angular != nullptr) json[angular] = vector_json(values[k].angular);
    all.emplace_back(named[k].name, std::move(json));  // a look-up by name would search all the others
  }
  return all;
}

}  // namespace

std::vector<Residual> thinned(const std::vector<Residual>& history, std::int64_t intervals) {
  const std::int64_t last = std::ssize(history) - 1;
  if (last <= intervals) return history;
  std::vector<Residual> kept;
  for (std::int64_t k = 0; k <= intervals; ++k) kept.push_back(history[k * last / intervals]);
  return kept;
}

FileTexts result_tables(const StructureModel& model, const Results& results) {
  const Structure& structure = model.structure;
  FileTexts texts;
  texts[file_names::kNodes] = node_table(model, kMotionNames, results.equilibrium.displacements,
                                         [&](NodeId node) { return model.is_used[node]; });
  texts[file_names::kReactions] =
      node_table(model, kForceNames, results.reactions, [&](NodeId node) { return structure.held[node] != 0; });
  if (!structure.lines.empty()) texts[file_names::kMembers] = members_csv(model, results);
  if (!structure.triangles.empty()) texts[file_names::kMembranes] = membranes_csv(model, results);
  texts[file_names::kHistory] = history_csv(model, results);
  texts[file_names::kConvergence] = convergence_csv(model, results);
  return texts;
}

Grid result_grid(const StructureModel& model, const Results& results) {
  constexpr std::uint8_t kVtkLine = 3, kVtkTriangle = 5, kVtkQuadraticEdge = 21;
  Grid grid{.points = model.structure.points, .offsets = {0}};
  const auto add_cell = [&](std::uint8_t type, const std::array<NodeId, 3>& nodes) {
    grid.cell_types.push_back(type);
    grid.connectivity.insert(grid.connectivity.end(), nodes.begin(), nodes.end() - (type == kVtkLine ? 1 : 0));
    grid.offsets.push_back(static_cast<std::int32_t>(grid.connectivity.size()));
  };
  for (const Line& line : model.structure.lines)
    add_cell(line.middle == kNone ? kVtkLine : kVtkQuadraticEdge, {line.ends[0], line.ends[1], line.middle});
  for (const Triangle& triangle : model.structure.triangles) add_cell(kVtkTriangle, triangle.corners);
  add_point_arrays(model, results, grid);
  add_cell_arrays(model, results, grid);
  return grid;
}

std::string summary_text(const StructureModel& model, const Results& results, const Summary& summary) {
  const Equilibrium& equilibrium = results.equilibrium;
  const bool turns = has_beams(model);
  return summary_json(
      summary, {{"unknowns", model.unknowns()},
                {"solver", equilibrium.solver},
                {"residual", results.residual()},
                {"total_load", vector_json(results.total_load)},
                {"total_reaction", vector_json(results.total_reaction)},
                {"imbalance", results.imbalance},
                {"largest_displacement", results.largest_displacement()},
                {"slack_cables", results.slack_cables},
                {"wrinkled_triangles", results.wrinkled_triangles},
                {"prestress_error", equilibrium.film_error},
                {"boundaries", by_name(model.boundaries, results.boundaries, "force", turns ? "moment" : nullptr)},
                {"probes", by_name(model.probes, results.probes, "displacement", turns ? "rotation" : nullptr)}});
}

}  // namespace cleave::structures
