#pragma once

#include "kernels/contact/encounter.hpp"
#include "kernels/contact/search.hpp"
#include "kernels/contact/stencil.hpp"

// Where two parts of the outline touch.
namespace cleave::contact {

/// Gives the Touch of a pair, in each of the ways that it may touch.
template <class X>
class NarrowPhase {
 public:
  CLEAVE_HD NarrowPhase(const ContactView<X>& c, double dt) : c_(c), outline_(c.outline), dt_(dt) {}

  /// For a vertex on a side: whether that is taken as a parabola, or else as a segment.
  [[nodiscard]] CLEAVE_HD bool meets_parabola(Pair pair) const {
    return lie_flat(pair.point, pair.target()) && outline_.disc(pair.point).is_smooth();
  }

  [[nodiscard]] CLEAVE_HD Touch on_segment(Pair pair) const {
    const std::int32_t segment = pair.target();
    const RoughVec2 tangent = outline_.disc(segment).tangent;
    const Vec2 start = outline_.position(segment), normal = widened(turn_right(tangent));
    const Vec2 offset = outline_.position(pair.point) - start, run = outline_.position(segment + 1) - start;
    const double along = clamped(dot(offset, run) / dot(run, run), 0, 1);
    // From the nearest place, so that the rounding of the normal does not enter it.
    const double gap = dot(mul_add(-along, run, offset), normal);
    return {.normal = normal,
            .along = {0, along},
            .gap = gap + outline_.disc(pair.point).clearance(turn_right(tangent)),
            .movers = {pair.point, segment, outline_.mover_of(segment + 1)},
            .pair = pair,
            .stencil = Stencil::kPointOnSegment};
  }

  [[nodiscard]] CLEAVE_HD Touch on_parabola(Pair pair) const {
    Touch touch{.movers = {pair.point}, .pair = pair, .stencil = Stencil::kPointOnParabola};
    touch.normal = take_parabola(touch, 1, 1, pair.target(), on_segment(pair).along[1]);
    touch.gap = dot(offset(touch), touch.normal) + outline_.disc(pair.point).clearance(rough(touch.normal));
    return touch;
  }

  /// Disc against disc.
  [[nodiscard]] CLEAVE_HD Touch at_corner(Pair pair) const {
    const Disc own = outline_.disc(pair.point), other = outline_.disc(pair.target());
    const Vec2 apart =
        (outline_.position(pair.point) - outline_.position(pair.target())) + widened(own.inset - other.inset);
    return {.normal = unit(apart),
            .gap = norm(apart) - own.radius() - other.radius(),
            .movers = {pair.point, pair.target(), pair.point},
            .pair = pair,
            .stencil = Stencil::kPointOnSegment};
  }

  /// For a pair of segments.
  [[nodiscard]] CLEAVE_HD bool parabolas_touch(Pair pair) const {
    const std::int32_t a = pair.point, b = pair.target();
    if (!lie_flat(a, b) || !(is_in_range(a, b) || is_in_range(b, a))) return false;
    const Overlap overlap = overlap_of(pair);
    const double negligible = 0.02 * overlap.length;
    const bool ends_meet = std::fabs(overlap.low) < negligible && std::fabs(overlap.high - overlap.length) < negligible;
    if (ends_meet || !(overlap.to() - overlap.from() > negligible)) return false;
    const Touch touch = between_parabolas(pair);
    const double size = smaller(outline_.face_at(a).size, outline_.face_at(b).size);
    const Vec2 velocity = relative(touch, [&](std::int32_t k) { return outline_.old_velocity(k); });
    return touch.gap > -kDeepest * size && touch.gap <= reach_of(dt_, size, velocity, velocity);
  }

