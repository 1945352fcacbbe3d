#include "src/ranks/shares.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/contact/tables.hpp"
#include "kernels/solids/contact/names.hpp"

namespace cleave::ranks {
namespace {

using dynamics::State;

bool owns(const Hand& hand, ElementNode at) { return !hand.part.mesh.is_ghost(site_of(hand.problem, at)); }

/// For each id, its place in the list, or kNone. Empty if the list is.
template <class T, class Id>
std::vector<std::int32_t> places_by_id(const std::vector<T>& list, Id T::*id, std::size_t ids) {
  std::vector<std::int32_t> places(list.empty() ? 0 : ids, kNone);
  for (std::int32_t place = 0; place < std::ssize(list); ++place) places[list[place].*id] = place;
  return places;
}

/// Calls `visit(node, at, place in the whole's Labels::of)` for each node of a part, in their order.
template <class Visit>
void for_each_node(const Hand& hand, const Labels& nodes, const Visit& visit) {
  const int per_element = nodes_per_element(hand.problem);
  NodeId next = 0;
  for (std::int32_t place = 0; place < std::ssize(nodes.of); ++place) {
    if (nodes.of[place] != next) continue;
    const ElementNode at{place / per_element, place % per_element};
    visit(next++, at, per_element * hand.part.element_to_whole[at.element] + at.node);
  }
}

void name_cracks(const std::vector<FacetId>& facets, State& state) {
  for (std::size_t k = 0; k < state.cohesive.size(); ++k) state.cohesive[k].facet = facets[k];
  for (std::size_t k = 0; k < state.half_steps.size(); ++k) state.half_steps[k].facet = facets[k];
}

void renumber_forces(const Problem& problem, const std::vector<ElementId>& element_map, State& state) {
  state.contact = contact::renumbered(std::move(state.contact), element_map);
  state.solid.contact_forces = solids::renumbered(std::move(state.solid.contact_forces), problem.order, element_map);
}

/// Every rank that has one of its movers has the same force.
void sort_forces_and_drop_repeats(const Problem& problem, State& state) {
  if (state.contact.forces.empty() && state.solid.contact_forces.empty()) return;
  std::vector<ElementId> same(problem.element_count());
  std::iota(same.begin(), same.end(), 0);
  renumber_forces(problem, same, state);
  const auto drop_repeats = [](auto& forces, const auto& name) {
    const auto repeats = std::ranges::unique(forces, {}, name);
    forces.erase(repeats.begin(), repeats.end());
  };
  drop_repeats(state.contact.forces, [](const contact::LastForce& last) {
    return std::tuple(last.side, last.place, last.kind, last.target_side, last.target_place);
  });
  drop_repeats(state.solid.contact_forces, [](const solids::LastForce& last) {
    return std::tuple(last.name.cell, last.name.other, last.name.feature);
  });
}

void append_lists(const State& from, State& into) {
  const auto append = [](const auto& some, auto& all) { all.insert(all.end(), some.begin(), some.end()); };
  append(from.work, into.work);
  append(from.wet_facets, into.wet_facets);
  append(from.contact.forces, into.contact.forces);
  append(from.solid.contact_forces, into.solid.contact_forces);
  into.site_convergence.solves += from.site_convergence.solves;
  into.site_convergence.unconverged += from.site_convergence.unconverged;
}

}  // namespace

bool owns_facet(const Hand& hand, FacetId facet) {
  const Facet& own = hand.problem.facets.list[facet];
  return owns(hand, {own.element[0], side_node(hand.problem, own.side[0], 0)});
}

StateCutter::StateCutter(const Problem& problem, const State& state)
    : problem_(problem),
      state_(state),
      facet_to_crack_(places_by_id(state.cohesive, &dynamics::CohesiveElement::facet, problem.facets.list.size())),
      site_to_work_(places_by_id(state.work, &dynamics::WorkRecord::site, count_sites(problem))) {}

State StateCutter::cut(const Hand& hand, const std::vector<ElementId>& element_to_part) const {
  RowLists rows{{{}, {}, hand.part.element_to_whole, hand.whole.sites, hand.whole.dashpots}};
  std::vector<bool> is_cut = notched_facets(hand.problem);
  std::vector<FacetId> cracked;
  for (FacetId facet = 0; facet < hand.problem.facets.count() && !facet_to_crack_.empty(); ++facet) {
    const std::int32_t crack = facet_to_crack_[hand.whole.facets[facet]];
    if (crack == kNone || !hand.problem.facets.list[facet].interior()) continue;
    rows[kCrackRows].push_back(crack);
    cracked.push_back(facet);
    is_cut[facet] = true;
  }
  Labels nodes = label_nodes(hand.problem, is_cut);
  for_each_node(hand, nodes, [&](NodeId /*node*/, ElementNode /*at*/, std::int32_t place) {
    rows[kNodeRows].push_back(state_.nodes.of[place]);
  });

  State own = pick_rows(state_, count_rows(problem_, state_), rows);
  own.nodes = std::move(nodes);
  name_cracks(cracked, own);
  // These are added up again, so only one rank may start with them.
  for (dynamics::CohesiveElement& crack : own.cohesive)
    crack.slip_energy = owns_facet(hand, crack.facet) ? crack.slip_energy : 0;
  if (hand.part.mesh.rank == 0) own.site_convergence = state_.site_convergence;
  cut_lists(hand, own);
  cut_forces(hand, element_to_part, own);
  return own;
}

void StateCutter::cut_lists(const Hand& hand, State& own) const {
  for (SiteId site = 0; site < std::ssize(hand.whole.sites) && !site_to_work_.empty(); ++site) {
    const std::int32_t place = site_to_work_[hand.whole.sites[site]];
    if (place != kNone && !hand.part.mesh.is_ghost(site)) own.work.emplace_back(state_.work[place]).site = site;
  }
  const std::vector<dynamics::WetFacet>& wet = state_.wet_facets;
  for (FacetId facet = 0; facet < hand.problem.facets.count() && !wet.empty(); ++facet) {
    const auto found = std::ranges::lower_bound(wet, hand.whole.facets[facet], {}, &dynamics::WetFacet::facet);
    if (found != wet.end() && found->facet == hand.whole.facets[facet])
      own.wet_facets.push_back({facet, found->source});
  }
}

void StateCutter::cut_forces(const Hand& hand, const std::vector<ElementId>& element_to_part, State& own) const {
  const auto has_own_corner = [&](ElementId element) {
    bool has = false;
    for (int k = 0; k < corners_per_element(problem_); ++k) has |= owns(hand, {element_to_part[element], k});
    return has;
  };
  const auto concerns = [&](ElementId a, ElementId b) {
    return element_to_part[a] != kNone && element_to_part[b] != kNone && (has_own_corner(a) || has_own_corner(b));
  };
  std::ranges::copy_if(
      state_.contact.forces, std::back_inserter(own.contact.forces), [&](const contact::LastForce& last) {
        return concerns(last.side / 3, (last.kind == contact::PairKind::kObstacle ? last.side : last.target_side) / 3);
      });
  const int cells = solids::element_cells(problem_.order);
  std::ranges::copy_if(
      state_.solid.contact_forces, std::back_inserter(own.solid.contact_forces), [&](const solids::LastForce& last) {
        return concerns(last.name.cell / cells,
                        (solids::is_on_obstacle(last.name) ? last.name.cell : last.name.other) / cells);
      });
  renumber_forces(problem_, element_to_part, own);
}

Share own_share(const Hand& hand, const dynamics::Observation& own) {
  const State& state = own.state;
  Share share;
  RowLists rows;
  const auto take = [&](RowKind kind, std::int32_t row, std::int32_t whole) {
    rows[kind].push_back(row);
    share.rows[kind].push_back(whole);
  };
  for_each_node(hand, state.nodes, [&](NodeId node, ElementNode at, std::int32_t place) {
    if (owns(hand, at)) take(kNodeRows, node, place);
  });
  for (std::int32_t k = 0; k < std::ssize(state.cohesive); ++k) {
    const dynamics::CohesiveElement& crack = state.cohesive[k];
    if (owns_facet(hand, crack.facet)) {
      take(kCrackRows, k, hand.whole.facets[crack.facet]);
    } else if (crack.slip_energy != 0) {
      share.slips.push_back({hand.whole.facets[crack.facet], crack.slip_energy});
    }
  }
  for (ElementId element = 0; element < hand.problem.element_count(); ++element) {
    if (owns(hand, {element, 0})) take(kElementRows, element, hand.part.element_to_whole[element]);
  }
  for (SiteId site = 0; site < std::ssize(state.added_work); ++site) {
    if (!hand.part.mesh.is_ghost(site)) take(kSiteRows, site, hand.whole.sites[site]);
  }
  for (std::int32_t k = 0; k < std::ssize(hand.whole.dashpots); ++k) take(kDashpotRows, k, hand.whole.dashpots[k]);

  share.values = {pick_rows(state, count_rows(hand.problem, state), rows),
                  pick_rows(own.traction, state.cohesive.size(), rows[kCrackRows])};
  State& values = share.values.state;
  name_cracks(share.rows[kCrackRows], values);
  append_lists(state, values);
  for (dynamics::WorkRecord& record : values.work) record.site = hand.whole.sites[record.site];
  std::erase_if(values.wet_facets, [&](const dynamics::WetFacet& wet) { return !owns_facet(hand, wet.facet); });
  for (dynamics::WetFacet& wet : values.wet_facets) wet.facet = hand.whole.facets[wet.facet];
  renumber_forces(hand.problem, hand.part.element_to_whole, values);
  return share;
}

dynamics::Observation join_shares(const Problem& problem, std::vector<Share> shares) {
  std::vector<bool> is_cut = notched_facets(problem);
  std::vector<std::int32_t> facet_to_crack(is_cut.size());
  for (const Share& share : shares) {
    for (const FacetId facet : share.rows[kCrackRows]) {
      is_cut[facet] = true;
      facet_to_crack[facet] = 1;
    }
  }
  const std::size_t cracks = std::ranges::count(facet_to_crack, 1);
  std::exclusive_scan(facet_to_crack.begin(), facet_to_crack.end(), facet_to_crack.begin(), 0);

  dynamics::Observation whole{pick_rows(shares[0].values.state, count_rows(problem, shares[0].values.state), {})};
  State& state = whole.state;
  state.nodes = label_nodes(problem, is_cut);
  RowCounts counts = count_rows(problem, state);
  counts[kCrackRows] = cracks;
  std::size_t nodes = 0;
  for (Share& share : shares) {
    for (std::int32_t& row : share.rows[kNodeRows]) row = state.nodes.of[row];
    for (std::int32_t& row : share.rows[kCrackRows]) row = facet_to_crack[row];
    nodes += share.rows[kNodeRows].size();
    place_rows(share.values.state, share.rows, counts, state);
    place_rows(share.values.traction, share.rows[kCrackRows], cracks, whole.traction);
    append_lists(share.values.state, state);
    share = {.slips = std::move(share.slips)};
  }
  CLEAVE_EXPECT(nodes == counts[kNodeRows]);
  for (const Share& share : shares) {
    for (const auto [facet, energy] : share.slips) state.cohesive[facet_to_crack[facet]].slip_energy += energy;
  }
  std::ranges::sort(state.work, {}, &dynamics::WorkRecord::site);
  std::ranges::sort(state.wet_facets, {}, &dynamics::WetFacet::facet);
  sort_forces_and_drop_repeats(problem, state);
  return whole;
}

}  // namespace cleave::ranks
