#pragma once

#include "kernels/dynamics/step/cohesive_step.hpp"
#include "kernels/dynamics/step/node_update.hpp"
#include "kernels/dynamics/step/obstacle_motion.hpp"

// Rigid obstacles, without a penalty: a copy gets just the force that keeps it from entering within this step.
namespace cleave::dynamics {

/// Whether any copy of a site is near an obstacle.
template <class X>
CLEAVE_HD bool is_near_obstacle(const StepView<X>& s, const Star& star) {
  if (s.drives.obstacle_count == 0) return false;
  bool is_near = false;
  CLEAVE_NO_UNROLL
  for (int slot = 0; slot < star.valence; ++slot) {
    if (s.mesh.leaders[star.first_incidence + slot] != slot) continue;
    const NodeId node = star.node(slot);
    is_near |= is_near_obstacle(s, s.sites.position[star.site] + s.nodes.displacement[node], s.nodes.velocity[node]);
  }
  return is_near;
}

/// A copy that is already inside, as a new crack face can be, is stopped and not thrown out, which would create energy.
template <class X>
CLEAVE_HD ObstacleContact approach(const StepView<X>& s, int obstacle, Vec2 position) {
  const auto [normal, gap] = locate(s, obstacle, position);
  const Vec2 velocity = obstacle_velocity(s, obstacle);
  return {.normal = normal,
          .clearance = positive_part(gap) / s.clock.dt - dot(velocity, normal),
          .slide = dot(velocity, turn_right(normal)),
          .push = 0,
          .drag = 0,
          .obstacle = obstacle};
}

/// Lists a copy's nearest obstacles, and counts them.
template <class X>
CLEAVE_HD int find_contacts(const StepView<X>& s, SiteId site, const Copy<double>& copy, CopyContacts& contacts) {
  const auto slack = [&](const ObstacleContact& contact) {
    return dot(copy.velocity, contact.normal) + contact.clearance;
  };
  int count = 0;
  CLEAVE_NO_UNROLL
  for (int obstacle = 0; obstacle < s.drives.obstacle_count; ++obstacle) {
    const ObstacleContact contact = approach(s, obstacle, s.sites.position[site] + copy.displacement);
    if (count < static_cast<int>(contacts.size())) {
      contacts[count++] = contact;
      continue;
    }
    ObstacleContact& farther = contacts[slack(contacts[0]) > slack(contacts[1]) ? 0 : 1];
    if (slack(contact) < slack(farther)) farther = contact;
  }
  return count;
}

/// One Gauss-Seidel visit, with Coulomb friction. `pull` is the force of the cohesive points on the copy. True if the
/// force changed noticeably.
CLEAVE_HD bool relax_contact(ObstacleContact& contact, Copy<double>& copy, Vec2 pull, double friction) {
  const double slack = dot(copy.pushed(pull), contact.normal) + contact.clearance;
  if (slack >= 0 && contact.push == 0) return false;
  const auto mobility_along = [&](Vec2 way) { return dot(copy.mobility, {way.x * way.x, way.y * way.y}); };
  // A copy that its supports keep from moving along the normal belongs to them.
  const double yields = mobility_along(contact.normal);
  if (yields <= 1e-12 * (copy.mobility.x + copy.mobility.y)) return false;
  const double push = positive_part(contact.push - slack / yields);
  copy.push((push - contact.push) * contact.normal);

  const Vec2 tangent = turn_right(contact.normal);
  double drag = 0;
  if (friction > 0 && mobility_along(tangent) > 0) {
    const double stick = contact.drag - (dot(copy.pushed(pull), tangent) - contact.slide) / mobility_along(tangent);
    drag = larger(-friction * push, smaller(friction * push, stick));
    copy.push((drag - contact.drag) * tangent);
  }
  const double change = larger(std::fabs(push - contact.push), std::fabs(drag - contact.drag));
  contact.push = push;
  contact.drag = drag;
  return change > kIterationTolerance * push;
}

/// The obstacle does external work through its own motion; what the copy's motion relative to it takes is lost.
template <class X>
CLEAVE_HD void finish_contact(const StepView<X>& s, const ObstacleContact& contact, Copy<double>& copy,
                              PointPower<double>& power, Power& external) {
  if (contact.push == 0) return;
  const Vec2 velocity = obstacle_velocity(s, contact.obstacle);
  const Vec2 old_velocity = s.drives.obstacle_motion[contact.obstacle].last_velocity;
  const Vec2 push = contact.push * contact.normal;
  const Vec2 drag = contact.drag * turn_right(contact.normal);
  const Vec2 force = push + drag;
  copy.force += force;
  if (!s.nodes.obstacle_force.empty()) s.nodes.obstacle_force[copy.node[0]] += force;
  external.add(force, old_velocity, velocity);
  power.contact.add(push, old_velocity - copy.old_velocity, velocity - copy.velocity);
  power.friction.add(drag, old_velocity - copy.old_velocity, velocity - copy.velocity);
  if (s.clock.measuring || s.drives.obstacles[contact.obstacle].mass > 0)
    add_vector(s.drives.obstacle_force, contact.obstacle, force);
}

}  // namespace cleave::dynamics
