#pragma once

#include "kernels/dynamics/step/crack_pressure.hpp"
#include "kernels/dynamics/step/measures.hpp"

// Forces that may act on any node, and are known before the step: local damping, and pressure in cracks. A launch
// before the step finds them, and one after it books their work.
namespace cleave::dynamics {

template <class X>
struct AddedForcesView {
  double local_damping;
  /// For each node, the acceleration that all forces but damping gave it in the last step. A new copy has none.
  View<Vec2, X> unbalanced;
  View<AddedWork, X> work;  // for each site
  CrackPressureView<X> wet;
};

/// An item for each site.
template <class X>
struct AddForces {
  StepView<X> s;
  AddedForcesView<X> added;
  bool moved;

  /// The ledger's sums from kLocalDampingSum on.
  CLEAVE_HD std::array<double, 2> operator()(SiteId site) const {
    const Star star = Star::of(s.mesh, site);
    const int slots = (s.sites.kind[site] & kSplitSite) != 0 ? star.valence : 1;
    double against_damping = 0, of_pressure = 0;
    for (int slot = 0; slot < slots; ++slot) {
      if (slot > 0 && s.mesh.leaders[star.first_incidence + slot] != slot) continue;
      const NodeId node = star.node(slot);
      const Vec2 pressure = crack_pressure_on(s, added.wet, star, slot);
      if (!moved) s.nodes.added_force[node] = pressure + start_damping(node);
      const Vec2 velocity = s.nodes.velocity[node];
      if (moved && added.local_damping > 0)
        added.unbalanced[node] = 1 / s.clock.kick * (velocity - added.unbalanced[node]);
      against_damping -= dot(s.nodes.added_force[node] - pressure, velocity);
      of_pressure += dot(pressure, velocity);
    }
    const auto book = [&](double power, double& total) {
      return (moved ? Power{0, power} : Power{power, 0}).book(s.clock, total);
    };
    AddedWork& work = added.work[site];
    return {book(against_damping, work.local_damping), book(of_pressure, work.pressure)};
  }

 private:
  /// Until the node has moved, `unbalanced` keeps the velocity that damping alone would leave.
  [[nodiscard]] CLEAVE_HD Vec2 start_damping(NodeId node) const {
    if (added.local_damping == 0) return {0, 0};
    const Vec2 velocity = s.nodes.velocity[node], unbalanced = added.unbalanced[node];
    const Vec2 slowing{local_damping_of(s.clock, added.local_damping, unbalanced.x, velocity.x),
                       local_damping_of(s.clock, added.local_damping, unbalanced.y, velocity.y)};
    added.unbalanced[node] = mul_add(s.clock.kick, slowing, s.clock.retention * velocity);
    return 1 / s.nodes.inverse_mass[node] * slowing;
  }
};

template <bool kMeasure, class X>
void add_forces(X& exec, const StepView<X>& s, const AddedForcesView<X>& added) {
  if (s.nodes.added_force.empty()) return;
  if (!added.wet.sources.empty()) {
    exec.for_each("wet_facets", added.wet.extent(s), WetFacets<X>{s, added.wet});
    exec.for_each("wet_sites", added.wet.extent(s), WetSites<X>{s, added.wet});
  }
  launch_with_terms<kMeasure>(exec, "added_forces", s.mesh.own.sites, AddForces<X>{s, added, false},
                              s.ledger + kLocalDampingSum);
}

/// The second half of the step's work, and that of the dashpots.
template <class X>
void book_added_forces(X& exec, const StepView<X>& s, const AddedForcesView<X>& added) {
  if (!s.nodes.added_force.empty()) exec.for_each("added_forces", s.mesh.own.sites, AddForces<X>{s, added, true});
  if (s.drives.dashpot_count > 0) exec.for_each("dashpots", s.drives.dashpot_count, BookDashpots<X>{s});
}

}  // namespace cleave::dynamics
