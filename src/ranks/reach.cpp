#include "src/ranks/reach.hpp"

#include "kernels/contact/tables.hpp"
#include "kernels/dynamics/geometry.hpp"
#include "topology/near_boxes.hpp"

namespace cleave::ranks {
namespace {

/// A side at the end of the part has only ghosts, so it is their owners' concern.
bool may_touch(const Problem& part, ElementId element) {
  return std::ranges::any_of(facets_of(part, element), [&](FacetId id) {
    if (!part.contact.is_general) return part.contact.closes(id);
    return part.facet_to_law[id] != kEndOfPart &&
           (!part.facets.list[id].interior() || part.facet_to_law[id] != kUnbreakable);
  });
}

SpaceBox reach_of(const dynamics::State& share, ElementId element, double margin) {
  const Problem& part = *share.part;
  const double pad = margin + 1.01 * contact::kDeepest * shortest_edge(part, element);
  SpaceBox box;
  for (int k = 0; k < nodes_per_element(part); ++k) {
    const NodeId node = share.nodes.of[place_of(part, {element, k})];
    const Vec3 moved = part.is_solid() ? share.solid.displacement[node] : in_space(share.displacement[node]);
    // A run that has gone unstable must still reach the step that shows it.
    box.add(position_of(part, {element, k}) + (std::isfinite(norm(moved)) ? moved : Vec3{}), pad);
  }
  return box;
}

}  // namespace

std::vector<Claim> claims_in_reach(const dynamics::State& share, double leeway) {
  const Problem& part = *share.part;
  const Peers peers = peers_of(part);
  const double margin = 0.51 * (leeway + (part.is_solid() ? 0 : contact::kMostInset * contact::short_edge(part)));
  std::vector<NumberedBox> boxes;
  std::vector<std::array<std::int32_t, 3>> wanted;  // a corner's keeper, its id, and a key for it
  const auto want = [&](const Card& card) {
    for (int k = 0; k < corners_per_element(part); ++k) {
      if (card.keepers[k] != peers.own())
        wanted.push_back({card.keepers[k], card.corners[k], nodes_per_element(part) * card.element + k});
    }
  };
  for (ElementId element = 0; element < part.element_count(); ++element) {
    if (!owns_any_corner(part, element) || !may_touch(part, element)) continue;
    boxes.push_back({reach_of(share, element, margin), element});
    want(card_of(part, element));  // it is in reach of itself
  }
  std::ranges::for_each(
      find_near_boxes(peers, boxes, boxes).values([&](ElementId element) { return card_of(part, element); }), want);

  std::ranges::sort(wanted);
  wanted.erase(std::ranges::unique(wanted, {}, [](const auto& corner) { return corner[1]; }).begin(), wanted.end());
  const auto keys = peers.deliver<std::int32_t>([&](auto put) {
    for (const auto [keeper, corner, key] : wanted) put(keeper, key);
  });
  std::vector<Claim> claims;
  for (int rank = 0; rank < peers.count(); ++rank) {
    for (const std::int32_t key : keys[rank]) claims.push_back({site_of(part, node_with(part, key)), rank});
  }
  return claims;
}

double short_edge_of(const Problem& part) {
  std::vector<double> edges(part.element_count());
  for (ElementId element = 0; element < part.element_count(); ++element) edges[element] = shortest_edge(part, element);
  const auto tenth = edges.begin() + std::ssize(edges) / 10;
  std::ranges::nth_element(edges, tenth);
  return peers_of(part).lowest(*tenth);
}

}  // namespace cleave::ranks
