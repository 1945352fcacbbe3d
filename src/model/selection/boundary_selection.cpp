#include "src/model/selection/boundary_selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/model/selection/selection.hpp"
#include "topology/core/distinct.hpp"

namespace cleave {
namespace {

template <class Visit>
void for_each_element_node(const Problem& problem, Visit visit) {
  for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
    for (int node = 0; node < nodes_per_element(problem.order); ++node) visit(ElementNode{element, node});
  }
}

std::vector<std::vector<ElementNode>> gather_by_site(const Problem& problem, std::vector<ElementNode> members) {
  const auto order = [&](ElementNode at) { return std::pair(site_of(problem, at), at.element); };
  std::ranges::sort(members, {}, order);
  std::vector<std::vector<ElementNode>> sites;
  for (std::size_t k = 0; k < members.size(); ++k) {
    if (k == 0 || site_of(problem, members[k]) != site_of(problem, members[k - 1])) sites.emplace_back();
    if (k == 0 || order(members[k]) != order(members[k - 1])) sites.back().push_back(members[k]);
  }
  return sites;
}

/// Every element's node at the nearest place that has one: both sides of a seam count as one site.
BoundaryPart nearest_node(Draft& draft, const Entry& at) {
  const Problem& problem = draft.problem;
  const Vec2 target = at.vector();
  std::vector<ElementNode> members;
  Vec2 nearest{};
  for (const ElementId element : draft.element_search.around(target)) {
    for (int node = 0; node < nodes_per_element(problem.order); ++node) {
      const Vec2 position = problem.mesh.node_position(element, node);
      if (members.empty() || dot(position - target, position - target) < dot(nearest - target, nearest - target)) {
        members.clear();
        nearest = position;
      }
      if (position == nearest) members.push_back({element, node});
    }
  }
  if (norm(nearest - target) > 2 * std::sqrt(problem.mesh.area(members.front().element))) {
    draft.warn(at, fmt::format("the nearest node, at ({:g}, {:g}), is over an element away. Check the point's units",
                               nearest.x, nearest.y));
  }
  return {.sites = {members}};
}

void add_outer_faces(const Problem& problem, ElementId element, std::vector<Face>& faces) {
  for (int side = 0; side < 3; ++side) {
    if (!problem.facets.list[problem.facets.element_to_facets[element][side]].interior())
      faces.push_back({element, side});
  }
}

std::vector<Face> outer_faces(Draft& draft) {
  const Problem& problem = draft.problem;
  if (draft.rim_elements.empty()) {
    for (const Facet& facet : problem.facets.list) {
      if (!facet.interior()) draft.rim_elements.push_back(facet.element[0]);
    }
    make_distinct(draft.rim_elements);
  }
  std::vector<Face> faces;
  for (const ElementId element : draft.rim_elements) add_outer_faces(problem, element, faces);
  return faces;
}

/// Both sides of a group's lines, or the part of the boundary that a group's triangles have.
std::vector<Face> faces_of(Draft& draft, const std::vector<const Group*>& groups) {
  const Problem& problem = draft.problem;
  std::vector<Face> faces;
  for (const Group* group : groups) {
    for (const ElementId element : group->elements) add_outer_faces(problem, element, faces);
    if (group->dimension != 1) continue;
    for (const FacetId id : draft.groups->facets_of(*group)) {
      const Facet& facet = problem.facets.list[id];
      for (int k = 0; k < (facet.interior() ? 2 : 1); ++k) faces.push_back({facet.element[k], facet.side[k]});
    }
  }
  return faces;
}

/// Adds the element nodes at grouped nodes, and the boundary faces that have both their ends among them.
void add_grouped_nodes(Draft& draft, const std::vector<const Group*>& groups, const std::optional<Entry>& where,
                       std::vector<ElementNode>& members, std::vector<Face>& faces) {
  const Problem& problem = draft.problem;
  std::vector<bool> is_chosen(problem.mesh.points.size() + problem.facets.list.size());
  for (const Group* group : groups) {
    if (group->dimension != 0) continue;
    for (const SiteId point : group->points) is_chosen[point] = true;
    for (const FacetId facet : draft.groups->facets_of(*group)) is_chosen[problem.mesh.points.size() + facet] = true;
  }
  std::optional<Expression> test;
  if (where) test.emplace(*where, Variables::kPosition);
  for_each_element_node(problem, [&](ElementNode at) {
    const SiteId site = site_of(problem, at);
    if (is_chosen[site] && test) is_chosen[site] = test->at({problem.mesh.node_position(at.element, at.node)}) != 0;
    if (is_chosen[site]) members.push_back(at);
  });
  for (const Facet& facet : problem.facets.list) {
    if (facet.interior()) continue;
    const auto [start, end] = facet_corners(problem.mesh, facet);
    if (is_chosen[start] && is_chosen[end]) faces.push_back({facet.element[0], facet.side[0]});
  }
}

}  // namespace

SiteId site_of(const Problem& problem, ElementNode at) {
  if (at.node < 3) return problem.mesh.triangles[at.element][at.node];
  return static_cast<SiteId>(problem.mesh.points.size()) + problem.facets.element_to_facets[at.element][at.node - 3];
}

BoundaryPart select_boundary(Draft& draft, const Entry& table) {
  for (const char* rival : {"on", "where"}) static_cast<void>(table.one_of({rival, "at"}));
  if (table.has("at")) return nearest_node(draft, *table.find("at"));
  const Problem& problem = draft.problem;
  const auto on = table.find("on");
  const auto where = table.find("where");
  const auto groups = on ? draft.groups->match(*on, {1, 0, 2}) : std::vector<const Group*>{};
  const auto has_dimension = [&](int dimension) {
    return std::ranges::count(groups, dimension, &Group::dimension) > 0;
  };
  if (has_dimension(2))
    draft.note(*on, "a group of triangles here means its part of the boundary, not its inner nodes");

  BoundaryPart part{.faces = on ? faces_of(draft, groups) : outer_faces(draft)};
  if (where) {
    const Expression test(*where, Variables::kFacet);
    std::erase_if(part.faces,
                  [&](Face face) { return test.at(side_sample(problem.mesh, face.element, face.side)) == 0; });
  }
  std::vector<ElementNode> members;
  for (const Face face : part.faces) {
    const FacetId facet = problem.facets.element_to_facets[face.element][face.side];
    if (problem.facets.list[facet].interior() && problem.facet_to_law[facet] != kNotch) part.buried_facet = facet;
    for (int point = 0; point < points_per_facet(problem.order); ++point) {
      members.push_back({face.element, facet_node(face.side, 0, point)});
    }
  }
  if (has_dimension(0)) add_grouped_nodes(draft, groups, where, members, part.faces);
  if (members.empty()) {
    refuse_empty_selection(
        draft, table, "boundary facet or grouped node",
        on ? "" : "where is tested at the middles of facets; for one node use at, and for a notch's faces on. ");
  }
  std::ranges::sort(part.faces, std::less{});
  part.faces.erase(std::unique(part.faces.begin(), part.faces.end()), part.faces.end());
  part.sites = gather_by_site(problem, std::move(members));
  return part;
}

}  // namespace cleave
