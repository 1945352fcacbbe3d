#pragma once

#include <new>
#include <utility>

#include "kernels/solids/step/cohesive_step.hpp"

// Moves the copies of a site that is split or driven, by Gauss-Seidel iterations over its cohesive points and
// obstacles. Around a corner of a solid those make a graph and not a ring.
//
// A `Team` is the threads that share the site, which on a CPU is just one. It has:
//
//   Real                      a double, or a vector of them
//   each(first, end, visit)   visit(k) for each k, in any order, and then waits for all. `first` is its first thread's
//   any(flag)                 over its threads
//   anywhere(flag)            over all the teams that work in step with it. They must all make the same calls

namespace cleave::solids {

inline constexpr int kMostSweeps = 16;

inline constexpr int kNodeTerms = sizeof(NodeTerms) / sizeof(double);

/// For the points in the lanes of a vector.
template <class Real>
struct PointPlace {
  CohesivePoint<Real> point;
  PointEnds<Real> ends;
};

// Once a lone point or a copy is finished, its place holds its terms of the ledger.
template <>
struct PointPlace<double> {
  union {
    CohesivePoint<double> point;
    std::array<double, kPointTerms> terms;
  };
};

template <class Real>
union alignas(Real) CopyPlace {
  Copy copy;
  std::array<double, kNodeTerms> terms;
};

/// A team's working space.
template <class Real>
struct SiteRoom {
  PointPlace<Real>* points;  // as many as there may be links
  CopyPlace<Real>* copies;   // for each slot
  std::array<double, kPointTerms + kNodeTerms>* sums;
  Touches* touches;  // for each slot, if there are obstacles

  /// In units of a `Real`, without the touches.
  static CLEAVE_HD std::size_t size(SiteExtent most) {
    return (most.spokes * sizeof(*points) + most.valence * sizeof(*copies) + sizeof(*sums) - 1) / sizeof(Real) + 1;
  }

  static CLEAVE_HD SiteRoom within(Real* space, SiteExtent most, Touches* touches) {
    auto* const points = reinterpret_cast<PointPlace<Real>*>(space);
    auto* const copies = reinterpret_cast<CopyPlace<Real>*>(points + most.spokes);
    return {points, copies, reinterpret_cast<decltype(SiteRoom::sums)>(copies + most.valence), touches};
  }
};

template <class X, class Team>
class SiteUpdate {
  using Real = Team::Real;
  static constexpr int kLanes = LaneTraits<Real>::kCount;

 public:
  /// A team whose `site` is kNone only keeps step with the others.
  CLEAVE_HD SiteUpdate(const StepView<X>& s, SiteId site, Team team, SiteRoom<Real> room)
      : s_(s), team_(team), room_(room) {
    if (site == kNone) return;
    star_ = Star::of(s.mesh, site);
    is_split_ = (s.sites.kind[site] & dynamics::kSplitSite) != 0;
    is_driven_ = !s.drives.restraints.empty() && s.drives.first_restraint[site] < s.drives.first_restraint[site + 1];
    slots_ = is_split_ ? star_.valence : 1;
    links_ = is_split_ ? s.mesh.link_counts[site] : 0;
  }

  CLEAVE_HD void run() {
    team_.each(0, slots_, [&](int slot) { kick(slot); });
    for_each_restraint([&](const Restraint& restraint, const DriveSample& sample, Copy& own) {
      apply_restraint(s_, restraint, sample, own);
    });
    const bool touches = s_.drives.obstacle_count > 0 && approach_obstacles();
    prepare_points();

    const bool is_unsettled = settle(touches);

    finish_points();
    dynamics::SitePower power{};  // the first thread's
    for_each_restraint([&](const Restraint& restraint, const DriveSample& /*sample*/, Copy& own) {
      book_restraint(s_, restraint, own, power.external);
    });
    if (s_.drives.obstacle_count > 0) team_.each(0, touches ? 1 : 0, [&](int /*first*/) { book_obstacles(power); });
    team_.each(0, slots_, [&](int slot) { move(slot); });
    team_.each(kLanes == 1 ? 0 : kPointTerms, slots_ > 0 ? kPointTerms + kNodeTerms : 0, [&](int term) { sum(term); });
    team_.each(0, slots_ > 0 ? 1 : 0, [&](int /*first*/) { close(power, is_unsettled); });
  }

 private:
  [[nodiscard]] CLEAVE_HD Copy& copy(int slot) const { return room_.copies[slot].copy; }

