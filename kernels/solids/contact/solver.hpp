#pragma once

#include "kernels/contact/integers.hpp"
#include "kernels/solids/contact/views.hpp"
#include "kernels/solids/step/copies.hpp"

// The forces that keep the next step's gaps open, by the plane's projected Jacobi iteration: see
// kernels/contact/jacobi.hpp. Here the drag is a vector, within a circle.
namespace cleave::solids {

CLEAVE_HD Vec3 free_part_of(const Mover& mover, Vec3 vector) { return Copy{.held = mover.held}.free_part(vector); }

/// In Scales::quantum.
CLEAVE_HD Vec3 gain_of(const Mover& mover) {
  return {static_cast<double>(mover.gain[0]), static_cast<double>(mover.gain[1]), static_cast<double>(mover.gain[2])};
}

/// The force that a constraint's obstacle has already put on the node at its site. The constraint takes that over,
/// since it may drag the wrong way once the node has been pushed.
template <class X>
CLEAVE_HD ObstacleShare taken_over(const StepView<X>& s, const Constraint& constraint) {
  if (!is_on_obstacle(constraint.force.name)) return {};
  const ObstacleShare given = s.notes.obstacles[constraint.movers[0]];
  return given.obstacle == constraint.force.name.other ? given : ObstacleShare{};
}

/// Gives the movers a change of a constraint's force, and counts it in their crowds if it has just joined.
template <class X>
CLEAVE_HD void share_out(const ConstraintsView<X>& c, double kick, Constraint& constraint, Vec3 change) {
  const bool joins = constraint.status == Constraint::Status::kJoining;
  const Vec3 impulse = kick / c.scales.quantum * change;
  // All are read first, since a read could not pass an atomic.
  const auto movers = constraint.movers;
  const auto weights = constraint.weights;
  const int count = constraint.mover_count();
  std::array<double, Constraint::kMostMovers> shares{};
  CLEAVE_UNROLL
  for (int k = 0; k < Constraint::kMostMovers; ++k) shares[k] = weights[k] * c.movers[movers[k]].inverse_mass;
  CLEAVE_UNROLL
  for (int k = 0; k < Constraint::kMostMovers; ++k) {
    if (k >= count) break;
    const auto crowd = static_cast<std::int32_t>(joins ? std::ceil(std::fabs(weights[k]) / contact::kCrowdUnit) : 0);
    const Vec3 gain = shares[k] * impulse;
    contact::add_to_mover<X>(c.movers[movers[k]],
                             std::array{contact::whole(gain.x), contact::whole(gain.y), contact::whole(gain.z)}, crowd,
                             c.has_one_thread);
  }
  constraint.status = Constraint::Status::kPushing;
}

/// Once the sites have found their velocities. An item for each constraint.
template <class X>
struct OpenConstraints {
  StepView<X> s;
  ConstraintsView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    Constraint& constraint = c.list[item];
    LastForce& force = constraint.force;
    c.news[item] = ForceNews::kNone;
    const Vec3 velocity = constraint.relative([&](NodeId node) { return s.nodes.velocity[node]; });
    double yields = 0;
    for (int k = 0; k < constraint.mover_count(); ++k) {
      constraint.movers[k] = c.node_to_mover[constraint.movers[k]] - 1;
      const Vec3 way = free_part_of(c.movers[constraint.movers[k]], constraint.normal);
      yields += std::fabs(constraint.weights[k]) * dot(way, way);
    }
    // Supports decide the matter if they hold all but the far corners, whose weight is only the rim's.
    if (yields < 10 * kRim) {
      constraint.status = Constraint::Status::kVoid;
      force = {force.name};
      return;
    }
    constraint.slack =
        is_on_obstacle(force.name) ? slack_at_obstacle(constraint, velocity) : slack_of(constraint, velocity);
    const double closing = -dot(constraint.slack, constraint.normal);
    const ObstacleShare given = taken_over(s, constraint);
    if (force.push == 0) force = {force.name, given.push, given.drag};
    if (!(force.push > 0 || closing > 0)) return;
    force.drag = limited_to(constraint.sliding_part(force.drag), constraint.friction * force.push);
    constraint.status = Constraint::Status::kJoining;
    share_out(c, s.clock.kick, constraint,
              mul_add(force.push - given.push, constraint.normal, force.drag - given.drag));
    // The bits of positive floats rise with them.
    const auto speed = contact::bits_as<std::int32_t>(static_cast<float>(closing / c.scales.speed));
    if (closing > 0 && speed > atomic_peek(c.counters->closing_speed)) atomic_raise(c.counters->closing_speed, speed);
  }

 private:
  [[nodiscard]] CLEAVE_HD Vec3 slack_at_obstacle(const Constraint& constraint, Vec3 velocity) const {
    return mul_add(positive_part(constraint.gap) / s.clock.dt, constraint.normal,
                   velocity - dynamics::obstacle_velocity(s, constraint.force.name.other));
  }

