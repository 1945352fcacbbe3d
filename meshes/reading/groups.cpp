#include "meshes/reading/groups.hpp"

#include "meshes/reading/text.hpp"
#include "topology/core/distinct.hpp"
#include "topology/core/text_encoding.hpp"

namespace cleave {
namespace {

/// The facet under each line cell; kNone for other cells, and for lines that are no side of a triangle.
std::vector<FacetId> facets_under_lines(const Listing& listing, const Triangulation& triangulation,
                                        const Facets& facets) {
  std::vector<Edge> edges;
  std::vector<std::int32_t> edge_to_cell;
  for (std::int32_t cell = 0; cell < listing.cell_count(); ++cell) {
    if (listing.cells[cell].kind.shape != CellShape::kLine) continue;
    const auto nodes = listing.nodes_of(listing.cells[cell]);
    const Edge edge{triangulation.node_to_site[nodes[0]], triangulation.node_to_site[nodes[1]]};
    if (edge[0] == kNone || edge[1] == kNone) continue;
    edges.push_back(edge);
    edge_to_cell.push_back(cell);
  }
  const std::vector<FacetId> found = facets_on_edges(triangulation.mesh, facets, edges);
  std::vector<FacetId> cell_to_facet(listing.cells.size(), kNone);
  for (std::size_t i = 0; i < found.size(); ++i) cell_to_facet[edge_to_cell[i]] = found[i];
  return cell_to_facet;
}

struct GroupBuilder {
  const Listing& listing;
  const Triangulation& triangulation;
  const Facets& facets;
  const SideNodes& side_nodes;
  std::vector<FacetId> cell_to_facet;

  [[nodiscard]] Edge edge_of(FacetId facet) const { return facet_corners(triangulation.mesh, facets.list[facet]); }

  [[nodiscard]] Group of_nodes(const ListedGroup& listed) const {
    Group group{.dimension = 0};
    std::vector<FacetId> middles;
    for (const std::int32_t node : listing.nodes_in(listed)) {
      const FacetId facet = side_nodes.node_to_facet[node];
      if (triangulation.node_to_site[node] != kNone) {
        group.points.push_back(triangulation.node_to_site[node]);
      } else if (facet == kNone) {
        ++group.stray_members;
      } else if (facet != kInsideElement) {
        middles.push_back(facet);
      }
    }
    make_distinct(middles);
    for (const FacetId facet : middles) group.edges.push_back(edge_of(facet));
    return group;
  }

  [[nodiscard]] Group of_lines(const ListedGroup& listed) const {
    std::vector<FacetId> members;
    std::vector<std::pair<std::int32_t, std::int32_t>> strays;
    for (const std::int32_t cell : listed.cells) {
      if (listing.cells[cell].kind.shape != CellShape::kLine) continue;
      const auto nodes = listing.nodes_of(listing.cells[cell]);
      if (cell_to_facet[cell] == kNone) {
        strays.emplace_back(std::minmax(nodes[0], nodes[1]));
      } else {
        members.push_back(cell_to_facet[cell]);
      }
    }
    for (const ElementId element : elements_of(listed.boundary_of_cells)) {
      for (const FacetId facet : facets.element_to_facets[element]) {
        if (!facets.list[facet].interior()) members.push_back(facet);
      }
    }
    make_distinct(members);
    make_distinct(strays);
    Group group{.dimension = 1, .stray_members = static_cast<int>(strays.size())};
    for (const FacetId facet : members) group.edges.push_back(edge_of(facet));
    return group;
  }

  [[nodiscard]] std::vector<ElementId> elements_of(const std::vector<std::int32_t>& cells) const {
    std::vector<ElementId> elements;
    for (const std::int32_t cell : cells) {
      for (const ElementId element : triangulation.cell_to_elements[cell]) {
        if (element != kNone) elements.push_back(element);
      }
    }
    make_distinct(elements);
    return elements;
  }
};

}  // namespace

std::vector<Group> build_groups(const Listing& listing, const Triangulation& triangulation, const Facets& facets,
                                const SideNodes& side_nodes) {
  const GroupBuilder builder{listing, triangulation, facets, side_nodes,
                             facets_under_lines(listing, triangulation, facets)};
  std::vector<Group> groups;
  for (const ListedGroup& listed : listing.groups) {
    std::array by_dimension{builder.of_nodes(listed), builder.of_lines(listed),
                            Group{.dimension = 2, .elements = builder.elements_of(listed.cells)}};
    for (Group& group : by_dimension) {
      group.stray_members += listed.undefined_members[group.dimension];
      if (group.points.empty() && group.edges.empty() && group.elements.empty() && group.stray_members == 0) continue;
      group.name = decode_name(listed.name);
      group.number = listed.number;
      groups.push_back(std::move(group));
    }
  }
  return groups;
}

}  // namespace cleave
