#include "kernels/solids/contact/tables.hpp"

#include "kernels/solids/contact/search.hpp"

namespace cleave::solids {
namespace {

bool is_free_at_start(const Problem& problem, FacetId id) {
  if (!problem.facets.list[id].interior()) return problem.contact.is_general;
  return problem.facet_to_law[id] == kNotch && (problem.contact.is_general || problem.contact.closes(id));
}

SurfaceScales surface_scales(const Problem& problem) {
  const TetMesh& mesh = problem.solid;
  std::vector<float> sizes(mesh.element_count());
  double longest = 0;
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    double shortest = HUGE_VAL;
    for (int node = kCorners; node < kCorners + kEdges; ++node) {
      const double length = norm(mesh.corner(element, edge_end(node, 1)) - mesh.corner(element, edge_end(node, 0)));
      shortest = smaller(shortest, length);
      longest = larger(longest, length);
    }
    sizes[element] = static_cast<float>(shortest);
  }
  const auto tenth = sizes.begin() + std::ssize(sizes) / 10;
  std::ranges::nth_element(sizes, tenth);
  const double smallest = *std::min_element(sizes.begin(), tenth + 1);

  // One level just holds the largest cell, and those above it one that has been stretched sixteenfold.
  SurfaceScales scales{.skin = 0.05 * *tenth / problem.order, .levels = 5};
  scales.finest = longest * (1.0 / problem.order + 2 * contact::kDeepest) + 2 * scales.skin;
  for (; scales.finest > 2 * smallest / problem.order && scales.levels < 31; ++scales.levels) scales.finest /= 2;
  return scales;
}

}  // namespace

SurfaceTables tabulate_surface(const Problem& problem, const Numbering& numbering) {
  SurfaceTables tables{.free_sides = std::vector<std::uint32_t>(problem.element_count()),
                       .is_parted = std::vector<std::uint32_t>(problem.solid.site_count),
                       .scales = surface_scales(problem)};
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    if (!is_free_at_start(problem, id)) continue;
    const Facet& facet = problem.facets.list[id];
    const unsigned marks = facet.interior() && !problem.contact.closes(id) ? 1U | 1U << kSlitShift : 1U;
    for (int face = 0; face < (facet.interior() ? 2 : 1); ++face, ++tables.first_sides)
      tables.free_sides[numbering.input_to_element[facet.element[face]]] |= marks << facet.side[face];
    for (int point = 0; facet.interior() && point < facet_points(problem.order); ++point)
      tables.is_parted[numbering.input_to_site[problem.solid.site(facet.element[0], facet_node(facet, 0, point))]] = 1;
  }
  return tables;
}

std::size_t first_contact_footprint(const Problem& problem, std::size_t nodes) {
  if (!problem.contact.is_on()) return 0;
  std::int64_t cells = 0;
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    if (is_free_at_start(problem, id))
      cells += problem.order * problem.order * (problem.facets.list[id].interior() ? 2 : 1);
  }
  constexpr std::size_t kPerCell =
      sizeof(Cell) + sizeof(MovingCell) + sizeof(FiledCell) + kCorners * sizeof(TouchedNode) + 5 * sizeof(std::int32_t);
  return sizeof(std::int32_t) * (nodes + problem.element_count() + problem.solid.site_count) +
         kPerCell * contact_room_for(cells) + sizeof(ContactRoles) * problem.contact.element_to_roles.size();
}

std::size_t contact_room_for(std::int64_t items) {
  if (items > contact::kMostPoints) {
    throw RunError("contact has over a billion cells, pairs or constraints",
                   R"(Use a coarser mesh, or model.contact = "crack_faces")");
  }
  return items + items / 4 + 16;
}

}  // namespace cleave::solids
