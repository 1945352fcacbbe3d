#pragma once

#include "kernels/dynamics/step/site_space.hpp"
#include "kernels/elements/triangle.hpp"
#include "topology/cutting/cut_mesh.hpp"
#include "topology/exec/exact_sum.hpp"

// What the kernels of step n see. The step's number lives on the device, so that recorded launches can be replayed.
namespace cleave::dynamics {

template <class X>
struct ElementsView {
  View<const Shape<double>, X> shapes;
  View<const double, X> mass;
  View<const std::int32_t, X> to_material;  // empty if there is only one
  View<const Lame<double>, X> materials;
  /// None of its facets can crack while its stress_bound is below this. It becomes infinite once none is left to.
  View<float, X> crack_threshold;
  double thickness;
  bool finite;
  bool plane_stress;
  ElementId count;
  View<const std::array<double, 3>, X> thermal_strains;  // of step n; empty without heat
  View<const Vec2, X> stresses;                          // of step n, by stress_layout; empty without a pass for them
  View<const PlaneStiffness<double>, X> plane_stiffnesses;  // in place of `materials`, if not empty

  /// Without heat it is zero, which changes no bit of a stress.
  [[nodiscard]] CLEAVE_HD ElementThermalStrain<double> thermal_strain(ElementId element) const {
    return {thermal_strains.empty() ? std::array<double, 3>{} : thermal_strains[element], plane_stress};
  }
  [[nodiscard]] CLEAVE_HD Lame<double> lame(ElementId element) const {
    return materials[to_material.empty() ? 0 : to_material[element]];
  }
  [[nodiscard]] CLEAVE_HD const PlaneStiffness<double>& plane_stiffness(ElementId element) const {
    return plane_stiffnesses[to_material.empty() ? 0 : to_material[element]];
  }
};

template <class X>
struct NodesView {
  View<const Vec2, X> displacement;  // u(n)
  View<Vec2, X> next_displacement;
  View<Vec2, X> velocity;
  View<double, X> inverse_mass;           // 0 for an id that is not in use yet
  View<Vec2, X> force;                    // from the elements; it may share the memory of next_displacement
  bool accumulates_force;                 // so whoever reads a force clears it
  View<Vec2, X> obstacle_force;           // in this step; only for general contact
  View<NodeCrackForces, X> crack_forces;  // only for general contact
  View<Vec2, X> added_force;              // in this step; see added_forces.hpp
};

template <class X>
struct SitesView {
  View<std::uint8_t, X> kind;
  View<const Vec2, X> position;  // undeformed; empty without obstacles and contact
  View<Vec2, X> work;            // see SiteWork
  View<Vec2, X> rare_work;       // for each site, or for each driven one
  bool has_rare_work_by_site;
  View<double, X> damping_work;  // empty without damping
  WorkList<X> pairs, rings;      // those that are split and not driven: see Star::is_pair
  WorkList<X> driven_splits;     // the others, by their places among the driven sites
  Convergence* convergence;      // of the split sites
  View<std::uint8_t, X> effort;  // of a ring's last iterations, by which a GPU groups them; no result depends on it
  View<FanEnds, X> fan_ends;     // only on a GPU
  WorkList<X> stale;             // corners; the stale middles are those of the newest cohesive elements

  View<const WideSite, X> wide;
  std::int32_t wide_count;
  View<StoredLink<CohesivePoint<double>>, X> damped_links;
  View<StoredLink<ConservingPoint>, X> conserving_links;
};

template <class X>
struct CohesiveView {
  View<const CohesiveLaw, X> laws;
  View<const std::int16_t, X> facet_to_law;
  View<const double, X> strength;
  View<const double, X> shear_strength;   // empty if it equals the other on every facet
  View<const double, X> fracture_energy;  // for each facet, or for each law
  bool has_energy_by_facet;
  bool has_friction;
  bool is_all_linear;
  View<CohesiveStatus, X> status;     // zero until its facet cracks
  View<double, X> history;            // history_width for each point
  View<float, X> traction;            // for each point, its magnitude in the last measured step
  View<double, X> couple;             // for each point, of its law's traction in the last step
  View<Vec2, X> balance;              // for each facet, the balancing_force of its couple
  View<std::int32_t, X> slip_energy;  // for each facet, what slip has spent, in units of its fracture energy
  View<HalfStep, X> half_steps;       // for each point; only for the conserving step
  int history_width;
  int points;
  FacetId facet_count;
  WorkList<X> inserted;
  std::int32_t* newest;  // how many of those this step has inserted
  WorkList<X> broken;

