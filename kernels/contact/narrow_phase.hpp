#pragma once

#include "kernels/contact/search.hpp"
#include "kernels/contact/stencil.hpp"

// Whether two parts of the outline may touch in a step, and where.
namespace cleave::contact {

/// True for just one of a vector and its opposite. It picks one of two sides by their geometry, since ids differ from
/// one schedule to another. Its line is oblique, so that symmetric meshes do not sit on it.
CLEAVE_HD bool leads(Vec2 direction) { return dot(direction, {0.8317, 0.5552}) > 0; }

/// Twice what the last step's velocities would close, and enough for what one step can add to them.
CLEAVE_HD double reach_of(double dt, double size, Vec2 a, Vec2 b) {
  return mul_add(2 * dt, std::sqrt(larger(dot(a, a), dot(b, b))), kInset * size);
}

/// An `and` with no branches.
template <class... Tests>
CLEAVE_HD int all_of(Tests... tests) {
  return (static_cast<int>(tests) & ...);
}

/// How a pair touches.
enum class Meeting : std::uint8_t { kNone, kOnSide, kAtCorner, kAtStop };

/// Decides whether a vertex or a segment touches a segment, and fills in the Touch of one that does.
template <class X>
class NarrowPhase {
 public:
  CLEAVE_HD NarrowPhase(const ContactView<X>& c, double dt, Touch& touch)
      : c_(c), outline_(c.outline), dt_(dt), touch_(touch) {}

  /// How a vertex lies to a segment.
  struct Approach {
    Vec2 center;  // of its disc
    double gap, reach;
    double place, length;  // along the segment
    bool is_facing;
    bool may_touch;
  };

  /// Most pairs end here. It has no branches, since a CPU could not predict them and a GPU would wait at each.
  [[nodiscard]] CLEAVE_HD Approach approach(std::int32_t vertex, std::int32_t segment) const {
    const Vec2 position = outline_.position(vertex), start = outline_.position(segment);
    const Face& face = outline_.face_at(segment);
    const Disc &own = outline_.disc(vertex), &first = outline_.disc(segment);
    const Vec2 tangent = first.tangent, normal = turn_right(tangent);
    const Vec2 center = center_of(position, own);
    const double gap = dot(center - start, normal) - radius_of(own);
    const auto& velocity = outline_.old_velocities;
    const double reach = reach_of(dt_, smaller(face.size, outline_.face_at(vertex).size),
                                  velocity[vertex] - velocity[segment], velocity[vertex] - velocity[segment + 1]);
    const double place = dot(position - start, tangent), length = dot(outline_.position(segment + 1) - start, tangent);
    const double range = c_.range(face), corner_reach = reach + 2 * (own.inset + first.inset);
    const int faces_it = all_of(dot(own.inward, normal) > 0, gap > -kDeepest * face.size);
    // Only two convex corners touch without facing each other.
    const int at_corner = all_of(own.is_convex, first.is_convex, std::fabs(place) < corner_reach, gap > -corner_reach);
    const int may_touch = all_of(gap <= reach, place >= -range, place <= length + range, (faces_it | at_corner) != 0);
    return {center, gap, reach, place, length, faces_it != 0, may_touch != 0};
  }

  [[nodiscard]] CLEAVE_HD Meeting meeting_of(std::int32_t vertex, std::int32_t segment) const {
    const auto [center, gap, reach, place, length, is_facing, may_touch] = approach(vertex, segment);
    const Vec2 start = outline_.position(segment), end = outline_.position(segment + 1);
    if (!may_touch || !is_within(c_.range(outline_.face_at(segment)), outline_.position(vertex), start, end))
      return Meeting::kNone;

    const Disc &own = outline_.disc(vertex), &first = outline_.disc(segment);
    const Vec2 tangent = first.tangent;
    const Disc& last = outline_.disc(outline_.next_vertex(segment));
    const Vec2 from_start = center - center_of(start, first);
    const Vec2 from_end = center - center_of(end, last);
    const bool is_before = dot(from_start, tangent) < (first.is_convex ? 0 : -reach);
    const bool is_beyond = dot(from_end, tangent) > (last.is_convex ? 0 : reach);
    if (is_facing && gap < 0 && crosses(vertex, segment, from_start, from_end)) return Meeting::kOnSide;
    // The next segment sees to the corner at this one's end.
    if (is_before) return corners_touch(vertex, segment, reach) ? Meeting::kAtCorner : Meeting::kNone;
    if (is_beyond || !is_facing) return Meeting::kNone;
    // Past a corner's bisector it is nearer the other segment there, which takes it unless it faces away.
    const auto faces = [&](const Disc& other) { return dot(own.inward, turn_right(other.tangent)) > 0; };
    const bool neighbor_takes_it = (last.is_convex && cross(from_end, last.inward) > 0 && faces(last)) ||
                                   (first.is_convex && cross(from_start, first.inward) < 0 &&
                                    faces(outline_.disc(outline_.previous_vertex(segment))));
    return neighbor_takes_it ? Meeting::kNone : Meeting::kOnSide;
  }

