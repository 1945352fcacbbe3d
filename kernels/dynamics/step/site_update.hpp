#pragma once

#include "kernels/dynamics/step/couples.hpp"
#include "kernels/dynamics/step/crack_forces.hpp"
#include "kernels/dynamics/step/ring_solver.hpp"
#include "kernels/dynamics/step/site_books.hpp"
#include "kernels/math/prefetch.hpp"

// Moves the copies of a site that is split or driven. Cohesive points sit on node pairs, so all that couples those
// copies is at this site. ring_solver.hpp says what a Ring is.
namespace cleave::dynamics {

/// With `kMeasure` it also finds the site's terms of the ledger.
template <bool kMeasure, class X, class Ring>
class SiteUpdate {
  using Point = Ring::Point;
  using Real = Point::Real;
  using Mask = MaskOf<Real>;
  using Solver = RingSolver<X, Ring>;
  using Books = SiteBooks<kMeasure, X, Ring>;

 public:
  /// There is a site for each lane, and the ring's links must have their places. A lane that does not `exist` only
  /// reads, so it may have any link's.
  CLEAVE_HD SiteUpdate(const StepView<X>& s, const ListedSite* sites, Mask exists, Ring& ring)
      : s_(s), sites_(sites), exists_(exists), ring_(ring) {}

  struct Outcome {
    SiteTerms<Real> terms;  // in the ring's first thread
    int iterations;
    bool touches;  // it is near an obstacle. If a ring has no room for that, nothing has moved, anywhere
  };

  CLEAVE_HD Outcome run() {
    const bool has_obstacles = std::is_same_v<Real, double> && s_.drives.obstacle_count > 0;
    const Vec2 position = has_obstacles ? s_.sites.position[sites_[0].star.site] : Vec2{};
    ring_.each([&](Link<Point>& link, int /*k*/) { load_copy(link); });
    ring_.each_point([&](Link<Point>& link, int k) { prepare(link, k); });
    if constexpr (std::is_same_v<Real, double>) {
      if (has_obstacles) look_for_obstacles(position);
      if (has_obstacles && !Ring::kMayTouch && ring_.anywhere(touches_)) return {{}, 0, true};
    }
    // Only the forces come from this step's earlier launches, so on a GPU all of that runs beside those.
    await_earlier_launches();
    ring_.each([&](Link<Point>& link, int k) { kick(link, k); });
    if constexpr (Ring::kMayBeDriven) apply_actions();
    if constexpr (Ring::kMayTouch) approach_obstacles();

    const auto [is_unsettled, iterations] = Solver(s_, ring_, is_driven(), touches()).settle();
    for_each_lane(is_unsettled && leads(), [&](int lane) {
      if (sites_[lane].is_split) atomic_add(s_.sites.convergence->unconverged, 1);
    });

    ring_.each([&](Link<Point>& link, int k) { pull(link, k); });
    if constexpr (Ring::kMayBeDriven) book_actions();
    Books books(s_, ring_, leads());
    ring_.each([&](const Link<Point>& link, int k) { finish(link, k, books); });
    return {books.close(sites_, is_driven() || touches()), iterations, touches()};
  }

 private:
  [[nodiscard]] CLEAVE_HD bool is_driven() const { return Ring::kMayBeDriven && !sites_[0].actions.empty(); }
  [[nodiscard]] CLEAVE_HD bool touches() const { return Ring::kMayTouch && touches_; }
  [[nodiscard]] CLEAVE_HD Mask leads() const { return exists_ && ring_.is_first(); }

  template <class Values>
  static CLEAVE_HD Vector2<Real> at_nodes(const Values& values, const Copy<Real>& copy) {
    return from_lanes<Real>([&](int lane) -> const Vec2& { return values[copy.node[lane]]; });
  }

  CLEAVE_HD void store(const View<Vec2, X>& values, const Copy<Real>& copy, Vector2<Real> value) const {
    to_lanes(exists_, value, [&](int lane) -> Vec2& { return values[copy.node[lane]]; });
  }

