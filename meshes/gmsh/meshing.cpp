#include "meshes/gmsh/meshing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "meshes/gmsh/model.hpp"
#include "meshes/limits.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::gmsh {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kWarningsShown = 5;

/// Gmsh puts a script's errors as "'file', line 3: cause", or "line 3 : cause".
[[noreturn]] void refuse_with_log(const ChildTask& task, std::string message, const char* cure) {
  Location where{task.file};
  message = task.naming_users_file(message);
  constexpr std::string_view kLine = "', line ";
  const std::size_t file_end = message.find(kLine);
  const std::size_t line_end = message.find(':', file_end);
  if (message.starts_with('\'') && line_end != std::string::npos) {
    const std::string_view text = message;
    const std::size_t line_start = file_end + kLine.size();
    const std::string_view named = text.substr(1, file_end - 1);
    if (named != fs::absolute(where.file).native()) where.file = named;
    where.line = static_cast<int>(whole_number_in(trimmed(text.substr(line_start, line_end - line_start))).value_or(0));
    message = std::string(trimmed(text.substr(line_end + 1)));
  }
  throw InputError(where, "", "Gmsh reports: " + message, cure);
}

void check_log(const ChildTask& task, const Log& log, const char* cure, std::vector<std::string>& notes) {
  if (!log.errors.empty()) refuse_with_log(task, log.errors[0], cure);
  for (const std::string& warning : log.warnings) {
    if (warning.starts_with("---")) break;  // the summary repeats what came before
    if (notes.size() < kWarningsShown) notes.push_back(fmt::format("Gmsh warns: {}.", warning));
  }
}

double face_area(const Listing& listing) {
  double area = 0.0;
  for (const ListedCell& cell : listing.cells) {
    const auto nodes = listing.nodes_of(cell);
    const auto edge = [&](int k, int axis) { return listing.nodes[nodes[k]][axis] - listing.nodes[nodes[0]][axis]; };
    for (int k = 2; k < cell.kind.corners(); ++k) {
      const auto normal = [&](int i, int j) { return edge(k - 1, i) * edge(k, j) - edge(k - 1, j) * edge(k, i); };
      area += 0.5 * std::hypot(normal(0, 1), normal(1, 2), normal(2, 0));
    }
  }
  return area;
}

/// Catches an element size in the wrong unit before Gmsh spends hours on it. Where the model's box could hold too many
/// triangles, a coarse mesh measures its area.
void check_element_size(const Sdk& sdk, const ChildTask& task) {
  const double size = *task.element_size;
  const auto triangles_in = [&](double area) { return area / size / size / (0.25 * std::numbers::sqrt3); };
  const double width = std::ranges::max(sdk.extent());
  if (triangles_in(width * width) <= static_cast<double>(kMaxElements)) return;
  sdk.set_option("Mesh.MeshSizeMax", width / 100.0);
  std::vector<std::string> ignored;
  check_log(task, sdk.make_mesh(2), "Repair the geometry", ignored);
  const double area = face_area(list_model(sdk, sdk.entities(2), task.kind, task.file));
  check_triangle_count(triangles_in(area), {task.file}, "Use a larger mesh.element_size, in the geometry's own unit");
  sdk.clear_mesh();
}

/// The same for a solid, whose box is taken to be a tenth full at least.
void check_cell_size(const Sdk& sdk, const ChildTask& task) {
  double cells = 0.1 * 6.0 * std::numbers::sqrt2;
  for (const double side : sdk.extent()) cells *= side / *task.element_size;
  if (cells <= static_cast<double>(kMaxElements)) return;
  throw InputError(
      {task.file}, "",
      fmt::format("the mesh would have about {:.1g} tetrahedra, over the limit of {}", 10 * cells, kMaxElements),
      "Use a larger mesh.element_size, in the geometry's own unit");
}

struct EntityWords {
  const char* name;
  const char* group;
  const char* elements;
};
constexpr std::array<EntityWords, 4> kWords{{{"point", "Point", "nodes"},
                                             {"curve", "Curve", "lines"},
                                             {"surface", "Surface", "triangles"},
                                             {"volume", "Volume", "elements"}}};

