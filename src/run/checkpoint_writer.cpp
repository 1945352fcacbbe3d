#include "src/run/checkpoint_writer.hpp"

#include "kernels/dynamics/engine/ownership.hpp"

namespace cleave {

StateRows rows_in_whole(dynamics::State& state) {
  if (!state.part) return {};
  const Problem& part = *state.part;
  StateRows all{{RowsOf::kNodes, {own_nodes(part, state.nodes), state.nodes.count}},
                {RowsOf::kCracks, {own_cracks(part, state.cohesive), state.cohesive.size()}},
                {RowsOf::kElements, {own_elements(part), part.element_count()}}};
  const auto add = [&](RowsOf kind, std::size_t count, const auto& key_of_own) {
    all[kind] = {own_rows(part, count, key_of_own), count};
  };
  const auto key_of_site = [&](std::int64_t id) {
    const auto site = static_cast<SiteId>(id);
    return part.part->mesh.is_ghost(site) ? kNone : whole_site(part, site);
  };
  add(RowsOf::kSites, state.added_work.size(), key_of_site);
  add(RowsOf::kDashpots, part.dashpots.size(), [&](std::int32_t k) { return part.part->ids.dashpots[k]; });
  add(RowsOf::kWorkRecords, state.work.size(), [&](std::int32_t k) { return key_of_site(state.work[k].site); });
  add(RowsOf::kWetFacets, state.wet_facets.size(), [&](std::int32_t k) {
    return owns_facet(part, state.wet_facets[k].facet) ? whole_facet(part, state.wet_facets[k].facet) : kNone;
  });
  add(RowsOf::kForces, state.contact.forces.size() + state.solid.contact_forces.size(), [&](std::int32_t k) {
    return part.is_solid() ? state.solid.contact_forces[k].name.cell : state.contact.forces[k].side;
  });

  const auto rename_facets = [&](auto& list) {
    for (auto& entry : list) entry.facet = whole_facet(part, entry.facet);
  };
  rename_facets(state.cohesive);
  rename_facets(state.half_steps);
  rename_facets(state.wet_facets);
  for (dynamics::WorkRecord& record : state.work) record.site = whole_site(part, static_cast<SiteId>(record.site));
  return all;
}

}  // namespace cleave
