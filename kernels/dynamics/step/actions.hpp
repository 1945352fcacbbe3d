#pragma once

#include "kernels/dynamics/step/node_update.hpp"
#include "kernels/elements/pressure.hpp"

// Loads and supports at one site.
namespace cleave::dynamics {

// By value, unlike Vec2's operator[], so that a copy can stay in a GPU's registers.
CLEAVE_HD double component(Vec2 vector, int axis) { return axis == 0 ? vector.x : vector.y; }
CLEAVE_HD Vec2 with_component(Vec2 vector, int axis, double value) {
  return axis == 0 ? Vec2{value, vector.y} : Vec2{vector.x, value};
}

template <class X>
CLEAVE_HD Vec2 side_stretch(const StepView<X>& s, ElementId element, int side, int point) {
  return cleave::side_stretch(s.mesh.order, point, [&](int at) {
    return s.nodes.displacement[s.mesh.element_to_nodes[s.mesh.index(element, facet_node(side, 0, at))]];
  });
}

/// In finite kinematics a pressure follows its side; Simpson's rule is exact for that on a T6.
template <class X>
CLEAVE_HD Vec2 load_force(const StepView<X>& s, const Star& star, const Action& load, double amplitude) {
  if (load.kind == Action::kForce) return amplitude * load.vector;
  Vec2 run = load.vector;
  if (s.elements.finite) {
    const ElementId element = incidence_element(s.mesh.incidences[star.first_incidence + load.slot]);
    run += side_stretch(s, element, load.part / 3, load.part % 3);
  }
  return pressure_force(amplitude * load.amount, run);
}

/// One site's place among the actions.
struct ActionRange {
  std::int32_t first = 0, end = 0;

  [[nodiscard]] CLEAVE_HD bool empty() const { return first == end; }
};

/// Calls `visit(action, sample)` if the k-th action acts in this step.
template <class X, class Visit>
CLEAVE_HD void visit_action(const StepView<X>& s, std::int32_t k, const Visit& visit) {
  const Action action = s.drives.actions[k];
  const DriveSample sample = s.drives.sample(*s.clock.step, action.boundary);
  if (sample.active) visit(action, sample);
}

template <class X, class Visit>
CLEAVE_HD void for_each_action(const StepView<X>& s, ActionRange actions, const Visit& visit) {
  for (std::int32_t k = actions.first; k < actions.end; ++k) visit_action(s, k, visit);
}

/// The dashpot resists the mean of the two half steps' velocities, so it is stable however strong it is. Its work is
/// booked once contact has had its say: see BookDashpots.
CLEAVE_HD void apply_dashpot(PlacedDashpot& dashpot, bool is_first_step, Copy<double>& copy) {
  copy.push(dashpot.state.held);
  const auto [xx, yy, xy] = dashpot.resistance;
  const Mat2 resistance{{xx, xy}, {xy, yy}};
  // The first step is half of one, and there the mean is the velocity at its start. A dashpot would overshoot from
  // that, so it takes the velocity at the end.
  const double share = is_first_step ? 1 : 0.5;
  const Mat2 system = plus_identity({share * copy.mobility.x * resistance.x, share * copy.mobility.y * resistance.y});
  const Vec2 unresisted = mul_add(share, copy.velocity, (1 - share) * copy.old_velocity);
  dashpot.drag = -1 / cross(system.x, system.y) * (transposed(cofactors(system)) * (resistance * unresisted));
  dashpot.node = copy.node[0];
  dashpot.old_velocity = copy.old_velocity;
  copy.push(dashpot.drag);
  copy.force += dashpot.state.held + dashpot.drag;
}

/// Before the iterations.
template <class X>
CLEAVE_HD void apply_action(const StepView<X>& s, const Star& star, const Action& action, const DriveSample& sample,
                            Copy<double>& copy) {
  if (action.kind == Action::kDashpot) {
    apply_dashpot(s.drives.dashpots[static_cast<std::int32_t>(action.amount)], s.clock.first, copy);
  } else if (action.is_load()) {
    const Vec2 force = load_force(s, star, action, sample.now);
    copy.force += force;
    copy.push(force);
  } else if (component(copy.mobility, action.part) != 0) {
    const double velocity =
        action.kind == Action::kVelocity
            ? action.amount * sample.half
            : (action.amount * sample.next - component(copy.displacement, action.part)) / s.clock.dt;
    copy.mobility = with_component(copy.mobility, action.part, 0);
    copy.velocity = with_component(copy.velocity, action.part, velocity);
  }
}

/// After the iterations, once `copy.force` has every other force: books the action's work and force. A reaction is what
/// it takes to give the copy its velocity, so it includes the copy's inertia.
template <class X>
CLEAVE_HD void book_action(const StepView<X>& s, const Star& star, const Action& action, const DriveSample& sample,
                           Copy<double>& copy, Power& external) {
  Vec2 force{0, 0};
  if (action.is_load()) {
    force = load_force(s, star, action, sample.now);
  } else if (action.is_support() && component(copy.mobility, action.part) == 0) {
    const double mobility = s.clock.kick * copy.inverse_mass;
    const Vec2 shortfall = copy.velocity - kicked(s.clock, copy.old_velocity, copy.force, copy.inverse_mass);
    force = with_component(force, action.part, component(shortfall, action.part) / mobility);
    copy.mobility = with_component(copy.mobility, action.part, mobility);  // so that no second support claims it
  } else {
    return;
  }
  external.add(force, copy.old_velocity, copy.velocity);
  if (s.clock.measuring) add_vector(s.drives.boundary_force, action.boundary, force);
}

/// Once the nodes have moved. An item for each dashpot.
template <class X>
struct BookDashpots {
  StepView<X> s;

  CLEAVE_HD void operator()(std::int32_t index) const {
    PlacedDashpot& dashpot = s.drives.dashpots[index];
    Power absorbed{}, external{};
    absorbed.add(-dashpot.drag, dashpot.old_velocity, s.nodes.velocity[dashpot.node]);
    external.add(dashpot.state.held, dashpot.old_velocity, s.nodes.velocity[dashpot.node]);
    const double absorbed_so_far = absorbed.book(s.clock, dashpot.state.absorbed);
    const double external_so_far = external.book(s.clock, dashpot.state.external);
    if (!s.clock.measuring) return;
    s.ledger[kAbsorbedSum].add(absorbed_so_far);
    s.ledger[kAddedExternalSum].add(external_so_far);
    add_vector(s.drives.boundary_force, dashpot.boundary, dashpot.state.held + dashpot.drag);
  }
};

}  // namespace cleave::dynamics
