#include "src/results/overlap_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "topology/overlap.hpp"

namespace cleave {
namespace {

/// Past this depth, elements with no free side may be overlapped too.
constexpr double kShallow = 0.2;

PlacedMesh placed_mesh(const Problem& problem, const Frame& frame) {
  return {problem.mesh, problem.order, [&frame](ElementId element, int k) {
            const NodeId node = frame.element_to_nodes[std::size_t{1} * frame.nodes_per_element * element + k];
            return frame.points[node] + frame.displacement[node];
          }};
}

/// Those with a side on the boundary, or whose neighbor there has other nodes.
std::vector<bool> with_free_sides(const Problem& problem, const Frame& frame) {
  std::vector<bool> is_free(problem.mesh.triangles.size());
  for (const Facet& facet : problem.facets.list) {
    const auto node = [&](int face, int point) {
      return frame.element_to_nodes[std::size_t{1} * frame.nodes_per_element * facet.element[face] +
                                    facet_node(facet.side[face], face, point)];
    };
    if (facet.interior() && node(0, 0) == node(1, 0) && node(0, 1) == node(1, 1) &&
        node(0, problem.order) == node(1, problem.order))
      continue;
    is_free[facet.element[0]] = true;
    if (facet.interior()) is_free[facet.element[1]] = true;
  }
  return is_free;
}

bool borders_slit(const Problem& problem, ElementId element) {
  return std::ranges::any_of(problem.facets.element_to_facets[element], [&](FacetId facet) {
    return problem.facet_to_law[facet] == kNotch &&
           !std::ranges::binary_search(problem.contact.closed_notches, facet, {}, &ClosedNotch::facet);
  });
}

}  // namespace

void DeepestOverlap::add(const Problem& problem, const Frame& frame) {
  const Overlap overlap = measure_overlap(placed_mesh(problem, frame), with_free_sides(problem, frame));
  if (overlap.depth <= depth) return;
  *this = {overlap.depth, frame.time, overlap.place,
           borders_slit(problem, overlap.elements[0]) && borders_slit(problem, overlap.elements[1])};
}

double overlapped_area(const Problem& problem, const Frame& frame, const DeepestOverlap& deepest) {
  if (frame.points.empty() || deepest.depth == 0) return 0;
  const std::vector<bool> chosen = deepest.depth < kShallow ? with_free_sides(problem, frame)
                                                            : std::vector<bool>(problem.mesh.triangles.size(), true);
  return measure_overlap(placed_mesh(problem, frame), chosen).area;
}

std::optional<std::string> overlap_warning(const Problem& problem, const DeepestOverlap& deepest, double area) {
  // A slit that closes at all should have carried a pressure. Elsewhere a few percent of an edge is a crack's slip.
  if (deepest.depth < (deepest.is_in_slit ? 1e-3 : 0.1)) return std::nullopt;
  const std::string fact = fmt::format(
      "by {:.2g} of an edge at ({:g}, {:g}) at t = {:.4g}, and {:.2g}% of the body lies on other elements at the end",
      deepest.depth, deepest.place.x, deepest.place.y, deepest.time, 100 * area);
  if (deepest.is_in_slit) {
    return fmt::format(
        "the faces of a notch passed through each other {}. If it is a closed flaw, give its [[notch]] contact = true.",
        fact);
  }
  if (!problem.contact.is_general) {
    return fmt::format(
        R"(pieces passed through each other {}. To make them collide, set contact = "all" under [model].)", fact);
  }
  return fmt::format(
      "pieces overlapped in spite of contact, {}. Look there for supports or obstacles that leave them no room, or for "
      "crushed elements; else use a shorter time.step.",
      fact);
}

}  // namespace cleave