  CLEAVE_HD void kick(int slot) const {
    if (leader_of(s_.mesh, star_, slot) != slot) {
      new (&room_.copies[slot].copy) Copy;
      copy(slot).touches = 0;
      copy(slot).node = kNone;
      return;
    }
    const NodeId node = star_.node(slot);
    const Vec3 old_velocity = s_.nodes.velocity[node];
    const double inverse_mass = s_.nodes.inverse_mass[node];
    const Vec3 velocity = kicked(s_.clock, old_velocity, take_force(s_, star_, slot), inverse_mass);
    room_.copies[slot].copy = {{velocity, s_.clock.kick * inverse_mass}, old_velocity, {0, 0, 0}, 0, 0, node};
  }

  /// Calls `visit(restraint, sample, copy)` for those that act in this step, in the first thread.
  template <class Visit>
  CLEAVE_HD void for_each_restraint(const Visit& visit) const {
    if (s_.drives.restraints.empty()) return;
    team_.each(0, is_driven_ ? 1 : 0, [&](int /*first*/) {
      for (std::int32_t k = s_.drives.first_restraint[star_.site]; k < s_.drives.first_restraint[star_.site + 1]; ++k) {
        const Restraint restraint = s_.drives.restraints[k];
        const DriveSample sample = s_.drives.sample(*s_.clock.step, restraint.boundary);
        if (sample.active) visit(restraint, sample, copy(leader_of(s_.mesh, star_, restraint.slot)));
      }
    });
  }

  /// True if any is near.
  [[nodiscard]] CLEAVE_HD bool approach_obstacles() const {
    bool touches = false;
    team_.each(0, slots_, [&](int slot) {
      Copy& own = copy(slot);
      if (own.node == kNone) return;
      find_touches(s_, s_.sites.position[star_.site] + s_.nodes.displacement[own.node], own, room_.touches[slot]);
      touches |= own.touches > 0;
    });
    return team_.any(touches);
  }

  /// A vector takes links of one phase.
  CLEAVE_HD void prepare_points() {
    if constexpr (kLanes == 1) {
      team_.each(0, places_ = links_, [&](int link) {
        PointEnds<Real> ends;
        prepare(link, 1, room_.points[link].point, ends);
      });
    } else {
      for (int link = 0, count = 0; link < links_; link += count) {
        count = std::min(s_.mesh.links[star_.first_spoke + link].phase_end - link, kLanes);
        auto& [point, ends] = room_.points[places_];
        prepare(link, count, point, ends);
        for_each_lane(!point.carries,
                      [&, &own = ends](int lane) { own.copies[0][lane] = own.copies[1][lane] = &no_copy_; });
        places_ += any_lane(point.carries) ? 1 : 0;
      }
    }
  }

  /// An idle lane repeats the first.
  CLEAVE_HD void prepare(int first, int count, CohesivePoint<Real>& room, PointEnds<Real>& ends) const {
    CohesivePoint<Real>& point = *new (&room) CohesivePoint<Real>;
    for_all_lanes<Real>([&](int lane) {
      const Link link = s_.mesh.links[star_.first_spoke + first + (lane < count ? lane : 0)];
      const Spoke spoke = s_.mesh.spokes[star_.first_spoke + link.spoke];
      PointLabel& label = point.labels[lane];
      label.facet = spoke.facet();
      label.point = static_cast<std::uint8_t>(spoke.point());
      label.phase_end = link.phase_end;
      for (int face = 0; face < 2; ++face) {
        label.slot[face] = s_.mesh.leaders[star_.first_incidence + spoke.slot[face]];
        ends.copies[face][lane] = &copy(label.slot[face]);
      }
    });
    prepare_point(s_, ends, count, point);
  }

  /// Calls `visit(place)` for each that holds points, if that is `wanted`, with no two phases at once.
  template <class Visit>
  CLEAVE_HD void in_phases(bool wanted, const Visit& visit) const {
    if constexpr (kLanes == 1) {
      for (int first = wanted ? 0 : links_; team_.anywhere(first < links_);) {
        const int end = first < links_ ? room_.points[first].point.labels[0].phase_end : links_;
        team_.each(first, end, visit);
        first = end;
      }
    } else {
      team_.each(0, wanted ? places_ : 0, visit);
    }
  }

  [[nodiscard]] CLEAVE_HD decltype(auto) ends_at(int place) const {
    if constexpr (kLanes == 1) {
      const PointLabel& label = room_.points[place].point.labels[0];
      return PointEnds<Real>{{{&copy(label.slot[0])}, {&copy(label.slot[1])}}};
    } else {
      return std::as_const(room_.points[place].ends);
    }
  }

