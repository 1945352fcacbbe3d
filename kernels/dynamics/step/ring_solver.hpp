#pragma once

#include "kernels/dynamics/step/conserving_step.hpp"
#include "kernels/dynamics/step/obstacle_contact.hpp"

// Finds the forces of a site's cohesive points and obstacles, by Gauss-Seidel iterations and steps of Newton's method.
//
// A `Ring` holds the site's links, and decides which thread works on which. It is all that differs between a lone
// thread (serial_rings.hpp), a CPU vector with a site in each lane, and a GPU warp with a link in each. It has:
//
//   each(visit), each_point(visit)   visit(link, k) for this thread's links, or for those that may have a point
//   in_phases(visit)                 visit(link, k, is_due) for the even links, the odd ones, and an odd ring's last.
//                                    The points of one phase share no copy
//   next(k, read), previous(k, read) read(link) of a neighbor. Every thread of the ring must ask at once
//   any(mask), total(numbers)        over the ring's threads; the sums run in the order of the links
//   anywhere(mask)                   over all the rings that work in step with this one
//   rejoin()                         ends a pass of a loop with atomics, after which a GPU would guard every shuffle
//   at_copy(leader, visit)           visit(link) for the fan of that leader, if it is this thread's
//   row(k), solve_rows(mask)         room for a linear system, and its solution
//   contacts(k), size()              a link's obstacles, and how many links the ring has
//   is_first()                       for one of its threads
//   kPoints, kMayBeDriven, kMayTouch what is known of it as it is compiled
namespace cleave::dynamics {

template <class X, class Ring>
class RingSolver {
  using Point = Ring::Point;
  using Real = Point::Real;
  using Mask = MaskOf<Real>;
  using Plan = IterationPlan<Point>;

 public:
  /// A site `is_driven` if it has loads or supports, and `touches` if it is near an obstacle.
  CLEAVE_HD RingSolver(const StepView<X>& s, Ring& ring, bool is_driven, bool touches)
      : s_(s), ring_(ring), is_driven_(is_driven), touches_(touches) {}

  struct Outcome {
    Mask is_unsettled;
    int iterations;
  };

  CLEAVE_HD Outcome settle() {
    Mask carries = false;
    ring_.each_point([&](const Link<Point>& link, int /*k*/) { carries = carries || link.point.carries; });
    carries = ring_.any(carries);
    Outcome outcome{carries || touches_, 0};
    CLEAVE_NO_UNROLL
    for (int iteration = 0; iteration < Plan::kMost && ring_.anywhere(outcome.is_unsettled); ++iteration) {
      if constexpr (Ring::kPoints == Points::kAny) {
        if (Plan::may_solve(iteration)) take_newton_step(outcome.is_unsettled && carries, iteration);
      }
      outcome.iterations += any_lane(outcome.is_unsettled) ? 1 : 0;
      outcome.is_unsettled = iterate(outcome.is_unsettled, iteration);
      if (Ring::kPoints == Points::kOne && !touches_) return {false, 1};  // one visit settles a lone point
    }
    return outcome;
  }

  /// Of the two points on the k-th copy.
  static CLEAVE_HD Vector2<Real> pull_on(const Ring& ring, const Link<Point>& link, int k) {
    return link.force - ring.previous(k, force_of);
  }

 private:
  static CLEAVE_HD Vector2<Real> force_of(const Link<Point>& link) { return link.force; }

  /// The next jump of the k-th point, were it to carry nothing.
  [[nodiscard]] CLEAVE_HD FacetComponents<Real> free_jump(const Link<Point>& link, int k) const {
    Vector2<Real> relative = ring_.next(k, [](const Link<Point>& next) { return next.copy.pushed(next.force); }) -
                             link.copy.pushed(-ring_.previous(k, force_of));
    // The law takes the whole compliance to be there.
    if constexpr (Ring::kMayBeDriven) {
      if (is_driven_) relative += {link.held.x * link.force.x, link.held.y * link.force.y};
    }
    return next_jump(link.point, relative, s_.clock.dt);
  }

  static CLEAVE_HD void exert(Link<Point>& link, Mask wanted, FacetComponents<Real> traction) {
    link.force = choose(wanted, link.point.area * link.point.frame.compose(traction), link.force);
  }

  CLEAVE_HD void visit(Link<Point>& link, int k, Mask wanted, int iteration) const {
    link.point.free = choose(wanted, free_jump(link, k), link.point.free);
    link.trial = find_traction(s_, link.point, wanted, iteration);
  }

  /// True if the trial may have changed.
  CLEAVE_HD bool revise(Link<Point>& link, Mask wanted, int iteration) const {
    if (!revise_secants(link.point, wanted)) return false;
    link.trial = find_traction(s_, link.point, wanted, iteration);
    return true;
  }

