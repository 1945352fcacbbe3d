#pragma once

#include "kernels/contact/solver.hpp"

// The forces that keep the next step's gaps open, by projected Jacobi iteration. Each node's mass is split among the
// constraints that push on it, which keeps the iteration stable. It converges more slowly the more the masses differ.
namespace cleave::contact {

/// A constraint as an iteration finds it, in each lane.
template <class Real>
struct Trial {
  MaskOf<Real> is_idle;
  Vector2<Real> normal, force, slack;
  Real friction;
  Vector2<Real> gain{0, 0};      // of its relative velocity
  Vector2<Real> mobility{0, 0};  // the velocities that unit forces would give it, were every crowd to push alike

  /// `yield` is how far the mover yields to each part of the force.
  CLEAVE_HD void add_mover(Real weight, Vector2<Real> its_gain, Real crowd, Real inverse_mass, Vector2<Real> yield) {
    gain = mul_add(weight, its_gain, gain);
    mobility = mul_add(magnitude(weight) * crowd * inverse_mass, yield, mobility);
  }
};

/// A method for `iterate`, with an item for each constraint.
template <class X>
struct Jacobi {
  ContactView<X> c;
  double kick;

  [[nodiscard]] CLEAVE_HD bool is_due(int iteration, std::int32_t item) const {
    if (iteration == 0) return true;
    const Standby& standby = c.constraints.standbys[item];
    // With no branches, so that the three loads overlap. No mover is stirred for a later iteration than this.
    const auto stirred = [&](int k) -> int { return c.stirred[standby.movers[k]]; };
    return std::max(std::max(stirred(0), stirred(1)),
                    std::max(stirred(2), is_curved(standby.stencil) ? iteration : 0)) == iteration;
  }

  [[nodiscard]] CLEAVE_HD bool has_news(std::int32_t item) const { return c.constraints.news[item] != News::kNone; }

  CLEAVE_HD void update(int iteration, std::int32_t item) const {
    const Constraint constraint = c.constraints[item];
    Trial<double> trial{constraint.status == Constraint::Status::kIdle, constraint.normal, constraint.force,
                        constraint.slack, constraint.friction};
    for_each_weight(constraint, [&](int k, double weight) {
      const Mover mover = c.outline.mover(constraint.movers[k]);
      const unsigned freedom = mover.freedom();
      trial.add_mover(weight, components(freedom, gain_of(mover, c.scales.quantum)), static_cast<double>(mover.crowd),
                      mover.inverse_mass, yield_of(constraint, freedom));
    });
    // Only now, or a GPU would wait twice.
    if (constraint.status != Constraint::Status::kVoid) relax(iteration, &item, trial);
  }

  /// Corrects the force of one of `items` in each lane.
  template <class Real>
  CLEAVE_HD void relax(int iteration, const std::int32_t* items, const Trial<Real>& trial) const {
    const ConstraintsView<X>& list = c.constraints;
    const Vector2<Real> slack = trial.slack + to_frame(trial.normal, trial.gain);
    Real size = -slack.x;  // of the change, as a velocity
    if (!is_skipped(!trial.is_idle)) {
      const Real across = kick * kCrowdUnit * trial.mobility.x;
      const Real along = kick * kCrowdUnit * larger(trial.mobility.y, 1e-4 * trial.mobility.x);
      const Real push = positive_part(trial.force.x - slack.x / across), most_drag = trial.friction * push;
      const Real drag = clamped(trial.force.y - slack.y / along, -most_drag, most_drag);
      const Vector2<Real> force = rounded(choose(trial.is_idle, trial.force, {push, drag})),
                          change = force - trial.force;
      to_rough_lanes(force, [&](int lane) -> RoughVec2& { return list.bearings[items[lane]].force; });
      size = choose(trial.is_idle, size, larger(across * magnitude(change.x), along * magnitude(change.y)));
    }
    const MaskOf<Real> has_changed = size > 0;
    if (is_skipped(has_changed)) return;
    to_rough_lanes(trial.force, [&](int lane) -> RoughVec2& { return c.last.forces[items[lane]]; });
    // An idle one pushes only from the next iteration, once its movers' crowds count it.
    for_each_lane(trial.is_idle && has_changed,
                  [&](int lane) { list.standbys[items[lane]].status = Constraint::Status::kJoining; });
    const MaskOf<Real> is_notable =
        size > c.scales.tolerance * c.scales.speed * bits_as<float>(c.counters->closing_speed);
    for_all_lanes<Real>([&](int lane) {
      list.news[items[lane]] =
          static_cast<News>((in_lane(has_changed, lane) ? 1 : 0) + (in_lane(is_notable, lane) ? 1 : 0));
    });
    if (atomic_peek(c.counters->last_stir) <= iteration && any_lane(is_notable))
      atomic_raise(c.counters->last_stir, iteration + 1);
  }

  CLEAVE_HD void exchange(int iteration, std::int32_t item) const {
    const News news = c.constraints.news[item];
    c.constraints.with(item, [&](const Constraint& constraint) {
      share_out(c, kick, constraint, constraint.force - widened(c.last.forces[item]));
      if (constraint.status == Constraint::Status::kJoining)
        c.constraints.standbys[item].status = Constraint::Status::kPushing;
      if (news == News::kNotable) {
        for_each_weight(constraint, [&](int k, double /*weight*/) {
          c.stirred[constraint.movers[k]] = static_cast<std::uint8_t>(iteration + 1);
        });
      }
    });
    c.constraints.news[item] = News::kNone;
  }

  [[nodiscard]] CLEAVE_HD bool is_done(int iteration) const {
    return c.scales.ends_at(iteration, atomic_peek(c.counters->last_stir));
  }

 private:
  /// How far a mover yields to each part of the force, at most. One that is free in one component couples the two.
  static CLEAVE_HD Vec2 yield_of(const Touch& touch, unsigned freedom) {
    if (freedom == 3) return {1, 1};
    const Vec2 axis = to_frame(touch, components(freedom, {1, 1}));
    return (std::fabs(axis.x) + std::fabs(axis.y)) * Vec2{std::fabs(axis.x), std::fabs(axis.y)};
  }
};

}  // namespace cleave::contact
