#pragma once

#include "kernels/solids/step/views.hpp"

// Forces that are known before the nodes move. Each launch adds its own to those of an element and returns their work
// in the first half step. It runs again once the nodes have `moved`, for that in the second.

namespace cleave::solids {

/// The present area that one of a side's points stands for, as an outward vector.
template <class X>
CLEAVE_HD Vec3 area_at_point(const StepView<X>& s, ElementId element, int side, int point) {
  const auto place = [&](int at) {
    const int node = side_node(side, at);
    return s.position_of(element, node) +
           s.nodes.displacement[s.mesh.element_to_nodes[element_nodes(s.mesh.order) * element + node]];
  };
  const auto third_of = [&](int a, int b, int c) { return 1.0 / 3 * area_vector({place(a), place(b), place(c)}); };
  if (s.mesh.order == 1) return third_of(0, 1, 2);
  const auto at_corner = [&](int k) { return third_of(k, 3 + k, 3 + (k + 2) % 3); };
  return point < 3 ? at_corner(point) : at_corner(point - 3) + at_corner((point - 2) % 3) + third_of(3, 4, 5);
}

/// An item for each LoadedNode.
template <class X>
struct ApplyLoads {
  StepView<X> s;
  bool moved;

  CLEAVE_HD std::array<double, 1> operator()(std::int32_t item) const {
    LoadedNode& loaded = s.drives.loaded[item];
    if (!moved) {
      loaded.force = sum_loads(loaded);
      s.elements.forces[loaded.incidence] += loaded.force;
    }
    return {
        half_step_work(s.clock, moved, dot(loaded.force, s.nodes.velocity[s.mesh.element_to_nodes[loaded.incidence]]))};
  }

 private:
  [[nodiscard]] CLEAVE_HD Vec3 sum_loads(const LoadedNode& loaded) const {
    Vec3 sum{0, 0, 0};
    for (std::int32_t k = loaded.first_load; k < loaded.end_load; ++k) {
      const Load& load = s.drives.loads[k];
      const DriveSample sample = s.drives.sample(*s.clock.step, load.boundary);
      if (!sample.active) continue;
      const ElementId element = loaded.incidence / element_nodes(s.mesh.order);
      const Vec3 force =
          sample.now *
          (load.pressure == 0 ? load.force : -load.pressure * area_at_point(s, element, load.side, load.point));
      if (s.clock.measuring) dynamics::add_vector(s.drives.boundary_force, load.boundary, force);
      sum += force;
    }
    return sum;
  }
};

/// An item for each site.
template <class X>
struct DampLocally {
  StepView<X> s;
  LocalDampingView<X> damping;
  bool moved;

  CLEAVE_HD std::array<double, 1> operator()(SiteId site) const {
    const Star star = Star::of(s.mesh, site);
    const int slots = (s.sites.kind[site] & dynamics::kSplitSite) != 0 ? star.valence : 1;
    double power = 0;
    for (int slot = 0; slot < slots; ++slot) {
      if (leader_of(s.mesh, star, slot) != slot) continue;
      const NodeId node = star.node(slot);
      const Vec3 velocity = s.nodes.velocity[node];
      Vec3& unbalanced = damping.unbalanced[node];
      if (moved) {
        unbalanced = 1 / s.clock.kick * (velocity - unbalanced);
      } else {
        const auto along = [&](int axis) {
          return dynamics::local_damping_of(s.clock, damping.share, unbalanced[axis], velocity[axis]);
        };
        const Vec3 slowing{along(0), along(1), along(2)};
        // Until the node has moved, it keeps the velocity that damping alone would leave.
        unbalanced = mul_add(s.clock.kick, slowing, s.clock.retention * velocity);
        damping.force[node] = 1 / s.nodes.inverse_mass[node] * slowing;
        s.elements.forces[s.mesh.incidences[star.first_incidence + slot]] += damping.force[node];
      }
      power -= dot(damping.force[node], velocity);
    }
    return {half_step_work(s.clock, moved, power)};
  }
};

/// Once the nodes have moved: both halves of the work against each dashpot or, `of_ground`, of the force that it holds.
template <class X>
struct BookDashpots {
  StepView<X> s;
  bool of_ground;

  CLEAVE_HD std::array<double, 2> operator()(std::int32_t index) const {
    const PlacedDashpot& dashpot = s.drives.dashpots[index];
    const Vec3 force = of_ground ? dashpot.held : -dashpot.drag;
    if (s.clock.measuring) dynamics::add_vector(s.drives.boundary_force, dashpot.boundary, of_ground ? force : -force);
    return {half_step_work(s.clock, false, dot(force, dashpot.old_velocity)),
            half_step_work(s.clock, true, dot(force, s.nodes.velocity[dashpot.node]))};
  }
};

}  // namespace cleave::solids
