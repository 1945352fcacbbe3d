#pragma once

#include <utility>

#include "kernels/dynamics/engine/state.hpp"
#include "kernels/dynamics/part.hpp"
#include "topology/exec/fetcher.hpp"
#include "topology/exec/spread.hpp"

// What a rank owns of its part, and what that is called in the whole. An element goes with its first corner, and a
// facet with its first point. A problem that is no part owns all that it has.
namespace cleave {

inline Peers peers_of(const Problem& problem) { return Peers(problem.part != nullptr ? problem.part->ranks : nullptr); }

inline ElementNode first_point(const Problem& problem, FacetId id) {
  const Facet& facet = problem.facets.list[id];
  return {facet.element[0], side_node(problem, facet.side[0], 0)};
}

inline int owner_at(const Problem& part, ElementNode at) { return part.part->mesh.site_to_rank[site_of(part, at)]; }
inline bool owns(const Problem& problem, ElementNode at) {
  return problem.part == nullptr || !problem.part->mesh.is_ghost(site_of(problem, at));
}
inline bool owns_element(const Problem& problem, ElementId element) { return owns(problem, {element, 0}); }
inline bool owns_facet(const Problem& problem, FacetId id) {
  return problem.part == nullptr || owns(problem, first_point(problem, id));
}
bool owns_any_corner(const Problem& problem, ElementId element);

inline ElementId whole_element(const Problem& problem, ElementId element) {
  return problem.part != nullptr ? problem.part->element_to_whole[element] : element;
}
inline FacetId whole_facet(const Problem& problem, FacetId id) {
  return problem.part != nullptr ? problem.part->ids.facets[id] : id;
}
inline SiteId whole_site(const Problem& problem, SiteId site) {
  return problem.part != nullptr ? problem.part->ids.sites[site] : site;
}
/// kNone if the part lacks it.
ElementId element_in(const Problem& part, ElementId whole);

/// The key by which ranks tell each other of an element's node, or of its side.
inline std::int32_t node_key(const Problem& part, ElementNode at) {
  return nodes_per_element(part) * whole_element(part, at.element) + at.node;
}
inline std::int32_t facet_key(const Problem& part, FacetId id) {
  return node_key(part, {part.facets.list[id].element[0], part.facets.list[id].side[0]});
}
// The way back, in a part that has that element.
ElementNode node_with(const Problem& part, std::int32_t key);
FacetId facet_with(const Problem& part, std::int32_t key);

/// Where each node is first used.
std::vector<ElementNode> first_uses(const Problem& problem, const Labels& nodes);

// All ranks must call the rest together.

/// `key_of_own(place)` is kNone for a row that is another rank's.
template <class KeyOfOwn>
Spread own_rows(const Problem& problem, std::size_t count, const KeyOfOwn& key_of_own) {
  if (problem.part == nullptr) return Spread(count);
  std::vector<Spread::Row> rows;
  for (std::int32_t place = 0; std::cmp_less(place, count); ++place) {
    if (const std::int32_t key = key_of_own(place); key != kNone) rows.push_back({key, place});
  }
  return {peers_of(problem), std::move(rows)};
}

Spread own_elements(const Problem& problem);
Spread own_facets(const Problem& problem);
Spread own_nodes(const Problem& problem, const Labels& nodes);
Spread own_cracks(const Problem& problem, const std::vector<dynamics::CohesiveElement>& cohesive);

// Each fills the rows that a part does not own.
Fetcher ghost_nodes(const Problem& part, const Labels& nodes);
Fetcher ghost_corners(const Problem& part);
Fetcher ghost_elements(const Problem& part);

/// Hands each flag of an element to its owner, so that only owners have any.
void flag_at_owners(const Problem& problem, std::vector<bool>& element_flags);

/// As label_pieces, with the numbers and the count of the whole. Only a facet's owner need know if it is cut.
Labels label_whole_pieces(const Problem& problem, std::vector<bool> is_cut);

}  // namespace cleave