/// 3 for a solid, 1 for a structure with no surface, else 2.
int dimension_of_body(const Sdk& sdk, const ChildTask& task) {
  if (!sdk.entities(3).empty()) {
    if (task.kind == MeshKind::kSolid) return 3;
    throw InputError({task.file}, "", "this is a three-dimensional geometry: it has a volume",
                     task.kind == MeshKind::kStructure
                         ? "Give a structure as curves and surfaces only"
                         : "Give a plane section of the body, as a surface. A volume serves for [heat] alone");
  }
  if (!sdk.entities(2).empty()) return 2;
  if (task.kind == MeshKind::kStructure && !sdk.entities(1).empty()) return 1;
  throw InputError(
      {task.file}, "", "the geometry has no surface, so no triangles",
      task.kind == MeshKind::kStructure ? "Join its points with curves" : "Close its curves with a Plane Surface");
}

/// What Gmsh would save: once there is a Physical Surface, other surfaces are no part of the body. Likewise volumes,
/// and a structure's curves.
std::vector<Entity> entities_of_body(const Sdk& sdk, int dimension, MeshKind kind, std::vector<std::string>& notes) {
  std::vector<Entity> entities = sdk.entities(-1);
  bool is_grouped = false;
  for (int part = dimension; part >= (kind == MeshKind::kStructure ? 1 : dimension); --part) {
    const bool has_groups = !sdk.physical_groups(part).empty();
    is_grouped = is_grouped || has_groups;
    if (!is_grouped) continue;
    const auto left_out = std::erase_if(
        entities, [&](Entity entity) { return entity.dimension == part && sdk.physical_tags(entity).empty(); });
    if (left_out == 0 || !has_groups) continue;
    notes.push_back(fmt::format("Left out {} that no Physical {} names.",
                                count_of(static_cast<std::int64_t>(left_out), kWords[part].name), kWords[part].group));
  }
  return entities;
}

bool is_meshed(const Sdk& sdk, int dimension) {
  return std::ranges::any_of(sdk.entities(dimension), [&](Entity entity) { return !sdk.elements(entity).empty(); });
}

}  // namespace

Listing mesh_and_list(const ChildTask& task) {
  const bool is_script = task.copy.empty();
  const Sdk sdk;
  const auto limit_size = [&] {
    if (task.element_size) sdk.set_option("Mesh.MeshSizeMax", *task.element_size);
  };
  limit_size();  // before the script too, which may mesh itself
  std::vector<std::string> notes;
  check_log(task, sdk.open(is_script ? fs::absolute(task.file) : fs::path(task.copy)),
            is_script ? "Correct the script" : "Export the file again", notes);
  const int dimension = dimension_of_body(sdk, task);
  const std::vector<Entity> entities = entities_of_body(sdk, dimension, task.kind, notes);

  if (is_meshed(sdk, dimension)) {
    notes.emplace_back("The script makes its own mesh, which is used as it is.");
  } else {
    sdk.use_one_thread();  // the script may have asked for more, and the mesh would then differ from run to run
    if (dimension > 1) sdk.set_option("Mesh.ElementOrder", 1);  // lines alone may ask for a middle node
    if (task.element_size && dimension == 3) check_cell_size(sdk, task);
    if (task.element_size && dimension == 2) check_element_size(sdk, task);
    if (task.element_size && dimension == 1) {
      const double lines = std::min(std::ranges::max(sdk.extent()) / *task.element_size, 1e18);
      check_listed_count(static_cast<std::int64_t>(lines), kMaxElements, "lines of this element_size", {task.file});
    }
    // A CAD file's points have no sizes, and Gmsh would give them a tenth of the model.
    if (task.element_size && !is_script) sdk.set_option("Mesh.MeshSizeFromPoints", 0);
    limit_size();
    check_log(task, sdk.make_mesh(dimension), "Repair the geometry, or use a smaller element size", notes);
    for (const Entity entity : entities) {
      if (entity.dimension != dimension || !sdk.elements(entity).empty()) continue;
      throw InputError(
          {task.file}, "",
          fmt::format("Gmsh made no {} on {} {}", kWords[dimension].elements, kWords[dimension].name, entity.tag),
          "Check that its curves do not cross, or use a smaller element size");
    }
  }
  Listing listing = list_model(sdk, entities, task.kind, task.file);
  listing.notes = std::move(notes);
  return listing;
}

}  // namespace cleave::gmsh
