#include "meshes/gmsh/meshing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "meshes/gmsh/element_size.hpp"
#include "meshes/gmsh/log.hpp"
#include "meshes/gmsh/model.hpp"
#include "meshes/gmsh/pattern.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::gmsh {
namespace {

namespace fs = std::filesystem;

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
                     task.kind == MeshKind::kStructure ? "Give a structure as curves and surfaces only"
                                                       : "Give a plane body as surfaces only");
  }
  if (!sdk.entities(2).empty()) return 2;
  if (task.kind == MeshKind::kStructure && !sdk.entities(1).empty()) return 1;
  throw InputError(
      {task.file}, "", "the geometry has no surface, so no triangles",
      task.kind == MeshKind::kStructure ? "Join its points with curves" : "Close its curves with a Plane Surface");
}

/// What Gmsh would save: once there is a Physical Surface, other surfaces are no part of the body. Likewise volumes,
/// and a structure's curves. Mesh.SaveAll keeps them all.
std::vector<Entity> entities_of_body(const Sdk& sdk, int dimension, MeshKind kind, std::vector<std::string>& notes) {
  std::vector<Entity> entities = sdk.entities(-1);
  if (sdk.option("Mesh.SaveAll") != 0) return entities;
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

/// What a script may read, change, or mesh itself with.
void set_options_before_opening(const Sdk& sdk, const ChildTask& task) {
  if (task.element_size) limit_element_size(sdk, *task.element_size);
  offer_pattern(sdk, task.pattern);
}

void mesh_body(const Sdk& sdk, const ChildTask& task, int dimension, const std::vector<Entity>& entities,
               std::vector<std::string>& notes) {
  sdk.use_one_thread();  // the script may have asked for more, and the mesh would then differ from run to run
  if (dimension > 1) sdk.set_option("Mesh.ElementOrder", 1);  // lines alone may ask for a middle node
  if (task.element_size) {
    check_element_size(sdk, task, *task.element_size, dimension);
    // A CAD file's points have no sizes, and Gmsh would give them a tenth of the model.
    if (!task.copy.empty()) sdk.set_option("Mesh.MeshSizeFromPoints", 0);
    limit_element_size(sdk, *task.element_size);
  }
  check_log(sdk, task, sdk.make_mesh(dimension), "Repair the geometry, or use a smaller element size", notes);
  for (const Entity entity : entities) {
    if (entity.dimension != dimension || !sdk.elements(entity).empty()) continue;
    throw InputError(
        {task.file}, "",
        fmt::format("Gmsh made no {} on {} {}", kWords[dimension].elements, kWords[dimension].name, entity.tag),
        "Check that its curves do not cross, or use a smaller element size");
  }
}

/// Gmsh scales a mesh only as it saves it.
void apply_scaling_factor(const Sdk& sdk, Listing& listing) {
  const double factor = sdk.option("Mesh.ScalingFactor");
  if (factor == 1.0) return;
  for (Point3& node : listing.nodes) {
    for (double& coordinate : node) coordinate *= factor;
  }
  listing.notes.push_back(
      fmt::format("The script's Mesh.ScalingFactor multiplies all lengths by {:g}, before any mesh.scale.", factor));
}

}  // namespace

Listing mesh_and_list(const ChildTask& task) {
  const bool is_script = task.copy.empty();
  const Sdk sdk;
  set_options_before_opening(sdk, task);
  std::vector<std::string> notes;
  check_log(sdk, task, sdk.open(is_script ? fs::absolute(task.file) : fs::path(task.copy)),
            is_script ? "Correct the script" : "Export the file again", notes);
  const int dimension = dimension_of_body(sdk, task);
  const std::vector<Entity> entities = entities_of_body(sdk, dimension, task.kind, notes);
  const MeshPattern pattern = settle_pattern(sdk, task.pattern);
  const bool has_own_mesh = is_meshed(sdk, dimension);
  if (has_own_mesh) {
    notes.emplace_back("The script makes its own mesh, which is used as it is.");
  } else {
    mesh_body(sdk, task, dimension, entities, notes);
  }
  Listing listing = list_model(sdk, entities, task.kind, task.file);
  listing.notes = std::move(notes);
  listing.pattern = pattern;
  if (pattern == MeshPattern::kIrregular && dimension == 2 && !has_own_mesh) mark_free_nodes(sdk, listing);
  if (task.element_size) note_long_edges(*task.element_size, listing);
  apply_scaling_factor(sdk, listing);
  return listing;
}

}  // namespace cleave::gmsh