  [[nodiscard]] CLEAVE_HD bool conserves() const { return !half_steps.empty(); }
  /// See couples.hpp.
  [[nodiscard]] CLEAVE_HD bool has_couples() const { return !couple.empty(); }
  [[nodiscard]] CLEAVE_HD FacetLaw law_of(FacetId facet) const { return law_of(facet, facet_to_law[facet]); }
  [[nodiscard]] CLEAVE_HD FacetLaw law_of(FacetId facet, int law) const {
    const double normal = strength[facet];
    return {{normal, shear_strength.empty() ? normal : shear_strength[facet],
             fracture_energy[has_energy_by_facet ? facet : law]},
            &laws[law]};
  }
  [[nodiscard]] CLEAVE_HD std::int64_t index(FacetId facet, int point) const {
    return std::int64_t{facet} * points + point;
  }

  [[nodiscard]] CLEAVE_HD History history_of(FacetId facet, int point) const {
    History values{};
    CLEAVE_UNROLL
    for (int k = 0; k < static_cast<int>(values.size()); ++k) {
      if (k == 0 || k < history_width) values[k] = history[index(facet, point) * history_width + k];
    }
    return values;
  }

  CLEAVE_HD void store(FacetId facet, int point, const History& values) const {
    CLEAVE_UNROLL
    for (int k = 0; k < static_cast<int>(values.size()); ++k) {
      if (k < history_width) history[index(facet, point) * history_width + k] = values[k];
    }
  }
};

template <class X>
struct DrivesView {
  View<const DrivenSite, X> sites;  // one more than with_ghosts
  View<const Action, X> actions;
  View<const DriveSample, X> samples;  // for each step of a window that wraps around: boundaries, then obstacles
  View<const ObstacleShape, X> obstacles;
  View<ObstacleMotion, X> obstacle_motion;
  View<SharedSum, X> boundary_force;  // x and y of each
  View<SharedSum, X> obstacle_force;
  View<PlacedDashpot, X> dashpots;
  std::int32_t dashpot_count;
  std::int32_t site_count, with_ghosts;
  std::int32_t boundary_count;
  std::int32_t obstacle_count;
  Step window_mask;
  double wave_speed;  // about that of the fastest; only with obstacles

  [[nodiscard]] CLEAVE_HD const DriveSample& sample(Step step, int drive) const {
    return samples[std::int64_t{step & window_mask} * (boundary_count + obstacle_count) + drive];
  }
};

/// The counters that alternate between steps, so that no launch resets one that it also reads.
struct NextCounters {
  Step* step;
  std::int32_t* flagged;
  std::int32_t* stale;
  std::int32_t* newest;
  std::int32_t* row;
};

template <class X>
struct StepView {
  Clock clock;
  CutMeshView<X> mesh;
  ElementsView<X> elements;
  NodesView<X> nodes;
  SitesView<X> sites;
  CohesiveView<X> cohesive;
  DrivesView<X> drives;
  WorkList<X> flagged;  // elements near their strength
  NextCounters next_counters;
  SharedSum* ledger;        // a sum for each LedgerSum, which only a measured step adds to
  const std::int32_t* row;  // how many steps have been measured before this one
};

/// One thread does this in the launch that sums the forces.
template <class X>
CLEAVE_HD void begin_step(const StepView<X>& s) {
  const std::int32_t split_sites = *s.sites.pairs.count + *s.sites.rings.count + *s.sites.driven_splits.count;
  *s.next_counters.step = *s.clock.step + 1;
  *s.next_counters.flagged = 0;
  *s.next_counters.stale = 0;
  *s.next_counters.newest = 0;
  *s.next_counters.row = *s.row + (s.clock.measuring ? 1 : 0);
  atomic_add(s.sites.convergence->solves, split_sites);
}

template <class X>
struct BeginStep {
  StepView<X> s;
  CLEAVE_HD void operator()(int /*only*/) const { begin_step(s); }
};

}  // namespace cleave::dynamics
