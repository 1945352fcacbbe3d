#pragma once

#include "kernels/dynamics/step/listed_site.hpp"

namespace cleave::dynamics {

/// Sums one step's work over the links of a site, and adds it to the site's totals. With `kMeasure` it also finds the
/// site's terms of the ledger. Each thread of the ring has one.
template <bool kMeasure, class X, class Ring>
class SiteBooks {
  using Real = Ring::Point::Real;

 public:
  /// Only the lanes that `write` store the totals.
  CLEAVE_HD SiteBooks(const StepView<X>& s, const Ring& ring, MaskOf<Real> write) : s_(s), ring_(ring), write_(write) {}

  /// Once for each link, when its copy has its velocity. `recoverable` is what its point holds.
  CLEAVE_HD void add(const Copy<Real>& copy, const PointPower<Real>& power, const BasicPower<Real>& external,
                     Real recoverable) {
    add(cohesive_, power.cohesive);
    add(contact_, power.contact);
    add(friction_, power.friction);
    if (Ring::kMayTouch) add(external_, external);
    if (s_.clock.damping > 0) {
      BasicPower<Real> damping{0, 0};
      damping.add(damping_force(s_.clock, copy.old_velocity, copy.velocity, copy.inverse_mass), copy.old_velocity,
                  copy.velocity);
      add(damping_, damping);
    }
    if (!kMeasure) return;
    const Real mass = 1 / copy.inverse_mass;
    kinetic_ = kinetic_ + kinetic_energy(s_.clock, copy.old_velocity, copy.velocity, mass);
    gravity_ = gravity_ + gravity_work(s_.clock, copy.displacement, mass);
    recoverable_ = recoverable_ + recoverable;
  }

  /// There is a site for each lane. Returns the terms in the ring's first thread.
  CLEAVE_HD SiteTerms<Real> close(const ListedSite* sites, bool has_outside_forces) const {
    const Vector2<Real> common =
        book(cohesive_, contact_, true, [&](int lane) -> Vec2& { return s_.sites.work[sites[lane].star.site]; });
    // A step that adds no rare work need not read it either.
    const bool has_rare = sites[0].rare_work != kNone && (kMeasure || s_.cohesive.has_friction || has_outside_forces);
    Vector2<Real> rare{}, damping{};
    if (ring_.anywhere(has_rare)) {
      rare = book(friction_, external_, has_rare,
                  [&](int lane) -> Vec2& { return s_.sites.rare_work[sites[lane].rare_work]; });
    }
    if (s_.clock.damping > 0) {
      const auto at = [&](int lane) -> double& { return s_.sites.damping_work[sites[lane].star.site]; };
      Vector2<Real> totals{from_lanes<Real>(at), 0};
      damping = book(damping_, {}, totals);
      for_each_lane(write_, [&](int lane) { at(lane) = in_lane(totals.x, lane); });
    }
    if (!kMeasure) return {};
    const Vector2<Real> of_nodes = ring_.total(Vector2<Real>{kinetic_, gravity_});
    const Real recoverable = ring_.total(Vector2<Real>{recoverable_, 0}).x;
    static_assert(kDampingSum == kKineticSum + 2 && kRecoverableSum == kCohesiveWorkSum + 4);
    return {of_nodes.x, of_nodes.y, damping.x, common.x, common.y, rare.x, rare.y, recoverable};
  }

 private:
  /// A BasicPower, in the form that takes one sum over the ring unless the step is measured.
  struct Work {
    Real before = 0, whole = 0;
  };

  CLEAVE_HD void add(Work& work, const BasicPower<Real>& power) const {
    const Real before = s_.clock.first ? Real(0) : power.before;
    work = {work.before + before, work.whole + (before + power.after)};
  }

  /// Adds two kinds of work to their totals, and returns those as row n of the ledger has them.
  CLEAVE_HD Vector2<Real> book(const Work& first, const Work& second, Vector2<Real>& totals) const {
    const Vector2<Real> old = totals;
    totals = mul_add(0.5 * s_.clock.dt, ring_.total(Vector2<Real>{first.whole, second.whole}), old);
    if (!kMeasure) return old;
    return mul_add(0.5 * s_.clock.dt, ring_.total(Vector2<Real>{first.before, second.before}), old);
  }

  /// The same for totals that `at(lane)` refers to, which only the sites that are `wanted` have.
  template <class At>
  CLEAVE_HD Vector2<Real> book(const Work& first, const Work& second, bool wanted, const At& at) const {
    Vector2<Real> totals = wanted ? from_lanes<Real>(at) : Vector2<Real>{};
    const Vector2<Real> row = book(first, second, totals);
    to_lanes(write_ && wanted, totals, at);
    return row;
  }

  const StepView<X>& s_;
  const Ring& ring_;
  MaskOf<Real> write_;
  Work cohesive_, contact_, friction_, external_, damping_;
  Real kinetic_ = 0, gravity_ = 0, recoverable_ = 0;
};

}  // namespace cleave::dynamics
