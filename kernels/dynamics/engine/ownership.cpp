#include "kernels/dynamics/engine/ownership.hpp"

#include "topology/core/disjoint_sets.hpp"
#include "topology/core/distinct.hpp"

namespace cleave {
namespace {

/// `uses` has a node of some element for each row.
template <class RowAt>
Fetcher ghosts_among(const Problem& part, const std::vector<ElementNode>& uses, const RowAt& row_at) {
  std::vector<Wanted> wanted;
  for (std::int32_t row = 0; row < std::ssize(uses); ++row) {
    if (!owns(part, uses[row])) wanted.push_back({row, owner_at(part, uses[row]), node_key(part, uses[row])});
  }
  return {peers_of(part), wanted, uses.size(), [&](std::int32_t key) { return row_at(node_with(part, key)); }};
}

/// Replaces each name with the lowest that any rank's pairs link it to.
void merge_names(Peers peers, std::vector<std::array<ElementId, 2>> pairs, std::vector<ElementId>& names) {
  make_distinct(pairs);
  pairs = peers.to_all(std::move(pairs));
  std::vector<ElementId> linked;
  for (const auto& pair : pairs) linked.insert(linked.end(), pair.begin(), pair.end());
  make_distinct(linked);
  const auto place = [&](ElementId name) {
    return static_cast<std::int32_t>(std::ranges::lower_bound(linked, name) - linked.begin());
  };
  DisjointSets sets(linked.size());
  for (const auto [one, other] : pairs) sets.join(place(one), place(other));
  for (ElementId& name : names) {
    if (std::ranges::binary_search(linked, name)) name = linked[sets.root(place(name))];
  }
}

}  // namespace

bool owns_any_corner(const Problem& problem, ElementId element) {
  bool has = false;
  for (int k = 0; k < corners_per_element(problem); ++k) has |= owns(problem, {element, k});
  return has;
}

ElementId element_in(const Problem& part, ElementId whole) {
  const std::vector<ElementId>& all = part.part->element_to_whole;
  if (whole < std::ssize(all) && all[whole] == whole) return whole;  // as in the whole, before it is dealt
  const auto found = std::ranges::lower_bound(all, whole);
  return found != all.end() && *found == whole ? static_cast<ElementId>(found - all.begin()) : kNone;
}

ElementNode node_with(const Problem& part, std::int32_t key) {
  const ElementNode at{element_in(part, key / nodes_per_element(part)), key % nodes_per_element(part)};
  CLEAVE_EXPECT(at.element != kNone);
  return at;
}

FacetId facet_with(const Problem& part, std::int32_t key) {
  const auto [element, side] = node_with(part, key);
  return facets_of(part, element)[side];
}

std::vector<ElementNode> first_uses(const Problem& problem, const Labels& nodes) {
  const int per_element = nodes_per_element(problem);
  std::vector<ElementNode> uses;
  uses.reserve(nodes.count);
  for (std::int32_t place = 0; place < std::ssize(nodes.of); ++place) {
    if (nodes.of[place] == std::ssize(uses)) uses.push_back({place / per_element, place % per_element});
  }
  return uses;
}

Spread own_elements(const Problem& problem) {
  return own_rows(problem, problem.element_count(), [&](ElementId element) {
    return owns_element(problem, element) ? whole_element(problem, element) : kNone;
  });
}

Spread own_facets(const Problem& problem) {
  return own_rows(problem, problem.facets.count(),
                  [&](FacetId id) { return owns_facet(problem, id) ? whole_facet(problem, id) : kNone; });
}

Spread own_nodes(const Problem& problem, const Labels& nodes) {
  if (problem.part == nullptr) return Spread(nodes.count);
  const std::vector<ElementNode> uses = first_uses(problem, nodes);
  return own_rows(problem, uses.size(),
                  [&](NodeId node) { return owns(problem, uses[node]) ? node_key(problem, uses[node]) : kNone; });
}

Spread own_cracks(const Problem& problem, const std::vector<dynamics::CohesiveElement>& cohesive) {
  return own_rows(problem, cohesive.size(), [&](std::int32_t k) {
    return owns_facet(problem, cohesive[k].facet) ? whole_facet(problem, cohesive[k].facet) : kNone;
  });
}

Fetcher ghost_nodes(const Problem& part, const Labels& nodes) {
  return ghosts_among(part, first_uses(part, nodes), [&](ElementNode at) { return nodes.of[place_of(part, at)]; });
}

Fetcher ghost_corners(const Problem& part) {
  std::vector<ElementNode> uses(count_corners(part));
  for (ElementId element = 0; element < part.element_count(); ++element) {
    for (int k = 0; k < corners_per_element(part); ++k) uses[site_of(part, {element, k})] = {element, k};
  }
  return ghosts_among(part, uses, [&](ElementNode at) { return site_of(part, at); });
}

Fetcher ghost_elements(const Problem& part) {
  std::vector<ElementNode> uses(part.element_count());
  for (ElementId element = 0; element < part.element_count(); ++element) uses[element] = {element, 0};
  return ghosts_among(part, uses, [](ElementNode at) { return at.element; });
}

void flag_at_owners(const Problem& problem, std::vector<bool>& element_flags) {
  if (problem.part == nullptr) return;
  const auto flagged = peers_of(problem).deliver<ElementId>([&](auto put) {
    for (ElementId element = 0; element < problem.element_count(); ++element) {
      if (element_flags[element]) put(owner_at(problem, {element, 0}), whole_element(problem, element));
    }
  });
  element_flags.assign(element_flags.size(), false);
  for (const ElementId whole : flagged.items) element_flags[element_in(problem, whole)] = true;
}

/// Each rank joins elements across its own facets, and names each piece after its first element. Where an element is in
/// another rank's piece too, the two are one.
Labels label_whole_pieces(const Problem& problem, std::vector<bool> is_cut) {
  if (problem.part == nullptr) return label_pieces(problem, is_cut);
  for (FacetId id = 0; id < problem.facets.count(); ++id) is_cut[id] = is_cut[id] || !owns_facet(problem, id);
  Labels pieces = label_pieces(problem, is_cut);
  std::vector<ElementId> names(pieces.count), sizes(pieces.count), owners_names(pieces.of.size());
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    if (sizes[pieces.of[element]]++ == 0) names[pieces.of[element]] = whole_element(problem, element);
    owners_names[element] = names[pieces.of[element]];
  }
  const Fetcher ghosts = ghost_elements(problem);
  ghosts.fill(owners_names);
  std::vector<std::array<ElementId, 2>> pairs;
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    const std::int32_t piece = pieces.of[element];
    if (sizes[piece] > 1 && names[piece] != owners_names[element])
      pairs.push_back({names[piece], owners_names[element]});
  }
  merge_names(peers_of(problem), std::move(pairs), owners_names);
  const std::int32_t count = number_keys(peers_of(problem), owners_names);
  return {std::move(owners_names), count};
}

}  // namespace cleave
