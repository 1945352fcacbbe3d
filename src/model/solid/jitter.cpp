#include "src/model/solid/solid_mesh.hpp"
#include "topology/core/random.hpp"
#include "topology/layout/coloring.hpp"

namespace cleave {
namespace {

/// Those on the boundary, on a notch, an interface or the border of a region, or in a group of faces or nodes.
std::vector<bool> pinned_points(Draft& draft, const Mesh& labels) {
  const Problem& problem = draft.problem;
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    const auto [first, second] = problem.facets.list[id].element;
    const auto differs = [&, a = first, b = second](const CellArray& array) {
      return array.values[a] != array.values[b];
    };
    if (second == kNone || problem.element_to_material[first] != problem.element_to_material[second] ||
        std::ranges::any_of(labels.cell_arrays, differs))
      draft.pin(id);
  }
  std::vector<const Group*> member_of(problem.element_count());
  for (const Group& group : labels.groups) {
    if (group.dimension != 3) continue;
    for (const ElementId element : group.elements) member_of[element] = &group;
    for (const ElementId element : group.elements) {
      for (const FacetId id : facets_of(problem, element)) {
        const auto [first, second] = problem.facets.list[id].element;
        if (second != kNone && member_of[first] != member_of[second]) draft.pin(id);
      }
    }
  }
  std::vector<bool> is_pinned(problem.solid.points.size());
  for (const Group& group : problem.mesh.groups) {
    for (const SiteId point : group.points) is_pinned[point] = true;
    if (group.dimension != 2) continue;
    for (const FacetId id : draft.groups->facets_of(group)) draft.pin(id);
  }
  for (const auto& [start, end] : draft.pinned) is_pinned[start] = is_pinned[end] = true;
  return is_pinned;
}

}  // namespace

void jitter_solid(Draft& draft, const Mesh& labels, double fraction, std::uint64_t seed) {
  solids::TetMesh& mesh = draft.problem.solid;
  const std::vector<bool> is_pinned = pinned_points(draft, labels);
  if (std::ranges::count(is_pinned, false) == 0) {
    draft.warn(*draft.root.find("mesh")->find("jitter"),
               "it moves no node, since each lies on a boundary, a notch or an interface");
  }
  const Buckets<ElementId> elements = elements_at_corners(mesh.tetrahedra, mesh.points.size());
  std::vector<double> least_volume(mesh.tetrahedra.size()), shortest(mesh.points.size(), HUGE_VAL);
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    least_volume[element] = (1 - 1.5 * fraction) * mesh.volume(element);
    for (const SiteId a : mesh.tetrahedra[element]) {
      for (const SiteId b : mesh.tetrahedra[element])
        shortest[a] = a == b ? shortest[a] : smaller(shortest[a], norm(mesh.points[a] - mesh.points[b]));
    }
  }
  // A point that would flatten an element tries again, and then stays.
  constexpr std::uint64_t kTries = 8;
  for (SiteId point = 0; point < std::ssize(mesh.points); ++point) {
    const Vec3 home = mesh.points[point];
    for (std::uint64_t attempt = 0; attempt < kTries && !is_pinned[point]; ++attempt) {
      const auto draw = [&](int axis) { return 2 * uniform_draw(seed, 3 * (kTries * point + attempt) + axis) - 1; };
      const Vec3 shift{draw(0), draw(1), draw(2)};
      mesh.points[point] = mul_add(fraction * shortest[point], shift, home);
      const auto stays_thick = [&](ElementId element) { return mesh.volume(element) >= least_volume[element]; };
      if (dot(shift, shift) <= 1 && std::ranges::all_of(elements[point], stays_thick)) break;
      mesh.points[point] = home;
    }
  }
  if (draft.solid) draft.solid->points = mesh.points;
}

}  // namespace cleave