  /// A force works through the change of the gap from the last step to the next. So if an overlap need only be no
  /// deeper than it was in the last step, no push does positive work.
  [[nodiscard]] CLEAVE_HD Vec3 slack_of(const Constraint& constraint, Vec3 velocity) const {
    const LastForce& force = constraint.force;
    const double gap = constraint.gap, dt = s.clock.dt;
    const Vec3 old_velocity = constraint.relative([&](std::int32_t mover) { return c.before[mover].velocity; });
    double last_gap = s.clock.first ? gap : mul_add(-dt, dot(old_velocity, constraint.normal), gap);
    // One that is found only once it overlaps is held there, since undoing the last step would be a rebound.
    if (force.push == 0) last_gap = smaller(last_gap, gap);
    double allowed = (gap - smaller(last_gap, 0)) / dt;
    // What the iterations leave undone would add up. So it is mended, gently, and with no more energy than it took.
    const double closing = -dot(velocity, constraint.normal) - allowed;
    if (last_gap < 0 && force.credit > 0 && closing > 0) {
      const double depth = smaller(-last_gap, force.credit / force.push) - contact::kUnmended * constraint.size;
      allowed -= contact::kMending * smaller(closing, positive_part(depth) / dt);
    }
    return mul_add(allowed, constraint.normal, velocity);
  }
};

/// A method for `iterate`, with an item for each constraint.
template <class X>
struct ContactIterations {
  ConstraintsView<X> c;
  double kick;

  [[nodiscard]] CLEAVE_HD bool is_due(int iteration, std::int32_t item) const {
    const Constraint& constraint = c.list[item];
    unsigned stirred = 0;  // a bit for each mover
    CLEAVE_UNROLL
    for (int k = 0; k < Constraint::kMostMovers; ++k)
      stirred |= (c.movers[constraint.movers[k]].stirred == iteration ? 1U : 0U) << k;
    return (stirred & ((1U << constraint.mover_count()) - 1)) != 0 && constraint.status != Constraint::Status::kVoid;
  }

  [[nodiscard]] CLEAVE_HD bool has_news(std::int32_t item) const { return c.news[item] != ForceNews::kNone; }

  CLEAVE_HD void update(int iteration, std::int32_t item) const {
    const double change = relax(c.list[item]);
    if (!(change > 0)) return;
    const double closing_speed = c.scales.speed * contact::bits_as<float>(c.counters->closing_speed);
    const bool is_notable = change > c.scales.tolerance * closing_speed;
    c.news[item] = is_notable ? ForceNews::kNotable : ForceNews::kSlight;
    if (is_notable && atomic_peek(c.counters->last_stir) <= iteration)
      atomic_raise(c.counters->last_stir, iteration + 1);
  }

  CLEAVE_HD void exchange(int iteration, std::int32_t item) const {
    Constraint& constraint = c.list[item];
    const auto movers = constraint.movers;
    const int count = c.news[item] == ForceNews::kNotable ? constraint.mover_count() : 0;
    share_out(c, kick, constraint, constraint.change);
    CLEAVE_UNROLL
    for (int k = 0; k < Constraint::kMostMovers; ++k) {
      if (k < count) c.movers[movers[k]].stirred = static_cast<std::uint8_t>(iteration + 1);
    }
    c.news[item] = ForceNews::kNone;
  }

  [[nodiscard]] CLEAVE_HD bool is_done(int iteration) const {
    return c.scales.ends_at(iteration, atomic_peek(c.counters->last_stir));
  }

 private:
  /// Returns the size of the change, as a velocity.
  CLEAVE_HD double relax(Constraint& constraint) const {
    const Vec3 gain =
        constraint.relative([&](std::int32_t k) { return free_part_of(c.movers[k], gain_of(c.movers[k])); });
    const Vec3 slack = mul_add(c.scales.quantum, gain, constraint.slack);
    const double closing = -dot(slack, constraint.normal);
    if (constraint.status == Constraint::Status::kIdle) {
      // It pushes only from the next iteration, once its movers' crowds count it.
      if (closing > 0) constraint.status = Constraint::Status::kJoining;
      return closing;
    }
    const Vec2 mobility = kick * contact::kCrowdUnit * mobility_of(constraint);
    LastForce& force = constraint.force;
    const double push = positive_part(force.push + closing / mobility.x);
    const Vec3 drag =
        limited_to(mul_add(-1 / mobility.y, constraint.sliding_part(slack), force.drag), constraint.friction * push);
    const double change = larger(mobility.x * std::fabs(push - force.push), mobility.y * norm(drag - force.drag));
    constraint.change = mul_add(push - force.push, constraint.normal, drag - force.drag);
    force.push = push;
    force.drag = drag;
    return change;
  }

  /// The most velocity that a unit push (x) and a unit drag (y) would give it, were every crowd to push alike. A mover
  /// that is held in some components couples the two.
  [[nodiscard]] CLEAVE_HD Vec2 mobility_of(const Constraint& constraint) const {
    Vec2 sum{0, 0};
    CLEAVE_UNROLL
    for (int k = 0; k < Constraint::kMostMovers; ++k) {
      const Mover& mover = c.movers[constraint.movers[k]];
      const double mobility = std::fabs(constraint.weights[k]) * mover.crowd * mover.inverse_mass;
      if (mover.held == Copy::kHeldFast) continue;
      Vec2 yield{1, 1};
      if (mover.held != 0) {
        const double share = dot(free_part_of(mover, constraint.normal), constraint.normal);
        const double coupling = std::sqrt(positive_part(share * (1 - share)));
        yield = {share + coupling, 1 + coupling};
      }
      sum = mul_add(mobility, yield, sum);
    }
    return sum;
  }
};

}  // namespace cleave::solids