  /// Returns where a force has changed by more than its tolerance.
  CLEAVE_HD Mask iterate(Mask wanted, int iteration) {
    ring_.in_phases([&](Link<Point>& link, int k, bool is_due) {
      const Mask is_visited = wanted & link.point.carries & is_due;
      visit(link, k, is_visited, iteration);
      exert(link, is_visited, link.trial);
    });
    Mask is_notable = false;
    ring_.each_point([&](Link<Point>& link, int /*k*/) {
      Point& point = link.point;
      const Mask was_visited = wanted & point.carries;
      if (revise(link, was_visited, iteration)) exert(link, was_visited, link.trial);
      const Mask is_near = (magnitude(link.trial.normal - point.traction.normal) <= point.tolerance) &
                           (magnitude(link.trial.shear - point.traction.shear) <= point.tolerance);
      is_notable = is_notable | (was_visited & !is_near);
      point.traction = link.trial;
    });
    if constexpr (Ring::kMayTouch) {
      if (s_.drives.obstacle_count > 0 && ring_.anywhere(wanted && touches_)) is_notable |= relax_contacts(wanted);
    }
    return ring_.any(is_notable);
  }

  CLEAVE_HD bool relax_contacts(bool wanted) {
    bool is_notable = false;
    ring_.each([&](Link<Point>& link, int k) {
      const Vec2 pull = pull_on(ring_, link, k);
      CLEAVE_NO_UNROLL
      for (int j = 0; wanted && j < link.contacts; ++j) {
        ObstacleContact& contact = ring_.contacts(k)[j];
        is_notable |= relax_contact(contact, link.copy, pull, s_.drives.obstacles[contact.obstacle].friction);
      }
    });
    return is_notable;
  }

  /// For all the points at once. A closed ring of stiff points can carry a force that moves no copy, and iterations
  /// share that out only very slowly.
  CLEAVE_HD void take_newton_step(Mask wanted, int iteration) {
    Mask declines = false;
    ring_.each_point([&](const Link<Point>& link, int /*k*/) {
      declines = declines || (link.point.carries && !Plan::wants_solve(link.point, iteration));
    });
    declines = ring_.any(declines);
    wanted = wanted && !declines;
    if (!ring_.anywhere(wanted)) return;
    ring_.each_point([&](Link<Point>& link, int k) {
      visit(link, k, wanted && link.point.carries, iteration);
      revise(link, wanted && link.point.carries, iteration);
      ring_.row(k) = row_of(link, k, wanted && link.point.carries);
    });
    ring_.solve_rows(wanted);
    // A longer step comes from a ring that cannot close, and would leave it with a great force of its own.
    Mask is_wild = false;
    ring_.each_point([&](const Link<Point>& link, int k) {
      const Real longest = 1 / Plan::kTolerance * link.point.tolerance * link.point.area;
      is_wild = is_wild || (link.point.carries && !(dot(ring_.row(k).value, ring_.row(k).value) <= longest * longest));
    });
    is_wild = ring_.any(is_wild);
    ring_.each_point([&](Link<Point>& link, int k) {
      const Mask changes = wanted && !is_wild && link.point.carries;
      link.force = choose(changes, link.force + ring_.row(k).value, link.force);
      link.point.traction =
          choose(changes, link.point.frame.resolve(1 / link.point.area * link.force), link.point.traction);
    });
  }

  /// The change of a point's force, from those of its neighbors.
  CLEAVE_HD RingRow<Real> row_of(const Link<Point>& link, int k, Mask wanted) const {
    // A rigid ring leaves its own force open, and so little give picks the least.
    constexpr double kStiffest = 1 - 1e-6;
    const Vector2<Real> next_mobility = ring_.next(k, [](const Link<Point>& next) { return next.copy.mobility; });
    if (!any_lane(wanted)) return {};
    const Point& point = link.point;
    const Matrix2<Real> axes{turn_right(point.frame.tangent), point.frame.tangent};
    const Matrix2<Real> slope = kStiffest * s_.clock.dt * point.area * (axes * slope_of(s_, point) * transposed(axes));
    const auto if_wanted = [&](Vector2<Real> vector) { return choose(wanted, vector, {0, 0}); };
    const auto through = [&](Vector2<Real> mobility) -> Matrix2<Real> {
      return {if_wanted(mobility.x * slope.x), if_wanted(mobility.y * slope.y)};
    };
    const RingRow<Real> row{through(link.copy.mobility), through(next_mobility),
                            if_wanted(point.area * point.frame.compose(link.trial) - link.force)};
    if constexpr (Ring::kMayBeDriven) {
      if (is_driven_) {
        const Mat2 gain = resolvent(through(link.held));
        return {gain * row.before, gain * row.after, gain * row.value};
      }
    }
    return row;
  }

  const StepView<X>& s_;
  Ring& ring_;
  bool is_driven_, touches_;
};

}  // namespace cleave::dynamics
