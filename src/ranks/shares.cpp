#include "src/ranks/shares.hpp"

#include <utility>

#include "src/ranks/forces.hpp"
#include "topology/core/freed_memory.hpp"

namespace cleave::ranks {
namespace {

using dynamics::SolidState;
using dynamics::State;

/// Most of a State is tables, with a row for each of these.
enum RowKind { kNodeRows, kCrackRows, kElementRows, kSiteRows, kDashpotRows };

/// Calls `visit(kind, from's table, into's table)`.
template <class Visit>
void for_each_table(State& from, State& into, const Visit& visit) {
  const auto of_state = [&](RowKind kind, auto... tables) { (visit(kind, from.*tables, into.*tables), ...); };
  const auto of_solid = [&](RowKind kind, auto... tables) {
    (visit(kind, from.solid.*tables, into.solid.*tables), ...);
  };
  of_state(kNodeRows, &State::displacement, &State::velocity, &State::unbalanced);
  of_solid(kNodeRows, &SolidState::displacement, &SolidState::velocity, &SolidState::unbalanced);
  of_state(kCrackRows, &State::cohesive, &State::half_steps);
  of_solid(kCrackRows, &SolidState::middle_history, &SolidState::couples);
  of_state(kElementRows, &State::thermal_work, &State::bulk);
  of_state(kSiteRows, &State::added_work);
  of_state(kDashpotRows, &State::dashpots);
  of_solid(kDashpotRows, &SolidState::held);
}

/// For each facet, the place of its cohesive element, or kNone.
std::vector<std::int32_t> cracks_by_facet(const Problem& part, const State& state) {
  std::vector<std::int32_t> places(part.facets.count(), kNone);
  for (std::int32_t k = 0; k < std::ssize(state.cohesive); ++k) places[state.cohesive[k].facet] = k;
  return places;
}

/// Each rank has counted what slip took at its own points.
void add_up_slips(const Problem& part, State& state) {
  const auto slips = peers_of(part).deliver<std::array<std::int32_t, 2>>([&](auto put) {
    for (const dynamics::CohesiveElement& crack : state.cohesive) {
      if (crack.slip_energy == 0 || owns_facet(part, crack.facet)) continue;
      put(owner_at(part, first_point(part, crack.facet)), std::array{facet_key(part, crack.facet), crack.slip_energy});
    }
  });
  for (const auto [key, energy] : slips.items)
    std::ranges::lower_bound(state.cohesive, facet_with(part, key), {}, &dynamics::CohesiveElement::facet)
        ->slip_energy += energy;
}

void hand_over_tables(const Handover& handover, State& old, State& own) {
  const Problem &old_part = handover.old(), &part = *own.part;
  const std::vector<std::int32_t> old_cracks = cracks_by_facet(old_part, old);
  const std::vector<std::int32_t> keepers_cracks = handover.facets().rows_of(old_cracks);
  std::vector<bool> is_cut = notched_facets(part);
  std::vector<FacetId> cracked;
  for (FacetId id = 0; id < part.facets.count(); ++id) {
    if (keepers_cracks[id] == kNone || !part.facets.list[id].interior()) continue;
    cracked.push_back(id);
    is_cut[id] = true;
  }
  own.nodes = label_nodes(part, is_cut);

  const std::vector<ElementNode> uses = first_uses(part, own.nodes);
  const Fetcher nodes = handover.fetcher(
      uses.size(), [&](NodeId node) { return uses[node]; }, [&](NodeId node) { return node_key(part, uses[node]); },
      old.nodes.count, [&](std::int32_t key) { return old.nodes.of[place_of(old_part, node_with(old_part, key))]; });
  const Fetcher cracks = handover.fetcher(
      cracked.size(), [&](std::int32_t k) { return first_point(part, cracked[k]); },
      [&](std::int32_t k) { return keepers_cracks[cracked[k]]; }, old.cohesive.size(), std::identity{});
  const std::vector<std::int32_t>& old_dashpots = old_part.part->ids.dashpots;
  const Fetcher dashpots = handover.fetcher(
      part.dashpots.size(), [&](std::int32_t k) { return part.dashpots[k].at; },
      [&](std::int32_t k) { return part.part->ids.dashpots[k]; }, old_dashpots.size(),
      [&](std::int32_t id) {
        return static_cast<std::int32_t>(std::ranges::lower_bound(old_dashpots, id) - old_dashpots.begin());
      });
  const std::array fetchers{&nodes, &cracks, &handover.elements(), &handover.sites(), &dashpots};
  for_each_table(old, own, [&](RowKind kind, auto& from, auto& into) {
    return_freed_memory();
    into = fetchers[kind]->rows_of(std::exchange(from, {}));
  });
  for (std::size_t k = 0; k < own.cohesive.size(); ++k) own.cohesive[k].facet = cracked[k];
  for (std::size_t k = 0; k < own.half_steps.size(); ++k) own.half_steps[k].facet = cracked[k];
}

}  // namespace

void settle(std::shared_ptr<const Problem> part, State& state) {
  const Peers peers = peers_of(*part);
  // A table that is made when it is first needed may be missing on some ranks.
  const std::array<std::size_t, 5> rows{static_cast<std::size_t>(state.nodes.count), state.cohesive.size(),
                                        part->part->element_to_whole.size(), part->part->ids.sites.size(),
                                        part->dashpots.size()};
  for_each_table(state, state, [&](RowKind kind, const auto& /*same*/, auto& table) {
    table.resize(rows[kind] * peers.highest(table.empty() ? 0 : table.size() / rows[kind]));
  });
  add_up_slips(*part, state);
  state.site_convergence = {peers.total(state.site_convergence.solves),
                            peers.total(state.site_convergence.unconverged)};
  give_forces_to_owners(*part, state);
  state.part = std::move(part);
}

State hand_over(const Handover& handover, State old) {
  const Peers peers = peers_of(handover.old());
  State own{.step = peers.of_first(old.step),
            .obstacles = peers.of_first(old.obstacles),
            .contact = {{}, peers.of_first(old.contact.work), peers.of_first(old.contact.convergence)},
            .substepping = peers.of_first(old.substepping),
            .site_convergence = peers.of_first(old.site_convergence),
            .solid = {.obstacles = peers.of_first(old.solid.obstacles), .work = peers.of_first(old.solid.work)},
            .part = handover.next()};
  hand_over_tables(handover, old, own);
  const auto site_of_record = [](const dynamics::WorkRecord& record) { return static_cast<SiteId>(record.site); };
  for (const auto& [site, record] : handover.sites().items_of(old.work, site_of_record)) {
    if (!own.part->part->mesh.is_ghost(site)) own.work.emplace_back(record).site = site;
  }
  for (const auto& [facet, wet] : handover.facets().items_of(old.wet_facets, std::mem_fn(&dynamics::WetFacet::facet)))
    own.wet_facets.push_back({facet, wet.source});
  hand_over_forces(handover, old, own);
  return own;
}

void make_ready_to_step(State& state) {
  const Problem& part = *state.part;
  // These are added up again, so only one rank may start with them.
  for (dynamics::CohesiveElement& crack : state.cohesive)
    crack.slip_energy = owns_facet(part, crack.facet) ? crack.slip_energy : 0;
  if (!peers_of(part).is_first()) state.site_convergence = {};
  keep_forces_that_act(part, state);
}

}  // namespace cleave::ranks
