#include "src/model/selection/boundary_selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <set>

#include "src/model/selection/selection.hpp"
#include "topology/core/distinct.hpp"

namespace cleave {
namespace {

template <class Visit>
void for_each_element_node(const Problem& problem, Visit visit) {
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    for (int node = 0; node < nodes_per_element(problem); ++node) visit(ElementNode{element, node});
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
  const Vec3 target = draft.vector(at);
  std::vector<ElementNode> members;
  Vec3 nearest{};
  const auto consider = [&](ElementNode node) {
    const Vec3 position = position_of(problem, node);
    if (members.empty() || dot(position - target, position - target) < dot(nearest - target, nearest - target)) {
      members.clear();
      nearest = position;
    }
    if (position == nearest) members.push_back(node);
  };
  if (problem.is_solid()) {
    for_each_element_node(problem, consider);
  } else {
    for (const ElementId element : draft.element_search.around(xy_of(target))) {
      for (int node = 0; node < nodes_per_element(problem); ++node) consider({element, node});
    }
  }
  if (norm(nearest - target) > 2 * width_of(problem, members.front().element))
    draft.warn(at, fmt::format("the nearest node, at {}, is over an element away. Check the point's units",
                               draft.place(nearest)));
  return {.sites = {members}};
}

void add_outer_faces(const Problem& problem, ElementId element, std::vector<Face>& faces) {
  for (int side = 0; side < corners_per_element(problem); ++side) {
    if (!problem.facets.list[facets_of(problem, element)[side]].interior()) faces.push_back({element, side});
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

/// Both sides of a group's facets, or the part of the boundary that a group's elements have.
std::vector<Face> faces_of(Draft& draft, const std::vector<const Group*>& groups) {
  const Problem& problem = draft.problem;
  std::vector<Face> faces;
  for (const Group* group : groups) {
    if (group->dimension == problem.dimension()) {
      for (const ElementId element : group->elements) add_outer_faces(problem, element, faces);
    }
    if (group->dimension != problem.dimension() - 1) continue;
    for (const FacetId id : draft.groups->facets_of(*group)) {
      const Facet& facet = problem.facets.list[id];
      for (int k = 0; k < (facet.interior() ? 2 : 1); ++k) faces.push_back({facet.element[k], facet.side[k]});
    }
  }
  return faces;
}

/// A group of lines, or a node set of a ten-node mesh, lists its edges. A node set of a linear mesh stands for the
/// edges between its members: those on the boundary, and those of elements that it has whole.
void choose_middles_in_solid(Draft& draft, const Group& group, std::vector<bool>& is_chosen) {
  const Problem& problem = draft.problem;
  std::vector<bool> is_member(problem.solid.points.size());
  for (const SiteId point : group.points) is_member[point] = true;
  std::set<Edge> edges;
  for (const auto& [a, b] : group.edges) {
    edges.insert({std::min(a, b), std::max(a, b)});
    is_member[a] = is_member[b] = true;
  }
  if (edges.empty() && !draft.spans_node_sets) return;
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    const auto& corners = problem.solid.tetrahedra[element];
    const auto members = std::ranges::count_if(corners, [&](SiteId corner) -> bool { return is_member[corner]; });
    for (int node = solids::kCorners; members > 1 && node < nodes_per_element(problem); ++node) {
      const int first = solids::edge_end(node, 0), second = solids::edge_end(node, 1);
      if (!is_member[corners[first]] || !is_member[corners[second]]) continue;
      bool is_spanned = members == solids::kCorners;
      for (int side = 0; side < solids::kSides; ++side)
        is_spanned |=
            side != first && side != second && !problem.facets.list[facets_of(problem, element)[side]].interior();
      const auto [low, high] = std::minmax(corners[first], corners[second]);
      if (edges.empty() ? is_spanned : edges.contains({low, high})) is_chosen[site_of(problem, {element, node})] = true;
    }
  }
}

/// Adds the element nodes at grouped nodes, and the boundary faces that have all their corners among them.
void add_grouped_nodes(Draft& draft, const std::vector<const Group*>& groups, const std::optional<Entry>& where,
                       std::vector<ElementNode>& members, std::vector<Face>& faces) {
  const Problem& problem = draft.problem;
  std::vector<bool> is_chosen(count_corners(problem) +
                              std::max<std::int64_t>(problem.facets.count(), count_sites(problem)));
  for (const Group* group : groups) {
    if (group->dimension >= problem.dimension() - 1) continue;
    for (const SiteId point : group->points) is_chosen[point] = true;
    if (problem.is_solid()) {
      choose_middles_in_solid(draft, *group, is_chosen);
    } else {
      for (const FacetId facet : draft.groups->facets_of(*group)) is_chosen[count_corners(problem) + facet] = true;
    }
  }
  std::optional<Expression> test;
  if (where) test.emplace(*where, Variables::kPosition);
  for_each_element_node(problem, [&](ElementNode at) {
    const SiteId site = site_of(problem, at);
    if (is_chosen[site] && test) is_chosen[site] = test->at(sample_at(position_of(problem, at))) != 0;
    if (is_chosen[site]) members.push_back(at);
  });
  // A solid's lines have no area, though they pass through all the corners of some faces.
  if (std::ranges::count(groups, 0, &Group::dimension) == 0) return;
  for (const Facet& facet : problem.facets.list) {
    if (facet.interior()) continue;
    const Face face{facet.element[0], facet.side[0]};
    bool is_spanned = true;
    for (int point = 0; point < problem.dimension(); ++point)
      is_spanned &= is_chosen[site_of(problem, node_on(problem, face, point))];
    if (is_spanned) faces.push_back(face);
  }
}

}  // namespace

BoundaryPart select_boundary(Draft& draft, const Entry& table) {
  for (const char* rival : {"on", "where"}) static_cast<void>(table.one_of({rival, "at"}));
  if (table.has("at")) return nearest_node(draft, *table.find("at"));
  const Problem& problem = draft.problem;
  const auto on = table.find("on");
  const auto where = table.find("where");
  const auto groups = on ? draft.groups->match(*on, problem.is_solid() ? Dimensions{2, 1, 0, 3} : Dimensions{1, 0, 2})
                         : std::vector<const Group*>{};
  const auto has_dimension = [&](int dimension) {
    return std::ranges::count(groups, dimension, &Group::dimension) > 0;
  };
  if (has_dimension(problem.dimension())) {
    draft.note(*on, fmt::format("a group of {} here means its part of the boundary, not its inner nodes",
                                problem.is_solid() ? "elements" : "triangles"));
  }

  BoundaryPart part{.faces = on ? faces_of(draft, groups) : outer_faces(draft)};
  if (where) {
    const Expression test(*where, draft.facet_variables());
    std::erase_if(part.faces,
                  [&](Face face) { return test.at(sample_of(side_shape(problem, face.element, face.side))) == 0; });
  }
  std::vector<ElementNode> members;
  for (const Face face : part.faces) {
    const FacetId facet = facets_of(problem, face.element)[face.side];
    if (problem.facets.list[facet].interior() && problem.facet_to_law[facet] != kNotch) part.buried_facet = facet;
    for (int point = 0; point < points_per_facet(problem); ++point) {
      members.push_back(node_on(problem, face, point));
    }
  }
  if (has_dimension(0) || has_dimension(problem.dimension() - 2))
    add_grouped_nodes(draft, groups, where, members, part.faces);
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
