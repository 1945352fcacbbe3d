#include "src/model/selection/missed_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "topology/core/disjoint_sets.hpp"

namespace cleave {
namespace {

/// A line has one facet to a node and an area three. A band with over this many is wide enough to have no gap.
constexpr double kThinBand = 1.5;
constexpr std::int64_t kFewestBandFacets = 20;  // fewer may be a small patch

/// Whether two chains of the facets come within one edge of each other, and do not meet.
bool has_gap(const Problem& problem, const std::vector<FacetId>& facets, const std::vector<int>& site_to_count) {
  DisjointSets chains(static_cast<SiteId>(site_to_count.size()));
  for (const FacetId facet : facets) {
    const auto [from, to] = facet_corners(problem.mesh, problem.facets.list[facet]);
    chains.join(from, to);
  }
  return std::ranges::any_of(problem.facets.list, [&](const Facet& facet) {
    const auto [from, to] = facet_corners(problem.mesh, facet);
    return site_to_count[from] > 0 && site_to_count[to] > 0 && chains.root(from) != chains.root(to);
  });
}

/// A surface has few edges that belong to only one of its faces, unless it is narrow. Then it is usually flat.
void warn_of_scattered_faces(Draft& draft, const Entry& where, const std::vector<FacetId>& facets) {
  constexpr std::size_t kFewestFaces = 8;
  const Problem& problem = draft.problem;
  const Vec3 normal = facet_shape(problem, facets.front()).normal;
  const auto is_parallel = [&](FacetId id) { return norm(cross(facet_shape(problem, id).normal, normal)) < 1e-3; };
  // Among most of a mesh's faces, a crack always has a way.
  if (facets.size() < kFewestFaces || 2 * std::ssize(facets) > problem.facets.count() ||
      std::ranges::all_of(facets, is_parallel))
    return;
  std::vector<std::pair<SiteId, SiteId>> edges;
  for (const FacetId id : facets) {
    const Facet& facet = problem.facets.list[id];
    const auto corner = [&](int k) {
      return site_of(problem, {facet.element[0], side_node(problem, facet.side[0], k % 3)});
    };
    for (int k = 0; k < 3; ++k)
      edges.emplace_back(std::min(corner(k), corner(k + 1)), std::max(corner(k), corner(k + 1)));
  }
  std::ranges::sort(edges);
  std::size_t loose = 0;
  for (std::size_t k = 0; k < edges.size(); ++k)
    loose += (k == 0 || edges[k - 1] != edges[k]) && (k + 1 == edges.size() || edges[k + 1] != edges[k]) ? 1 : 0;
  if (2 * loose <= facets.size()) return;
  draft.warn(where, fmt::format("the {} facets that it selects are scattered, with {} loose edges, and make no "
                                "surface. {}Then select its group with on",
                                facets.size(), loose, how_to_embed(draft)));
}

}  // namespace

std::string how_to_embed(const Draft& draft) {
  const Entry table = *draft.root.find("mesh");
  if (draft.problem.is_solid() && !table.has("cells"))
    return "An irregular solid has facets along a surface only if its geometry has that surface embedded. ";
  if (!table.has("size") || !table.has("element_size")) return "";
  return "An irregular rectangle has facets along a line only if mesh.embed lists it, as [[[x0, y0], [x1, y1]]]. ";
}

void warn_of_scattered_facets(Draft& draft, const Entry& where, const std::vector<FacetId>& facets) {
  const std::string cure = how_to_embed(draft);
  if (cure.empty() || facets.empty()) return;
  if (draft.problem.is_solid()) {
    warn_of_scattered_faces(draft, where, facets);
    return;
  }
  const Problem& problem = draft.problem;
  std::vector<int> site_to_count(problem.mesh.points.size());
  const auto corners = [&](FacetId facet) { return facet_corners(problem.mesh, problem.facets.list[facet]); };
  for (const FacetId facet : facets) {
    for (const SiteId site : corners(facet)) ++site_to_count[site];
  }
  // A chain has two ends, however long it is.
  const auto ends = std::ranges::count(site_to_count, 1);
  const auto sites = std::ssize(site_to_count) - std::ranges::count(site_to_count, 0);
  const bool is_thin = static_cast<double>(facets.size()) < kThinBand * static_cast<double>(sites);
  // With nothing embedded, even an unbroken band zigzags, and may stop an edge short of the boundary.
  const bool has_no_line = !draft.root.find("mesh")->has("embed") && std::ssize(facets) >= kFewestBandFacets;
  const bool is_sparse = ends > 2 && 2 * ends > std::ssize(facets);
  if (!is_sparse && !(is_thin && (has_no_line || has_gap(problem, facets, site_to_count)))) return;
  draft.warn(where, fmt::format("the {} facets that it selects are scattered, with {} loose ends, so a crack may find "
                                "no way along them. {}Add that key",
                                facets.size(), ends, cure));
}

}  // namespace cleave
