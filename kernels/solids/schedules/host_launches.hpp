#pragma once

#include <vector>

#include "kernels/math/spatial_packs.hpp"
#include "kernels/solids/step/element_forces.hpp"
#include "kernels/solids/step/site_update.hpp"

namespace cleave::solids {

/// The team of a CPU. The checking back end takes one point at a time and runs backward, which shows whatever a GPU's
/// threads would race for.
template <bool kBackward>
struct LoneThread {
  using Real = std::conditional_t<kBackward, double, Pack4>;

  template <class Visit>
  static void each(int first, int end, const Visit& visit) {
    for (int k = first; k < end; ++k) visit(kBackward ? first + end - 1 - k : k);
  }
  static bool any(bool flag) { return flag; }
  static bool anywhere(bool flag) { return flag; }
};

/// An item for each site.
template <class X>
struct AdvanceListedSites {
  const StepView<X>& s;

  void operator()(SiteId site) const {
    if (s.sites.kind[site] == dynamics::kPlainSite) return;
    const Star star = Star::of(s.mesh, site);
    const SiteExtent extent{star.valence, star.spokes};
    using Team = LoneThread<X::kChecksBounds>;
    using Room = SiteRoom<typename Team::Real>;
    thread_local std::vector<typename Team::Real> space;
    thread_local std::vector<Touches> touches;
    space.resize(std::max(space.size(), Room::size(extent)));
    touches.resize(std::max<std::size_t>(touches.size(), extent.valence));
    SiteUpdate(s, site, Team{}, Room::within(space.data(), extent, touches.data())).run();
  }
};

/// The launches that a GPU makes in a way of its own. See cuda_launches.cuh.
template <class X>
class HostLaunches {
 public:
  HostLaunches(X& exec, const std::array<SiteExtent, kSiteSizes>& /*extents*/, bool /*has_obstacles*/) : exec_(exec) {}

  template <int kOrder, bool kFinite>
  void find_elastic_forces(const StepView<X>& s, ElementId first, ElementId end) {
    exec_.for_each("element_forces", end - first, ElasticForces<kOrder, kFinite, X>{s, first});
  }

  void advance_plain_sites(const StepView<X>& s) {
    exec_.for_each("plain_sites", s.mesh.own.sites, AdvancePlainSites<false, X>{s});
  }

  /// In the order of memory, so it needs no lists.
  void advance_listed_sites(const StepView<X>& s) {
    if (std::ranges::all_of(s.counters->listed, [](std::int32_t count) { return count == 0; })) return;
    exec_.for_each("listed_sites", s.mesh.own.sites, AdvanceListedSites<X>{s});
  }

 private:
  X& exec_;
};

}  // namespace cleave::solids
