#include <algorithm>

#include "meshes/limits.hpp"
#include "meshes/reshape.hpp"
#include "topology/facets.hpp"

namespace cleave {
namespace {

/// The point in the middle of each edge of the groups in turn, then of the seams. One search serves them all.
class EdgeMiddles {
 public:
  EdgeMiddles(const Mesh& mesh, const Facets& facets) : first_middle_(static_cast<SiteId>(mesh.points.size())) {
    std::vector<Edge> edges;
    for (const Group& group : mesh.groups) edges.insert(edges.end(), group.edges.begin(), group.edges.end());
    edges.insert(edges.end(), mesh.seams.begin(), mesh.seams.end());
    facets_ = facets_on_edges(mesh, facets, edges);
  }

  SiteId next() {
    const FacetId facet = facets_[taken_++];
    CLEAVE_EXPECT(facet != kNone);
    return first_middle_ + facet;
  }

  std::vector<Edge> halves(const std::vector<Edge>& edges) {
    std::vector<Edge> result;
    result.reserve(2 * edges.size());
    for (const auto& [start, end] : edges) {
      const SiteId middle = next();
      result.insert(result.end(), {{start, middle}, {middle, end}});
    }
    return result;
  }

 private:
  SiteId first_middle_;
  std::vector<FacetId> facets_;
  std::size_t taken_ = 0;
};

/// A set that holds a line's corners and mid-side nodes holds all of that line's nodes afterwards too.
void refine_nodes(const Group& coarse, EdgeMiddles& middles, Group& fine) {
  fine.points = coarse.points;
  std::vector<SiteId> sorted = coarse.points;
  std::ranges::sort(sorted);
  for (const Edge& edge : coarse.edges) {
    const SiteId middle = middles.next();
    fine.points.push_back(middle);
    for (const SiteId end : edge) {
      if (std::ranges::binary_search(sorted, end)) fine.edges.push_back({end, middle});
    }
  }
}

/// A set of corners that runs along the boundary, as a support on a mesh of T3 does, gains the new corners between
/// them. A set that has mid-side nodes already says where it runs.
void fill_in_boundary(const Facets& facets, const Mesh& coarse, const std::vector<FacetId>& boundary, Group& fine) {
  std::vector<SiteId> sorted = fine.points;
  std::ranges::sort(sorted);
  for (const FacetId facet : boundary) {
    const auto [start, end] = facet_corners(coarse, facets.list[facet]);
    if (std::ranges::binary_search(sorted, start) && std::ranges::binary_search(sorted, end)) {
      fine.points.push_back(static_cast<SiteId>(coarse.points.size()) + facet);
    }
  }
}

}  // namespace

Mesh refine(const Mesh& mesh) {
  check_triangle_count(4.0 * mesh.element_count(), {}, "Lower mesh.refine");
  const Facets facets = find_facets(mesh);
  Mesh fine;
  fine.points.reserve(mesh.points.size() + facets.list.size());
  fine.points.assign(mesh.points.begin(), mesh.points.end());
  std::vector<FacetId> boundary;
  for (FacetId facet = 0; facet < facets.count(); ++facet) {
    fine.points.push_back(facet_middle(mesh, facets.list[facet]));
    if (!facets.list[facet].interior()) boundary.push_back(facet);
  }

  fine.triangles.reserve(4 * mesh.triangles.size());
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    const auto [a, b, c] = mesh.triangles[element];
    const auto middle = [&](int side) {
      return static_cast<SiteId>(mesh.points.size()) + facets.element_to_facets[element][side];
    };
    fine.triangles.insert(fine.triangles.end(), {{a, middle(0), middle(2)},
                                                 {middle(0), b, middle(1)},
                                                 {middle(2), middle(1), c},
                                                 {middle(0), middle(1), middle(2)}});
  }

  EdgeMiddles middles(mesh, facets);
  for (const Group& coarse : mesh.groups) {
    Group group{coarse.name, coarse.number, coarse.dimension};
    group.stray_members = coarse.stray_members;
    if (coarse.dimension == 0) {
      refine_nodes(coarse, middles, group);
      // Gmsh's numbered groups of points are points of the geometry, never a line.
      if (coarse.edges.empty() && coarse.number == kNone) fill_in_boundary(facets, mesh, boundary, group);
    } else {
      group.edges = middles.halves(coarse.edges);
    }
    for (const ElementId element : coarse.elements) {
      for (int k = 0; k < 4; ++k) group.elements.push_back(4 * element + k);
    }
    fine.groups.push_back(std::move(group));
  }
  fine.seams = middles.halves(mesh.seams);

  for (const CellArray& coarse : mesh.cell_arrays) {
    CellArray& array = fine.cell_arrays.emplace_back(CellArray{.name = coarse.name});
    array.values.reserve(fine.triangles.size());
    for (const std::int64_t value : coarse.values) array.values.insert(array.values.end(), 4, value);
  }
  return fine;
}

}  // namespace cleave
