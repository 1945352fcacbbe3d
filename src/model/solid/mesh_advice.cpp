#include <fmt/core.h>

#include "meshes/solid/alignment.hpp"
#include "src/model/solid/solid_mesh.hpp"

namespace cleave {
namespace {

std::string finer_solid(const Draft& draft, const Entry& table) {
  const double excess = Advice::kResolvedZone / draft.model.advice.cohesive_zone_elements;
  const double scale = table.find("scale")->number();
  const double edge = 0.95 * draft.shortest_coarse_zone / Advice::kResolvedZone;
  const std::string edges = fmt::format("edges of at most {:.2g} where cracks run", edge / scale);
  // Gmsh's longest edges are up to this many times its element size, and a cube of that size holds 4.5 tetrahedra.
  constexpr double kLongestEdge = 2.4;
  const double size = edge / kLongestEdge, times = std::ceil(excess);
  double elements = table.has("cells") ? times * times * times * draft.problem.element_count() : 0;
  for (ElementId element = 0; element < draft.problem.element_count() && !table.has("cells"); ++element)
    elements += larger(1, 4.5 * size_of(draft.problem, element) / (size * size * size));
  if (!(elements <= solids::kMaxTetrahedra))
    return fmt::format(
        "A uniform mesh with 3 or more would pass the limit on tetrahedra. Check the units of strength and "
        "fracture_energy, or grade a mesh to {}",
        edges);
  const std::string count = elements < 1e6 ? fmt::format("{:.0f} thousand", std::ceil(elements / 1e3))
                                           : fmt::format("{:.1f} million", elements / 1e6);
  const char* step = draft.root.find("time")->find("step")->is_word("auto") ? "" : R"( and time.step = "auto")";
  if (const auto cells = table.find("cells")) {
    const auto along = [&](int axis) {
      return times * static_cast<double>(cells->items()[axis].integer(1, solids::kMaxTetrahedra));
    };
    return fmt::format("For 3 or more elements, set mesh.cells = [{:.0f}, {:.0f}, {:.0f}]{} (about {} tetrahedra)",
                       along(0), along(1), along(2), step, count);
  }
  if (table.has("element_size"))
    return fmt::format("For 3 or more elements, set mesh.element_size = {:.2g}{} (about {} tetrahedra)", size / scale,
                       step, count);
  return fmt::format("For 3 or more elements, grade the mesh to {}, in its own unit", edges);
}

void check_face_alignment(Draft& draft, const Entry& table) {
  const Problem& problem = draft.problem;
  const auto may_crack = [&](FacetId id) { return problem.facet_to_law[id] >= 0; };
  // A sample says as much of a large mesh. Its stride has no factor of 2 or 3, so it meets every face of a lattice's
  // cell.
  const auto stride = static_cast<FacetId>(2 * (draft.model.advice.crackable_facets / 1'000'000) * 3 + 1);
  std::vector<Vec3> faces;
  std::int64_t with_a_choice = 0;
  for (FacetId id = 0; id < problem.facets.count(); id += stride) {
    if (!may_crack(id)) continue;
    const Facet& facet = problem.facets.list[id];
    faces.push_back(solids::area_vector(problem.solid.side_corners(facet.element[0], facet.side[0])));
    with_a_choice += std::ranges::all_of(facets_of(problem, facet.element[0]), may_crack) ? 1 : 0;
  }
  const double alignment = draft.model.advice.alignment = draft.model.advice.local_alignment = face_alignment(faces);
  // On planes and interfaces a crack has no way to choose. Thin irregular bars come to nearly 0.4.
  if (4 * with_a_choice < std::ssize(faces) ||
      alignment <= larger(0.45, 4 / std::sqrt(static_cast<double>(faces.size()))))
    return;
  draft.warn(table, fmt::format("the mesh is a lattice, or nearly: its alignment is {:.2f}. Its planes steer the "
                                "cracks, and can make the body too strong. {}",
                                alignment,
                                table.has("cells") ? "For an irregular mesh, give element_size in place of cells"
                                                   : "Mesh it again by Delaunay's method"));
}

}  // namespace

void advise_on_solid_mesh(Draft& draft) {
  const Entry table = *draft.root.find("mesh");
  if (draft.model.advice.coarse_facets > 0) warn_of_coarse_zone(draft, finer_solid(draft, table));
  if (draft.model.advice.crackable_facets > 0) check_face_alignment(draft, table);
}

}  // namespace cleave