  [[nodiscard]] CLEAVE_HD std::array<Real, kPointTerms> finish(int place) const {
    const CohesivePoint<Real>& point = room_.points[place].point;
    if (!any_lane(point.carries)) return {0, 0, 0, 0, 0, 0, 0};
    std::array<Real, kPointTerms> terms = finish_point(s_, point, ends_at(place));
    CLEAVE_UNROLL
    for (int term = 0; term < kPointTerms; ++term) terms[term] = choose(point.carries, terms[term], 0);
    return terms;
  }

  /// A thread with vectors also sums their terms, in the order of `sum`.
  CLEAVE_HD void finish_points() const {
    if constexpr (kLanes == 1) {
      team_.each(0, places_, [&](int place) { room_.points[place].terms = finish(place); });
    } else {
      LaneTotals<Real, kPointTerms> totals;
      for (int place = 0; place < places_; ++place) totals.add(finish(place));
      totals.store(room_.sums->data());
    }
  }

  /// True if it stops at the cap.
  [[nodiscard]] CLEAVE_HD bool settle(bool touches) const {
    bool is_unsettled = links_ > 0 || touches;
    CLEAVE_NO_UNROLL
    for (int sweep = 0; sweep < kMostSweeps && team_.anywhere(is_unsettled); ++sweep) {
      bool is_notable = false;
      in_phases(is_unsettled, [&](int place) {
        CohesivePoint<Real>& point = room_.points[place].point;
        if (any_lane(point.carries)) is_notable |= visit_point(s_.clock.dt, point, ends_at(place), is_driven_);
      });
      if (s_.drives.obstacle_count > 0) {
        team_.each(0, is_unsettled && touches ? slots_ : 0, [&](int slot) {
          for (int k = 0; k < copy(slot).touches; ++k)
            is_notable |= relax_touch(s_, room_.touches[slot][k], copy(slot));
        });
      }
      is_unsettled = team_.any(is_notable);
    }
    return is_unsettled;
  }

  CLEAVE_HD void book_obstacles(dynamics::SitePower& power) const {
    for (int slot = 0; slot < slots_; ++slot) {
      for (int k = 0; k < copy(slot).touches; ++k) book_touch(s_, room_.touches[slot][k], copy(slot), power);
    }
  }

  CLEAVE_HD void move(int slot) const {
    const Copy& own = copy(slot);
    const NodeTerms terms =
        own.node == kNone ? NodeTerms{} : move_node(s_, own.node, own.old_velocity, own.velocity, s_.clock.measuring);
    room_.copies[slot].terms = {terms.kinetic, terms.gravity, terms.damping.before, terms.damping.after};
  }

  /// In the order of the links or the slots, however many threads there are.
  CLEAVE_HD void sum(int term) const {
    double total = 0;
    if (term < kPointTerms) {
      if constexpr (kLanes == 1) {
        for (int k = 0; k < links_; ++k) total += room_.points[k].terms[term];
      }
    } else if (s_.clock.measuring || s_.clock.damping > 0) {
      for (int slot = 0; slot < slots_; ++slot) total += room_.copies[slot].terms[term - kPointTerms];
    }
    (*room_.sums)[term] = total;
  }

  CLEAVE_HD void close(dynamics::SitePower power, bool is_unsettled) const {
    const auto [cohesive_before, cohesive_after, contact_before, contact_after, friction_before, friction_after,
                recoverable, kinetic, gravity, damping_before, damping_after] = *room_.sums;
    power.cohesive.add({cohesive_before, cohesive_after});
    power.contact.add({contact_before, contact_after});
    power.friction.add({friction_before, friction_after});
    power.damping.add({damping_before, damping_after});
    SiteWork& work = s_.sites.work[star_.site];
    const Clock& clock = s_.clock;
    const dynamics::SiteTerms<> terms{kinetic,
                                      gravity,
                                      power.damping.book(clock, work.damping),
                                      power.cohesive.book(clock, work.cohesive),
                                      power.contact.book(clock, work.contact),
                                      power.friction.book(clock, work.friction),
                                      power.external.book(clock, work.external),
                                      recoverable};
    if (clock.measuring) s_.sites.terms[star_.site] = terms;
    if (is_unsettled && is_split_) atomic_add(s_.counters->unconverged[star_.site % kTallies], 1);
  }

  const StepView<X>& s_;
  Team team_;
  SiteRoom<Real> room_;
  Star star_;
  bool is_split_ = false, is_driven_ = false;
  int slots_ = 0, links_ = 0, places_ = 0;
  alignas(Real) Copy no_copy_{};  // which the lanes that carry nothing push
};

}  // namespace cleave::solids
