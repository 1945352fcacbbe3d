#include "kernels/solids/contact/tables.hpp"

#include <map>

#include "kernels/dynamics/geometry.hpp"
#include "kernels/solids/contact/search.hpp"
#include "topology/core/disjoint_sets.hpp"

namespace cleave::solids {
namespace {

bool is_free_at_start(const Problem& problem, FacetId id) {
  if (!problem.facets.list[id].interior()) return problem.contact.is_general && problem.facet_to_law[id] != kEndOfPart;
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

/// A side on the boundary that supports hold, at all its corners, in components that are mostly across it.
struct SupportedSide {
  ElementId element;
  int side;
  Vec3 normal;
};

std::vector<SupportedSide> supported_sides(const Problem& problem) {
  std::vector<std::uint8_t> held(kCorners * problem.solid.tetrahedra.size());
  for (const Support& support : problem.supports) {
    if (support.at.node < kCorners) held[kCorners * support.at.element + support.at.node] |= 1U << support.component;
  }
  std::vector<SupportedSide> sides;
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    const Facet& facet = problem.facets.list[id];
    if (facet.interior() || problem.facet_to_law[id] == kEndOfPart) continue;
    Vec3 inward = -direction_of(area_vector(problem.solid.side_corners(facet.element[0], facet.side[0])));
    for (int k = 0; k < 3 * 3; ++k) {
      if ((held[kCorners * facet.element[0] + facet_node(facet, 0, k / 3)] >> k % 3 & 1U) == 0) inward[k % 3] = 0;
    }
    if (dot(inward, inward) >= 0.25) sides.push_back({facet.element[0], facet.side[0], direction_of(inward)});
  }
  return sides;
}

SupportBoxes boxes_of(const TetMesh& mesh, const std::vector<SupportedSide>& sides) {
  DisjointSets joined(mesh.points.size());
  const auto site = [&](const SupportedSide& own, int k) { return mesh.site(own.element, side_node(own.side, k)); };
  for (const SupportedSide& own : sides) {
    for (const int k : {1, 2}) joined.join(site(own, 0), site(own, k));
  }
  std::map<SiteId, std::array<Vec3, 2>> around;
  for (const SupportedSide& own : sides) {
    for (const Vec3 corner : mesh.side_corners(own.element, own.side)) {
      auto& [low, high] = around.try_emplace(joined.root(site(own, 0)), std::array{corner, corner}).first->second;
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = smaller(low[axis], corner[axis]);
        high[axis] = larger(high[axis], corner[axis]);
      }
    }
  }
  SupportBoxes boxes;
  for (const SupportedSide& own : sides) boxes[site(own, 0)] = around[joined.root(site(own, 0))];
  return boxes;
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

SupportBoxes support_boxes(const Problem& problem) {
  return problem.part != nullptr ? problem.part->support_boxes : boxes_of(problem.solid, supported_sides(problem));
}

StopTables tabulate_stops(const Problem& problem, const Numbering& numbering) {
  if (!problem.contact.is_general || problem.laws.empty() || problem.supports.empty()) return {};
  const TetMesh& mesh = problem.solid;
  const int nodes = element_nodes(problem.order);
  const std::vector<SupportedSide> sides = supported_sides(problem);
  const SupportBoxes boxes = support_boxes(problem);
  StopTables tables;
  std::vector<bool> has_stop(mesh.site_count);
  std::map<SiteId, std::vector<Vec3>> normals;
  for (const SupportedSide& own : sides) {
    const auto [low, high] = boxes.at(mesh.site(own.element, side_node(own.side, 0)));
    for (int point = 0; point < facet_points(problem.order); ++point) {
      const int node = side_node(own.side, point);
      const SiteId site = mesh.site(own.element, node);
      if (std::ranges::any_of(normals[site], [&](Vec3 other) { return dot(other, own.normal) > 0.9; })) continue;
      normals[site].push_back(own.normal);
      has_stop[site] = true;
      tables.stops.push_back({own.normal, low, high, numbering.input_to_site[site],
                              nodes * numbering.input_to_element[own.element] + node,
                              static_cast<float>(side_shape(problem, own.element, own.side).longest_edge), own.side});
    }
  }
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    for (int node = 0; node < nodes; ++node) tables.most_copies += has_stop[mesh.site(element, node)] ? 1 : 0;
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
  const std::size_t points = problem.laws.empty() ? 0 : facet_points(problem.order) * problem.facets.list.size();
  return sizeof(PointShares) * points +
         sizeof(std::int32_t) * (nodes + problem.element_count() + problem.solid.site_count) +
         kPerCell * contact_room_for(cells) + sizeof(ContactRoles) * problem.contact.element_to_roles.size();
}

std::size_t contact_room_for(std::int64_t items) {
  if (items > contact::kLongestList) {
    throw RunError("contact has over a billion cells, pairs or constraints",
                   R"(Use a coarser mesh, or model.contact = "crack_faces")");
  }
  return items + items / 4 + 16;
}

}  // namespace cleave::solids