  CLEAVE_HD void touch_side(std::int32_t vertex, std::int32_t segment) const {
    const Approach found = approach(vertex, segment);
    const Disc& own = outline_.disc(vertex);
    const double along = clamped(found.place / found.length, 0, 1);
    touch_.movers[0] = vertex;
    if (own.is_smooth && lie_flat(vertex, segment)) {
      touch_.stencil = Stencil::kPointOnParabola;
      touch_.normal = take_parabola(1, 1, segment, along);
      touch_.gap = dot(offset() + own.inset * own.inward, touch_.normal) - radius_of(own);
      return;
    }
    touch_.stencil = Stencil::kPointOnSegment;
    touch_.movers[1] = segment;
    touch_.movers[2] = outline_.mover_of(segment + 1);
    touch_.along[1] = along;
    touch_.normal = turn_right(outline_.disc(segment).tangent);
    touch_.gap = found.gap;
  }

  /// Disc against disc.
  CLEAVE_HD void touch_corner(std::int32_t vertex, std::int32_t other) const {
    const Vec2 apart = center_of(vertex) - center_of(other);
    touch_.stencil = Stencil::kPointOnPoint;
    touch_.movers[0] = touch_.movers[2] = vertex;
    touch_.movers[1] = other;
    touch_.normal = unit(apart);
    touch_.gap = norm(apart) - radius_of(outline_.disc(vertex)) - radius_of(outline_.disc(other));
  }

  /// In the middle of where they overlap. With the constraints at their ends, that makes Simpson's rule.
  [[nodiscard]] CLEAVE_HD bool segments_touch(std::int32_t own, std::int32_t other) const {
    if (!lie_flat(own, other) || !(is_in_range(own, other) || is_in_range(other, own))) return false;
    const Vec2 tangent = outline_.disc(other).tangent;
    const auto place = [&](std::int32_t point) {
      return dot(outline_.position(point) - outline_.position(other), tangent);
    };
    const double high = place(own), low = place(own + 1), length = place(other + 1);
    const double from = larger(low, 0), to = smaller(high, length);
    constexpr double kNegligible = 0.02;
    const bool ends_meet = std::fabs(low) < kNegligible * length && std::fabs(high - length) < kNegligible * length;
    if (ends_meet || !(to - from > kNegligible * length)) return false;

    const double middle = 0.5 * (from + to);
    touch_.stencil = Stencil::kParabolaOnParabola;
    const Vec2 own_normal = take_parabola(0, 0, own, (high - middle) / (high - low));
    touch_.normal = unit(take_parabola(1, 3, other, middle / length) - own_normal);
    const double gap = touch_.gap = dot(offset(), touch_.normal);
    const double size = smaller(outline_.face_at(own).size, outline_.face_at(other).size);
    const Vec2 velocity = relative(touch_, [&](std::int32_t k) { return outline_.old_velocities[k]; });
    return gap > -kDeepest * size && gap <= reach_of(dt_, size, velocity, velocity);
  }

 private:
  static CLEAVE_HD Vec2 center_of(Vec2 position, const Disc& disc) {
    return mul_add(disc.inset, disc.inward, position);
  }
  [[nodiscard]] CLEAVE_HD Vec2 center_of(std::int32_t vertex) const {
    return center_of(outline_.position(vertex), outline_.disc(vertex));
  }
  static CLEAVE_HD double radius_of(const Disc& disc) {
    return positive_part(disc.inset * dot(disc.inward, turn_left(disc.tangent)));
  }

  /// From the second side to the first. Weights add up to zero, so it is taken from one point, for less round-off.
  [[nodiscard]] CLEAVE_HD Vec2 offset() const {
    const Vec2 origin = outline_.position(touch_.movers[0]);
    return relative(touch_, [&](std::int32_t k) { return outline_.position(k) - origin; });
  }

