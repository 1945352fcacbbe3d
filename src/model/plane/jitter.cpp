#include <algorithm>

#include "meshes/cell_labels.hpp"
#include "meshes/reshape.hpp"
#include "src/model/draft.hpp"
#include "src/model/solid/solid_mesh.hpp"

namespace cleave {
namespace {

/// Adds the groups that any selection under `value` names. Some of those are read only after the jitter.
void add_selected_groups(GroupIndex& index, const Value& value, bool selects, std::set<const Group*>& groups) {
  if (const auto* pattern = std::get_if<std::string>(&value.content); pattern != nullptr && selects) {
    for (const Group* group : index.find(*pattern, {1, 0, 2})) groups.insert(group);
  }
  for (const Value& item : value.items) {
    add_selected_groups(index, item, selects || item.name == "on" || item.name == "between", groups);
  }
}

/// The mesh with only the groups and arrays that hold nodes in place. A file's reals may be whole by chance, and its
/// lines may be mere drawing, so their labels count only where the case selects them.
Mesh without_idle_labels(Draft& draft) {
  Mesh mesh = draft.problem.mesh;
  std::erase_if(mesh.groups, is_label);
  std::erase_if(mesh.cell_arrays,
                [&](const CellArray& array) { return std::ranges::count(draft.arrays_of_reals, array.name) > 0; });
  std::set<const Group*> selected;
  add_selected_groups(*draft.groups, draft.root.value(), false, selected);
  for (const Group* group : selected) {
    if (is_label(*group)) mesh.groups.push_back(*group);
  }
  return mesh;
}

}  // namespace

void jitter_mesh(Draft& draft) {
  const Entry table = *draft.root.find("mesh");
  const double fraction = table.get_or("jitter", 0.0).number({0, 0.5, "Use a fraction from 0 to 0.5, such as 0.2"});
  const std::uint64_t seed = read_mesh_seed(table);
  if (fraction == 0) return;
  if (draft.problem.is_solid()) {
    jitter_solid(draft, without_idle_labels(draft), fraction, seed);
    return;
  }
  Problem& problem = draft.problem;
  for (const Facet& facet : problem.facets.list) {
    const auto material = [&](int side) { return problem.element_to_material[facet.element[side]]; };
    if (facet.interior() && material(0) != material(1)) draft.pinned.push_back(facet_corners(problem.mesh, facet));
  }
  Mesh moved = without_idle_labels(draft);
  jitter(moved, fraction, seed, draft.pinned);
  if (moved.points == problem.mesh.points) {
    draft.warn(*table.find("jitter"), "it moves no node, since each lies on a boundary, a notch or an interface");
  }
  problem.mesh.points = std::move(moved.points);
}

}  // namespace cleave
