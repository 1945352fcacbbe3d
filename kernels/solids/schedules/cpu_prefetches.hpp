#pragma once

#include "kernels/math/prefetch.hpp"
#include "kernels/solids/schedules/host_launches.hpp"
#include "topology/exec/cpu.hpp"

// What a CPU asks for early in the two launches that take most of a solid's step: see item_runs.hpp.
namespace cleave {

template <int kOrder, bool kFinite>
struct Prefetches<solids::ElasticForces<kOrder, kFinite, CpuExec>> {
  static constexpr int kLevels = 1, kTurnsEachLevel = 16;

  template <int kLevel>
  [[gnu::always_inline]] static void ask(const solids::ElasticForces<kOrder, kFinite, CpuExec>& work,
                                         std::int32_t item) {
    const NodeId* const nodes = &work.s.mesh.element_to_nodes[solids::kNodesOf<kOrder> * (work.first + item)];
    for (int k = 0; k < solids::kNodesOf<kOrder>; ++k) prefetch_each(nodes[k], work.s.nodes.displacement);
  }
};

template <>
struct Prefetches<solids::AdvanceListedSites<CpuExec>> {
  static constexpr int kLevels = 2, kTurnsEachLevel = 1;

  template <int kLevel>
  [[gnu::always_inline]] static void ask(const solids::AdvanceListedSites<CpuExec>& work, SiteId site) {
    const solids::StepView<CpuExec>& s = work.s;
    const solids::Star star = solids::Star::of(s.mesh, site);
    const bool is_split = (s.sites.kind[site] & dynamics::kSplitSite) != 0;
    if (kLevel == 1) {
      prefetch_each(site, s.sites.work, s.nodes.velocity, s.nodes.displacement, s.nodes.inverse_mass);
      prefetch_entries(star.first_incidence, star.valence, s.mesh.incidences);
      if (!is_split) return;
      prefetch_entries(star.first_incidence, star.valence, s.mesh.leaders, s.mesh.next_in_fan);
      prefetch_entries(star.first_spoke, star.spokes, s.mesh.spokes, s.mesh.links);
      return;
    }
    for (int slot = 0; slot < star.valence; ++slot)
      prefetch_each(s.mesh.incidences[star.first_incidence + slot], s.elements.forces);
    if (!is_split) return;
    prefetch_entries(star.node(1), star.valence - 1, s.nodes.velocity, s.nodes.displacement, s.nodes.inverse_mass);
    for (int k = 0; k < s.mesh.link_counts[site]; ++k) {
      const solids::Spoke spoke = s.mesh.spokes[star.first_spoke + s.mesh.links[star.first_spoke + k].spoke];
      prefetch_each(spoke.facet(), s.cracks.status, s.cracks.pose, s.cracks.strength, s.cracks.facet_to_law);
      prefetch_each(s.cracks.index(spoke.facet(), spoke.point()) * s.cracks.history_width, s.cracks.history);
    }
  }
};

namespace solids {

inline void visit_run(SiteId first, SiteId end, const AdvanceListedSites<CpuExec>& work) {
  visit_chosen(
      work, first, end, [kind = work.s.sites.kind](SiteId site) { return kind[site] != dynamics::kPlainSite; }, work);
}

}  // namespace solids
}  // namespace cleave
