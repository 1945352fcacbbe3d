#pragma once

#include "kernels/solids/step/cohesive_step.hpp"

// Moves the copies of a site that is split or driven, by Gauss-Seidel iterations over its cohesive points and
// obstacles. Around a corner of a solid those make a graph and not a ring.
//
// A `Team` is the threads that share the site, which on a CPU is just one. It has:
//
//   each(first, end, visit)   visit(k) for each k, in any order, and then waits for all. `first` is its first thread's
//   any(flag)                 over its threads
//   anywhere(flag)            over all the teams that work in step with it. They must all make the same calls

namespace cleave::solids {

inline constexpr int kMostSweeps = 16;

// Once a point or a copy is finished, its place holds its terms of the ledger.
inline constexpr int kPointTerms = sizeof(PointTerms) / sizeof(double), kNodeTerms = sizeof(NodeTerms) / sizeof(double);

union PointPlace {
  CohesivePoint point;
  std::array<double, kPointTerms> terms;
};

union CopyPlace {
  Copy copy;
  std::array<double, kNodeTerms> terms;
};

/// A team's working space.
struct SiteRoom {
  std::array<double, kPointTerms + kNodeTerms>* sums;
  PointPlace* points;  // for each link
  CopyPlace* copies;   // for each slot
  Touches* touches;    // likewise, if there are obstacles

  static CLEAVE_HD std::size_t doubles(SiteExtent most, bool has_obstacles) {
    const std::size_t for_each_slot = sizeof(CopyPlace) + (has_obstacles ? sizeof(Touches) : 0);
    return (sizeof(*sums) + most.spokes * sizeof(PointPlace) + most.valence * for_each_slot) / sizeof(double);
  }

  static CLEAVE_HD SiteRoom within(double* space, SiteExtent most) {
    auto* const sums = reinterpret_cast<decltype(SiteRoom::sums)>(space);
    auto* const points = reinterpret_cast<PointPlace*>(sums + 1);
    auto* const copies = reinterpret_cast<CopyPlace*>(points + most.spokes);
    return {sums, points, copies, reinterpret_cast<Touches*>(copies + most.valence)};
  }
};

template <class X, class Team>
class SiteUpdate {
 public:
  /// A team whose `site` is kNone only keeps step with the others.
  CLEAVE_HD SiteUpdate(const StepView<X>& s, SiteId site, Team team, SiteRoom room) : s_(s), team_(team), room_(room) {
    if (site == kNone) return;
    star_ = Star::of(s.mesh, site);
    is_split_ = (s.sites.kind[site] & dynamics::kSplitSite) != 0;
    slots_ = is_split_ ? star_.valence : 1;
    links_ = is_split_ ? s.mesh.link_counts[site] : 0;
  }

  CLEAVE_HD void run() {
    team_.each(0, slots_, [&](int slot) { kick(slot); });
    for_each_restraint([&](const Restraint& restraint, const DriveSample& sample, Copy& own) {
      apply_restraint(s_, restraint, sample, own);
    });
    const bool touches = s_.drives.obstacle_count > 0 && approach_obstacles();
    team_.each(0, links_, [&](int k) { prepare(k); });

    const bool is_unsettled = settle(touches);

    team_.each(0, links_, [&](int k) {
      const CohesivePoint& point = room_.points[k].point;
      const auto [power, recoverable] = finish_point(s_, point, copy(point.spoke.slot[0]), copy(point.spoke.slot[1]));
      room_.points[k].terms = {power.cohesive.before, power.cohesive.after, power.contact.before, power.contact.after,
                               power.friction.before, power.friction.after, recoverable};
    });
    dynamics::SitePower power{};  // the first thread's
    for_each_restraint([&](const Restraint& restraint, const DriveSample& /*sample*/, Copy& own) {
      book_restraint(s_, restraint, own, power.external);
    });
    if (s_.drives.obstacle_count > 0) team_.each(0, touches ? 1 : 0, [&](int /*first*/) { book_obstacles(power); });
    team_.each(0, slots_, [&](int slot) { move(slot); });
    team_.each(0, slots_ > 0 ? kPointTerms + kNodeTerms : 0, [&](int term) { sum(term); });
    team_.each(0, slots_ > 0 ? 1 : 0, [&](int /*first*/) { close(power, is_unsettled); });
  }

 private:
  [[nodiscard]] CLEAVE_HD Copy& copy(int slot) const { return room_.copies[slot].copy; }

  CLEAVE_HD void kick(int slot) const {
    if (leader_of(s_.mesh, star_, slot) != slot) {
      room_.copies[slot].copy = {.node = kNone};
      return;
    }
    const NodeId node = star_.node(slot);
    const Vec3 old_velocity = s_.nodes.velocity[node];
    const double inverse_mass = s_.nodes.inverse_mass[node];
    room_.copies[slot].copy = {.velocity = kicked(s_.clock, old_velocity, take_force(s_, star_, slot), inverse_mass),
                               .old_velocity = old_velocity,
                               .mobility = s_.clock.kick * inverse_mass,
                               .node = node};
  }

  /// Calls `visit(restraint, sample, copy)` for those that act in this step, in the first thread.
  template <class Visit>
  CLEAVE_HD void for_each_restraint(const Visit& visit) const {
    if (s_.drives.restraints.empty()) return;
    team_.each(0, slots_ > 0 ? 1 : 0, [&](int /*first*/) {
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

  CLEAVE_HD void prepare(int k) const {
    const Link link = s_.mesh.links[star_.first_spoke + k];
    CohesivePoint point{.spoke = s_.mesh.spokes[star_.first_spoke + link.spoke], .phase_end = link.phase_end};
    for (Slot& slot : point.spoke.slot) slot = s_.mesh.leaders[star_.first_incidence + slot];
    prepare_point(s_, copy(point.spoke.slot[0]), copy(point.spoke.slot[1]), point);
    room_.points[k].point = point;
  }

  /// True if it stops at the cap.
  [[nodiscard]] CLEAVE_HD bool settle(bool touches) const {
    bool is_unsettled = links_ > 0 || touches;
    CLEAVE_NO_UNROLL
    for (int sweep = 0; sweep < kMostSweeps && team_.anywhere(is_unsettled); ++sweep) {
      bool is_notable = false;
      for (int first = is_unsettled ? 0 : links_; team_.anywhere(first < links_);) {
        const int end = first < links_ ? room_.points[first].point.phase_end : links_;
        team_.each(first, end, [&](int k) {
          CohesivePoint& point = room_.points[k].point;
          if (point.carries)
            is_notable |= visit_point(s_.clock.dt, point, copy(point.spoke.slot[0]), copy(point.spoke.slot[1]));
        });
        first = end;
      }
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
      for (int k = 0; k < links_; ++k) total += room_.points[k].terms[term];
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
  SiteRoom room_;
  Star star_;
  bool is_split_ = false;
  int slots_ = 0, links_ = 0;
};

}  // namespace cleave::solids
