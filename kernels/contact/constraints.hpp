#pragma once

#include "kernels/contact/last_forces.hpp"
#include "kernels/contact/narrow_phase.hpp"
#include "kernels/dynamics/step/obstacle_contact.hpp"

// Lists the constraints of a step. They are found from u(n) and v(n - 1/2), before the step begins.
namespace cleave::contact {

/// The last rule that fits the two elements gives it. With none, a crack does, or else a notch: the smaller of two.
template <class X>
CLEAVE_HD std::uint32_t friction_between(const ContactView<X>& c, const Face& a, const Face& b) {
  if (c.rule_count > 0) {
    const std::uint64_t fits = c.rules_from(a.side / 3, b.side / 3) | c.rules_from(b.side / 3, a.side / 3);
    for (int rule = c.rule_count - 1; rule >= 0; --rule) {
      if ((fits >> rule & 1U) != 0) return friction_bits(c.rules[rule].friction);
    }
  }
  const std::uint32_t first = a.friction, second = b.friction;
  if (a.kind == b.kind) return std::min(first, second);
  if (a.kind == FaceKind::kCrack || b.kind == FaceKind::kCrack) return a.kind == FaceKind::kCrack ? first : second;
  return std::max(first, second);
}

/// One that finds no room has still been counted, so that the host can make room and look again.
template <class X>
CLEAVE_HD void put_constraint(const ContactView<X>& c, std::int32_t place, const Touch& touch, std::uint32_t friction) {
  const std::int32_t rest = touch.stencil == Stencil::kPointOnSegment ? kNone : atomic_add(c.counters->found_rests, 1);
  if (place < c.constraints.room && rest < c.constraints.rest_room)
    c.constraints.put(place, rest, touch, friction, find_last_force(c, touch.pair));
}

/// How a pair touches.
enum class Meeting : std::uint8_t { kNone, kOnSide, kAtCorner, kAtStop };

/// For `collect`, with an item for each word of the pairs that were listed before this step, or for each of the new.
template <class X>
struct FindConstraints {
  static constexpr int kResidentBlocks = 8;
  ContactView<X> c;
  double dt;
  bool takes_new;

  [[nodiscard]] CLEAVE_HD Meeting find(std::int32_t item) const {
    if (atomic_peek(c.counters->needs) != 0) return Meeting::kNone;  // it will look again after the search
    if (c.pairs.words[place_of(item)].is_heading()) return Meeting::kNone;
    const Pair pair = c.pairs[place_of(item)];
    return is_wanted(pair, item) ? meeting_of(pair) : Meeting::kNone;
  }

  CLEAVE_HD void put(std::int32_t place, std::int32_t item, Meeting meeting) const {
    const Pair pair = c.pairs[place_of(item)];
    const NarrowPhase<X> narrow(c, dt);
    // Compiled apart, the usual kind stays in a CPU's registers.
    if (kIsCpu<X> && pair.kind() == PairKind::kSegment && meeting == Meeting::kOnSide && !narrow.meets_parabola(pair))
      return put_touch(place, narrow.on_segment(pair));
    put_touch(place, touch_of(pair, meeting));
  }

  [[nodiscard]] CLEAVE_HD std::int32_t place_of(std::int32_t item) const {
    return takes_new ? c.counters->pairs + item : item;
  }

  /// Whether a pair is current, and this rank's concern. Which of its faces' points it moves may change, and its last
  /// force must then be at hand.
  [[nodiscard]] CLEAVE_HD bool is_wanted(Pair pair, std::int32_t item) const {
    return is_current(c.outline, pair, place_of(item)) &&
           (c.outline.owns_some_of(pair.point) || c.outline.owns_some_of(pair.target()));
  }

 private:
  [[nodiscard]] CLEAVE_HD Meeting meeting_of(Pair pair) const {
    if (pair.kind() == PairKind::kStop) return Meeting::kAtStop;
    if (pair.kind() == PairKind::kOverlap)
      return NarrowPhase<X>(c, dt).parabolas_touch(pair) ? Meeting::kOnSide : Meeting::kNone;
    const std::int32_t segment = pair.target();
    const auto [on_side, at_corner] = Encounter<float, X>(c, dt, &pair.point, &segment).outcome();
    return on_side ? Meeting::kOnSide : at_corner ? Meeting::kAtCorner : Meeting::kNone;
  }

  [[nodiscard]] CLEAVE_HD Touch touch_of(Pair pair, Meeting meeting) const {
    const NarrowPhase<X> narrow(c, dt);
    if (pair.kind() == PairKind::kOverlap) return narrow.between_parabolas(pair);
    if (meeting == Meeting::kAtCorner) return narrow.at_corner(pair);
    if (meeting == Meeting::kOnSide)
      return narrow.meets_parabola(pair) ? narrow.on_parabola(pair) : narrow.on_segment(pair);
    return {.movers = {pair.point, c.outline.mover_of(pair.target()), pair.point},
            .pair = pair,
            .stencil = Stencil::kPointAtStop};
  }

  CLEAVE_HD void put_touch(std::int32_t place, Touch touch) const {
    if (!c.is_near.empty()) for_each_weight(touch, [&](int k, double /*weight*/) { c.is_near[touch.movers[k]] = 1; });
    const Face &own = c.outline.face_at(touch.pair.point), &other = c.outline.face_at(touch.pair.target());
    if (c.scales.crack_play > 0 && (own.kind == FaceKind::kCrack || other.kind == FaceKind::kCrack))
      touch.gap += c.scales.crack_play * smaller(own.size, other.size);
    touch.old_speed = old_speed_of(c.outline, touch);
    put_constraint(c, place, touch, touch.pair.kind() == PairKind::kStop ? 0 : friction_between(c, own, other));
  }
};

/// Sites have met the obstacles before contact moves their nodes again, so those nodes meet them once more. An item for
/// each point.
template <class X>
struct FindObstacleConstraints {
  StepView<X> s;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t point) const {
    if (c.is_near[point] == 0 || !c.outline.owns(point)) return;
    for (int obstacle = 0; obstacle < s.drives.obstacle_count; ++obstacle) {
      const Vec2 velocity = c.outline.old_velocity(point) - s.drives.obstacle_motion[obstacle].last_velocity;
      const double reach = reach_of(s.clock.dt, c.outline.face_at(point).size, velocity, velocity);
      if (!(dynamics::locate(s, obstacle, c.outline.position(point)).gap <= reach)) continue;
      const Touch touch{.movers = {point, point, point},
                        .pair = Pair::of(point, obstacle, PairKind::kObstacle),
                        .stencil = Stencil::kPoint};
      put_constraint(c, atomic_add(c.counters->found, 1), touch, friction_bits(s.drives.obstacles[obstacle].friction));
    }
  }
};

/// One thread does this once the others have looked ahead.
template <class X>
struct CloseLookAhead {
  ContactView<X> c;
  const Step* step;

  CLEAVE_HD void operator()(int /*only*/) const {
    Counters& counters = *c.counters;
    counters.constraints = counters.found;
    counters.rests = counters.found_rests;
    const bool is_full = counters.constraints > c.constraints.room || counters.rests > c.constraints.rest_room;
    counters.halt = static_cast<std::int32_t>(counters.needs | (is_full ? kRoom : 0U));
    counters.next_step = *step;
    if (counters.needs == 0) counters.pairs += counters.new_pairs;
    counters.new_pairs = counters.found = counters.found_rests = counters.moved = counters.selected = 0;
  }
};

}  // namespace cleave::contact