  /// In the middle of where two segments overlap. With the constraints at their ends, that makes Simpson's rule.
  [[nodiscard]] CLEAVE_HD Touch between_parabolas(Pair pair) const {
    const Overlap overlap = overlap_of(pair);
    const double middle = 0.5 * (overlap.from() + overlap.to());
    Touch touch{.pair = overlap.pair, .stencil = Stencil::kParabolaOnParabola};
    const Vec2 own_normal =
        take_parabola(touch, 0, 0, touch.pair.point, (overlap.high - middle) / (overlap.high - overlap.low));
    touch.normal = unit(take_parabola(touch, 1, 3, touch.pair.target(), middle / overlap.length) - own_normal);
    touch.gap = dot(offset(touch), touch.normal);
    return touch;
  }

 private:
  /// Where the ends of a pair's first segment lie along its second.
  struct Overlap {
    Pair pair;
    double low, high, length;

    [[nodiscard]] CLEAVE_HD double from() const { return larger(low, 0); }
    [[nodiscard]] CLEAVE_HD double to() const { return smaller(high, length); }
  };

  /// The segment that leads comes first.
  [[nodiscard]] CLEAVE_HD Overlap overlap_of(Pair pair) const {
    if (!leads(outline_.disc(pair.point).tangent - outline_.disc(pair.target()).tangent))
      pair = Pair::of(pair.target(), pair.point, PairKind::kOverlap);
    const Vec2 tangent = widened(outline_.disc(pair.target()).tangent);
    const auto place = [&](std::int32_t point) {
      return dot(outline_.position(point) - outline_.position(pair.target()), tangent);
    };
    return {pair, place(pair.point + 1), place(pair.point), place(pair.target() + 1)};
  }

  /// From the second side to the first. Weights add up to zero, so it is taken from one point, for less round-off.
  [[nodiscard]] CLEAVE_HD Vec2 offset(const Touch& touch) const {
    const Vec2 origin = outline_.position(touch.movers[0]);
    return relative(touch, [&](std::int32_t k) { return outline_.position(k) - origin; });
  }

  /// Whether either vertex of one segment is in range of the other, as the search would find it.
  [[nodiscard]] CLEAVE_HD bool is_in_range(std::int32_t ends, std::int32_t segment) const {
    const auto is_near = [&](std::int32_t vertex) {
      return outline_.element_of(vertex) != outline_.element_of(segment) &&
             segment != outline_.previous_vertex(vertex) &&
             is_within(c_.template range<double>(outline_.face_at(segment).size),
                       {outline_.position(vertex) - outline_.position(segment),
                        outline_.position(vertex) - outline_.position(segment + 1)});
    };
    return is_near(ends) || is_near(outline_.next_vertex(ends));
  }

  /// A face with a corner at both ends slides past other corners, and snags less if it is straight.
  [[nodiscard]] CLEAVE_HD bool is_parabola(std::int32_t point) const {
    if (!may_be_curved(outline_, point)) return false;
    const std::int32_t start = point - outline_.place_of(point);
    return outline_.disc(start).is_smooth() || outline_.disc(start + 2).is_smooth();
  }

  [[nodiscard]] CLEAVE_HD bool lie_flat(std::int32_t a, std::int32_t b) const {
    return is_parabola(a) && is_parabola(b) && dot(outline_.disc(a).tangent, outline_.disc(b).tangent) < -0.99;
  }

  /// Makes the face of `segment` one side of the constraint, and returns its outward normal there.
  [[nodiscard]] CLEAVE_HD Vec2 take_parabola(Touch& touch, int side, int first_mover, std::int32_t segment,
                                             double along) const {
    const std::int32_t start = segment - outline_.place_of(segment);
    const double z = touch.along[side] = segment == start ? along - 1 : along;
    CLEAVE_UNROLL
    for (int k = 0; k < 3; ++k) touch.movers[first_mover + k] = outline_.mover_of(start + k);
    const Vec2 middle = outline_.position(start + 1);
    return turn_right(
        unit(mul_add(z - 0.5, outline_.position(start) - middle, (z + 0.5) * (outline_.position(start + 2) - middle))));
  }

  const ContactView<X>& c_;
  const OutlineView<X>& outline_;
  double dt_;
};

}  // namespace cleave::contact
