#pragma once

#include "kernels/solids/step/views.hpp"
#include "topology/solid/fans.hpp"

// From the stresses of step n to the cohesive elements and copies that act from step n + 1.

namespace cleave::solids {

/// Before the nodes move.
template <class X>
CLEAVE_HD FacetCorners corners_of(const StepView<X>& s, const Facet& facet) {
  FacetCorners corners;
  CLEAVE_UNROLL
  for (int k = 0; k < 3; ++k) {
    corners.undeformed[k] = s.position_of(facet.element[0], facet_node(facet, 0, k));
    if (!s.elements.finite) continue;
    corners.displacement[0][k] = s.nodes.displacement[s.mesh.node_on(facet, 0, k)];
    corners.displacement[1][k] = s.nodes.displacement[s.mesh.node_on(facet, 1, k)];
  }
  return corners;
}

template <class X>
CLEAVE_HD bool may_crack(const StepView<X>& s, FacetId id) {
  return s.cracks.facet_to_law[id] >= 0 && atomic_peek(s.mesh.cut_at[id]) == kIntact;
}

/// The site of a node, which may be a copy.
template <class X>
CLEAVE_HD SiteId site_of_node(const CutMeshView<X>& mesh, NodeId node) {
  if (node < mesh.site_count) return node;
  SiteId low = 0;
  for (SiteId high = mesh.site_count; high - low > 1;) {
    const SiteId middle = low + (high - low) / 2;
    (mesh.site_count + mesh.sites[middle].first_incidence - middle <= node ? low : high) = middle;
  }
  return low;
}

/// Any number of threads may insert the same facet at once.
template <class X>
CLEAVE_HD void insert_cohesive(const StepView<X>& s, FacetId id, const CrackPose& pose) {
  if (atomic_swap_if(s.mesh.cut_at[id], kIntact, *s.clock.step + 1) != kIntact) return;
  s.cracks.status[id] = {0, kIntact};
  s.cracks.pose[id] = pose;
  s.cracks.inserted.push(id);
  const Facet facet = s.mesh.facets[id];
  for (int point = 0; point < s.cracks.points; ++point) {
    const SiteId site = point < 3 ? s.elements.corners[facet.element[0]].of[facet_node(facet, 0, point)]
                                  : site_of_node(s.mesh, s.mesh.node_on(facet, 0, point));
    if (atomic_swap(s.sites.is_stale[site], 1) == 0) s.sites.stale.push(site);
  }
}

/// By the mean of the tractions on its two faces.
template <class X>
CLEAVE_HD void insert_if_overloaded(const StepView<X>& s, FacetId id) {
  const Facet facet = s.mesh.facets[id];
  const auto force_on = [&](int face) {
    const std::int32_t side = kSides * facet.element[face] + facet.side[face];
    return s.mesh.order == 1 ? 3.0 * s.elements.forces[side] : s.elements.side_forces[side];
  };
  const CrackPose pose = corners_of(s, facet).pose();
  const FacetLaw law = s.cracks.law_of(id);
  if (reaches_strength(pose.resolve(0.5 / pose.area * (force_on(0) - force_on(1))), law.strength, law.shared->friction))
    insert_cohesive(s, id, pose);
}

/// An item for each side of each flagged element.
template <class X>
struct CheckFlagged {
  StepView<X> s;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const ElementId element = s.elements.flagged.items[item / kSides];
    const std::array<FacetId, kSides>& facets = s.mesh.element_to_facets[element];
    if (may_crack(s, facets[item % kSides])) {
      insert_if_overloaded(s, facets[item % kSides]);
    } else if (item % kSides == 0 && !may_crack(s, facets[1]) && !may_crack(s, facets[2]) && !may_crack(s, facets[3])) {
      s.elements.crack_threshold[element] = std::numeric_limits<float>::infinity();
    }
  }
};

/// An item for each facet.
template <class X>
struct CheckAll {
  StepView<X> s;

  CLEAVE_HD void operator()(FacetId id) const {
    if (is_check_step(s.clock) && may_crack(s, id)) insert_if_overloaded(s, id);
  }
};

/// A planned batch stands in for the stress criterion. An item for each facet.
template <class X>
struct InsertBatch {
  StepView<X> s;
  View<const std::uint8_t, X> facet_to_batch;
  int batch;

  CLEAVE_HD void operator()(FacetId id) const {
    if (facet_to_batch[id] == batch && may_crack(s, id))
      insert_cohesive(s, id, corners_of(s, s.mesh.facets[id]).pose());
  }
};

/// Finds a site's fans again, and gives each the motion of its parent and the mass of its own elements. An item for
/// each stale site or, `at_start`, for every site.
template <class X>
struct SplitSites {
  StepView<X> s;
  bool at_start;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const Star star = Star::of(s.mesh, at_start ? item : s.sites.stale.items[item]);
    const auto is_cohesive = [&](FacetId id) { return !s.cracks.laws.empty() && s.cracks.facet_to_law[id] >= 0; };
    const auto inherit = [&](NodeId parent, NodeId copy) {
      s.nodes.displacement[copy] = s.nodes.displacement[parent];
      s.nodes.velocity[copy] = s.nodes.velocity[parent];
    };
    const int fans = s.mesh.leaders.empty() ? 1 : regroup_site(s.mesh, star, is_cohesive, inherit);
    weigh_fans(star);

    const std::uint8_t before = s.sites.kind[star.site];
    const auto kind = static_cast<std::uint8_t>(before | (fans > 1 ? dynamics::kSplitSite : 0));
    const bool is_own = s.mesh.own.has_site(star.site);
    if (is_own && kind != before) atomic_add(s.counters->split, 1);
    if (is_own && kind != dynamics::kPlainSite && (at_start || before == dynamics::kPlainSite))
      s.sites.listed[site_size(star.valence)].push(star.site);
    s.sites.kind[star.site] = kind;
    if (!at_start) s.sites.is_stale[star.site] = 0;
  }

 private:
  CLEAVE_HD void weigh_fans(const Star& star) const {
    const int nodes = element_nodes(s.mesh.order);
    for (int slot = 0; slot < star.valence; ++slot) {
      if (leader_of(s.mesh, star, slot) != slot) continue;
      double mass = 0;
      for_each_in_fan(s.mesh, star, slot, [&](std::int32_t incidence) {
        mass += node_mass_share(s.mesh.order, incidence % nodes) * s.elements.mass[incidence / nodes];
      });
      s.nodes.inverse_mass[star.node(slot)] = 1 / mass;
    }
  }
};

}  // namespace cleave::solids