  CLEAVE_HD void load_copy(Link<Point>& link) const {
    Copy<Real>& copy = link.copy;
    for_all_lanes<Real>([&](int lane) { copy.node[lane] = sites_[lane].star.node(link.places[lane].leader); });
    prefetch_on_gpu(&s_.nodes.force[copy.node[0]]);
    prefetch_on_gpu(&s_.sites.work[sites_[0].star.site]);
    if (s_.cohesive.has_friction) prefetch_on_gpu(&s_.sites.rare_work[sites_[0].star.site]);
    if constexpr (kIsCpu<X> && Ring::kPoints == Points::kAny) {
      for (std::size_t lane = 0; lane < copy.node.size() && !s_.nodes.crack_forces.empty(); ++lane)
        prefetch_each(copy.node[lane], s_.nodes.crack_forces);
    }
    copy.old_velocity = at_nodes(s_.nodes.velocity, copy);
    copy.displacement = at_nodes(s_.nodes.displacement, copy);
    copy.inverse_mass = from_lanes<Real>([&](int lane) { return s_.nodes.inverse_mass[copy.node[lane]]; });
    link.force = {0, 0};
    link.held = {0, 0};
    link.contacts = 0;
  }

  [[nodiscard]] CLEAVE_HD bool has_points() const {
    return !s_.cohesive.laws.empty() && ring_.anywhere(ring_.size() > 1);
  }

  CLEAVE_HD void prepare(Link<Point>& link, int k) const {
    if (!has_points()) {
      link.point = {};  // a GPU would keep registers for unset values throughout its kernel
      return;
    }
    const PointInputs<Real> inputs = load_point<Real>(s_, link.places, link.point.labels);
    const PointEnds<Real> ends{
        exists_, across(link, k, &Copy<Real>::displacement),
        std::is_same_v<Point, ConservingPoint> ? across(link, k, &Copy<Real>::old_velocity) : Vector2<Real>{},
        link.copy.inverse_mass + ring_.next(k, [](const Link<Point>& next) { return next.copy.inverse_mass; })};
    prepare_point(s_, inputs, ends, link.point);
  }

  /// The next copy's value less this one's.
  [[nodiscard]] CLEAVE_HD Vector2<Real> across(const Link<Point>& link, int k, Vector2<Real> Copy<Real>::*value) const {
    return ring_.next(k, [&](const Link<Point>& next) { return next.copy.*value; }) - link.copy.*value;
  }

  CLEAVE_HD void look_for_obstacles(Vec2 position) {
    ring_.each([&](Link<Point>& link, int /*k*/) {
      const bool is_near = is_near_obstacle(s_, position + link.copy.displacement, link.copy.old_velocity);
      link.contacts = exists_ && is_near ? 1 : 0;
      touches_ |= link.contacts > 0;
    });
    touches_ = ring_.any(touches_);
  }

  CLEAVE_HD void approach_obstacles() {
    ring_.each([&](Link<Point>& link, int k) {
      if (link.contacts > 0) link.contacts = find_contacts(s_, sites_[0].star.site, link.copy, ring_.contacts(k));
    });
  }

  /// On the k-th copy, from the cracks at both ends of its fan.
  [[nodiscard]] CLEAVE_HD Vector2<Real> balancing_force_on(const Link<Point>& own, int k) const {
    const auto of_spoke = [&](const Link<Point>& link) {
      return from_lanes<Real>([&](int lane) { return balancing_force_at(s_, link.places[lane].spoke); });
    };
    Vector2<Real> force = of_spoke(own) + ring_.previous(k, of_spoke);
    if constexpr (std::is_same_v<Real, double>) {
      // At a crack's tip the one fan has both ends on that crack, whichever spoke it is.
      const Star& star = sites_[0].star;
      if (ring_.size() > 1) return force;
      force = {0, 0};
      CLEAVE_NO_UNROLL
      for (int j = 0; sites_[0].is_split && j < star.spokes; ++j)
        force += 2.0 * balancing_force_at(s_, s_.mesh.spokes[star.first_spoke + j]);
    }
    return force;
  }

  CLEAVE_HD void kick(Link<Point>& link, int k) const {
    Copy<Real>& copy = link.copy;
    copy.force = at_nodes(s_.nodes.force, copy);
    if (!s_.nodes.added_force.empty()) copy.force += at_nodes(s_.nodes.added_force, copy);
    if constexpr (Ring::kPoints == Points::kAny) {
      if (s_.cohesive.has_couples()) copy.force += balancing_force_on(link, k);
    }
    if (!s_.nodes.obstacle_force.empty()) store(s_.nodes.obstacle_force, copy, {0, 0});
    copy.velocity = kicked(s_.clock, copy.old_velocity, copy.force, copy.inverse_mass);
    copy.mobility = {s_.clock.kick * copy.inverse_mass, s_.clock.kick * copy.inverse_mass};
  }

