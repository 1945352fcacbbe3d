#pragma once

#include "kernels/dynamics/step/actions.hpp"
#include "kernels/dynamics/step/gather.hpp"
#include "topology/exec/launch.hpp"

// A boundary's pressure on the faces of the open cracks that are connected to it. We call those facets, and their
// sites, *wet*. The front moves by at most a facet in a step, which is faster than any wave.
namespace cleave::dynamics {

/// A notch that pressure may enter.
struct DryNotch {
  FacetId facet;
  bool is_slit;  // it is open from the start
};

template <class X>
struct CrackPressureView {
  View<const CrackPressure, X> sources;  // empty if there is none
  View<const DryNotch, X> notches;
  std::int32_t notch_count;
  View<std::int32_t, X> facet_to_source;  // 1 + its place among the sources, or 0 while it is dry
  View<std::int32_t, X> site_to_source;   // likewise, for corners

  /// The notches come first, and then the broken facets.
  [[nodiscard]] Extent extent(const StepView<X>& s) const {
    return {notch_count, s.cohesive.broken.count, 1, s.cohesive.laws.empty() ? 0 : s.cohesive.facet_count};
  }
  [[nodiscard]] CLEAVE_HD FacetId facet_at(const StepView<X>& s, std::int32_t item) const {
    return item < notch_count ? notches[item].facet : s.cohesive.broken.items[item - notch_count];
  }
};

template <class X>
CLEAVE_HD SiteId end_site(const StepView<X>& s, const Facet& facet, int end) {
  return s.mesh.site_of(facet.element[0], facet_node(facet.side[0], 0, end));
}

/// A facet that is open, and has a wet end, stays wet from then on.
template <class X>
struct WetFacets {
  StepView<X> s;
  CrackPressureView<X> wet;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const FacetId id = wet.facet_at(s, item);
    if (wet.facet_to_source[id] != 0) return;
    const Facet facet = s.mesh.facets[id];
    const std::int32_t start = wet.site_to_source[end_site(s, facet, 0)];
    const std::int32_t end = wet.site_to_source[end_site(s, facet, 1)];
    if (start == 0 && end == 0) return;
    if ((item < wet.notch_count && wet.notches[item].is_slit) || is_open(id, facet))
      wet.facet_to_source[id] = start > end ? start : end;
  }

 private:
  [[nodiscard]] CLEAVE_HD bool is_open(FacetId id, const Facet& facet) const {
    constexpr double kLeastOpening = 1e-6;  // of its length: more than faces that touch keep between them
    const FacetPose pose = pose_of(s, id);
    double opening = 0;
    for (int point = 0; point < points_per_facet(s.mesh.order); ++point) {
      const Vec2 jump =
          s.nodes.displacement[s.mesh.node_at(facet, 1, point)] - s.nodes.displacement[s.mesh.node_at(facet, 0, point)];
      opening += facet_point_weight(s.mesh.order, point) * pose.frame.resolve(jump).normal;
    }
    return opening > kLeastOpening * pose.length;
  }
};

/// In a launch of its own, so that the front does not depend on the order of the threads.
template <class X>
struct WetSites {
  StepView<X> s;
  CrackPressureView<X> wet;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const FacetId id = wet.facet_at(s, item);
    const std::int32_t source = wet.facet_to_source[id];
    for (int point = 0; source != 0 && point < 2; ++point)
      atomic_raise(wet.site_to_source[end_site(s, s.mesh.facets[id], point)], source);
  }
};

/// On the copy that `leader` leads.
template <class X>
CLEAVE_HD Vec2 crack_pressure_on(const StepView<X>& s, const CrackPressureView<X>& wet, const Star& star, int leader) {
  Vec2 force{0, 0};
  if (wet.sources.empty() || (!star.is_pair() && wet.site_to_source[star.site] == 0)) return force;
  for (int k = 0; k < star.spokes; ++k) {
    const Spoke spoke = s.mesh.spokes[star.first_spoke + k];
    if (wet.facet_to_source[spoke.facet()] == 0) continue;
    const CrackPressure source = wet.sources[wet.facet_to_source[spoke.facet()] - 1];
    const Facet facet = s.mesh.facets[spoke.facet()];
    for (int face = 0; face < 2; ++face) {
      if (s.mesh.leaders[star.first_incidence + spoke.slot[face]] != leader) continue;
      const int point = face == 1 && spoke.point() < 2 ? 1 - spoke.point() : spoke.point();  // along that face's side
      const Action load{.vector = (face == 0 ? 1.0 : -1.0) * outline_of(s, facet).edge(),
                        .amount = source.pressure * s.elements.thickness * facet_point_weight(s.mesh.order, point),
                        .slot = spoke.slot[face],
                        .kind = Action::kPressure,
                        .part = static_cast<std::uint8_t>(3 * facet.side[face] + point)};
      force += load_force(s, star, load, s.drives.sample(*s.clock.step, source.boundary).now);
    }
  }
  return force;
}

}  // namespace cleave::dynamics