  /// Whether either vertex of one segment is in range of the other, as the search would find it.
  [[nodiscard]] CLEAVE_HD bool is_in_range(std::int32_t ends, std::int32_t segment) const {
    const auto is_near = [&](std::int32_t vertex) {
      return outline_.element_of(vertex) != outline_.element_of(segment) &&
             segment != outline_.previous_vertex(vertex) &&
             is_within(c_.range(outline_.face_at(segment)), outline_.position(vertex), outline_.position(segment),
                       outline_.position(segment + 1));
    };
    return is_near(ends) || is_near(outline_.next_vertex(ends));
  }

  /// A face with a corner at both ends slides past other corners, and snags less if it is straight.
  [[nodiscard]] CLEAVE_HD bool is_curved(std::int32_t point) const {
    if (!may_be_curved(outline_, point)) return false;
    const std::int32_t start = point - outline_.place_of(point);
    return outline_.disc(start).is_smooth || outline_.disc(outline_.next_vertex(start + 1)).is_smooth;
  }

  [[nodiscard]] CLEAVE_HD bool lie_flat(std::int32_t a, std::int32_t b) const {
    return is_curved(a) && is_curved(b) && dot(outline_.disc(a).tangent, outline_.disc(b).tangent) < -0.99;
  }

  /// Makes the face of `segment` one side of the constraint, and returns its outward normal there.
  [[nodiscard]] CLEAVE_HD Vec2 take_parabola(int side, int first_mover, std::int32_t segment, double along) const {
    const std::int32_t start = segment - outline_.place_of(segment);
    const double z = touch_.along[side] = segment == start ? along - 1 : along;
    CLEAVE_UNROLL
    for (int k = 0; k < 3; ++k) touch_.movers[first_mover + k] = outline_.mover_of(start + k);
    const Vec2 middle = outline_.position(start + 1);
    return turn_right(
        unit(mul_add(z - 0.5, outline_.position(start) - middle, (z + 0.5) * (outline_.position(start + 2) - middle))));
  }

  /// Whether `direction` leaves a convex vertex past the ends of both its segments.
  [[nodiscard]] CLEAVE_HD bool is_off_corner(std::int32_t vertex, Vec2 direction) const {
    const Disc& disc = outline_.disc(vertex);
    return disc.is_convex && dot(direction, disc.tangent) < 0 &&
           dot(direction, outline_.disc(outline_.previous_vertex(vertex)).tangent) > 0;
  }

  /// Each corner may find the other, and the one that leads takes the constraint. It may fill in the Touch.
  [[nodiscard]] CLEAVE_HD bool corners_touch(std::int32_t vertex, std::int32_t other, double reach) const {
    const Vec2 apart = center_of(vertex) - center_of(other);
    if (!leads(apart) || !is_off_corner(other, apart) || !is_off_corner(vertex, -apart)) return false;
    touch_corner(vertex, other);
    return touch_.gap <= reach;
  }

  /// Whether a segment at `vertex` runs through this one, and that vertex is the end that is nearest to getting out.
  /// Without this, two tips that have crossed would go on through each other, like scissors.
  [[nodiscard]] CLEAVE_HD bool crosses(std::int32_t vertex, std::int32_t segment, Vec2 from_start,
                                       Vec2 from_end) const {
    const Vec2 tangent = outline_.disc(segment).tangent, normal = turn_right(tangent);
    const double depth = -dot(from_start, normal);
    if (depth <= 0) return false;
    const auto runs_through = [&](std::int32_t own, std::int32_t far_vertex, double way) {
      const Vec2 run = way * (outline_.position(own + 1) - outline_.position(own));
      if (dot(run, normal) <= depth || far_vertex == segment || far_vertex == outline_.next_vertex(segment))
        return false;
      const Vec2 to_surface = depth / dot(run, normal) * run;
      const Vec2 out = turn_right(outline_.disc(own).tangent);
      return dot(from_start + to_surface, tangent) > 0 && dot(from_end + to_surface, tangent) < 0 &&
             depth <= larger(dot(from_start, out), dot(from_end, out));
    };
    const std::int32_t before = outline_.previous_vertex(vertex);
    return runs_through(vertex, outline_.next_vertex(vertex), 1) || runs_through(before, before, -1);
  }

  const ContactView<X>& c_;
  const OutlineView<X>& outline_;
  double dt_;
  Touch& touch_;
};

}  // namespace cleave::contact