  /// Calls `visit(action, sample, link)`.
  template <class Visit>
  CLEAVE_HD void for_each_own_action(const Visit& visit) {
    const ActionRange actions = sites_[0].actions;
    for (std::int32_t k = actions.first; ring_.anywhere(k < actions.end); ++k) {
      if (k < actions.end) {
        visit_action(s_, k, [&](const Action& action, const DriveSample& sample) {
          const Slot leader = s_.mesh.leaders[sites_[0].star.first_incidence + action.slot];
          ring_.at_copy(leader, [&](Link<Point>& link) { visit(action, sample, link); });
        });
      }
      ring_.rejoin();
    }
  }

  CLEAVE_HD void apply_actions() {
    if (!ring_.anywhere(is_driven())) return;
    for_each_own_action([&](const Action& action, const DriveSample& sample, Link<Point>& link) {
      apply_action(s_, sites_[0].star, action, sample, link.copy);
    });
    const auto taken = [&](const Link<Point>& link) {
      const double mobility = s_.clock.kick * link.copy.inverse_mass;
      return Vec2{mobility, mobility} - link.copy.mobility;
    };
    ring_.each_point([&](Link<Point>& link, int k) {
      link.held = taken(link) + ring_.next(k, taken);
      const Vec2 left = link.copy.mobility + ring_.next(k, [](const Link<Point>& next) { return next.copy.mobility; });
      if (link.point.carries && link.point.has_law && left == Vec2{0, 0}) set_aside(s_, link.point.labels[0]);
    });
  }

  /// Gives a copy the forces of its points, and so its velocity.
  CLEAVE_HD void pull(Link<Point>& link, int k) {
    const Vector2<Real> force = Solver::pull_on(ring_, link, k);
    link.copy.push(force);
    if constexpr (Ring::kMayTouch) {
      link.copy.force += force;
      link.of_obstacles = {};
      link.external = {};
      // Not a loop, for the reason of `rejoin`.
      if (link.contacts > 0) finish_contact(s_, ring_.contacts(k)[0], link.copy, link.of_obstacles, link.external);
      if (link.contacts > 1) finish_contact(s_, ring_.contacts(k)[1], link.copy, link.of_obstacles, link.external);
    }
  }

  CLEAVE_HD void book_actions() {
    for_each_own_action([&](const Action& action, const DriveSample& sample, Link<Point>& link) {
      book_action(s_, sites_[0].star, action, sample, link.copy, link.external);
    });
  }

  CLEAVE_HD void finish(const Link<Point>& link, int k, Books& books) const {
    const Copy<Real>& copy = link.copy;
    PointPower<Real> power{};
    BasicPower<Real> external{};
    Real recoverable = 0;
    if ((Ring::kPoints == Points::kAny || k == 0) && has_points()) {
      power = finish_point(s_, link.point, across(link, k, &Copy<Real>::old_velocity),
                           across(link, k, &Copy<Real>::velocity));
      if (kMeasure) recoverable = recoverable_energy(link.point);
    }
    Vector2<Real> balancing{0, 0};
    if constexpr (Ring::kPoints == Points::kAny) {
      if (s_.cohesive.has_couples()) {
        balancing = balancing_force_on(link, k);
        power.cohesive.add(-balancing, copy.old_velocity, copy.velocity);
      }
    }
    if constexpr (Ring::kPoints != Points::kNone) {
      if (!s_.nodes.crack_forces.empty()) leave_crack_forces(s_, ring_, link, k, exists_, balancing);
    }
    if constexpr (Ring::kMayTouch) {
      power.contact.add(link.of_obstacles.contact);
      power.friction.add(link.of_obstacles.friction);
      external = link.external;
    }
    books.add(copy, power, external, recoverable);

    if (s_.nodes.accumulates_force) store(s_.nodes.force, copy, {0, 0});
    store(s_.nodes.velocity, copy, copy.velocity);
    store(s_.nodes.next_displacement, copy, drifted(s_.clock, copy.displacement, copy.velocity));
  }

  const StepView<X>& s_;
  const ListedSite* sites_;
  Mask exists_;
  Ring& ring_;
  bool touches_ = false;
};

}  // namespace cleave::dynamics
