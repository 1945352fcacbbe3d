#pragma once

#include "kernels/contact/views.hpp"

// Whether a vertex may touch a segment in a step. A CPU could not predict these tests, so it makes them for four pairs
// at once: see lanes.hpp.
namespace cleave::contact {

/// True for just one of a vector and its opposite. It picks one of two sides by their geometry, since ids differ from
/// one schedule to another. Its line is oblique, so that symmetric meshes do not sit on it.
template <class Real>
CLEAVE_HD MaskOf<Real> leads(Vector2<Real> direction) {
  return dot<Real>(direction, {0.8317, 0.5552}) > 0;
}

/// Twice what the last step's velocities would close, and enough for what one step can add to them.
template <class Real>
CLEAVE_HD Real reach_of(double dt, std::type_identity_t<Real> size, Vector2<Real> a, Vector2<Real> b) {
  return mul_add(Real(2 * dt), square_root(larger(dot(a, a), dot(b, b))), kInset * size);
}

/// How a vertex lies to a segment, in each lane.
template <class Real, class X>
class Encounter {
  using Mask = MaskOf<Real>;
  using Vector = Vector2<Real>;
  using Points = const std::int32_t*;  // one for each lane

 public:
  CLEAVE_HD Encounter(const ContactView<X>& c, double dt, Points vertices, Points segments)
      : outline_(c.outline),
        vertices_(vertices),
        segments_(segments),
        position_(at_points<Real>(outline_.positions, vertices)),
        start_(at_points<Real>(outline_.positions, segments)),
        end_(at_points<Real>(outline_.positions, segments, 1)),
        own_(outline_.template discs<Real>([&](int lane) { return vertices[lane]; })),
        first_(outline_.template discs<Real>([&](int lane) { return segments[lane]; })),
        size_(size_at(segments)),
        range_(c.range(size_)) {
    const Vector velocity = at_points<Real>(outline_.old_velocities, vertices);
    reach_ =
        reach_of(dt, smaller(size_, size_at(vertices)), velocity - at_points<Real>(outline_.old_velocities, segments),
                 velocity - at_points<Real>(outline_.old_velocities, segments, 1));
  }

  [[nodiscard]] CLEAVE_HD Vector normal() const { return turn_right(first_.tangent); }
  [[nodiscard]] CLEAVE_HD Real gap() const { return dot(center() - start_, normal()) - own_.radius(); }
  /// The vertex's distance along the segment.
  [[nodiscard]] CLEAVE_HD Real place() const { return dot(position_ - start_, first_.tangent); }
  [[nodiscard]] CLEAVE_HD Real length() const { return dot(end_ - start_, first_.tangent); }

  /// The vertex may touch the segment's side or the corner at its start, but not both. The next segment sees to the
  /// corner at this one's end.
  struct Outcome {
    Mask on_side, at_corner;
  };

  [[nodiscard]] CLEAVE_HD Outcome outcome() const {
    const Mask is_facing = (dot(own_.inward, normal()) > 0) & (gap() > -kDeepest * size_);
    // Only two convex corners touch without facing each other.
    const Real corner_reach = reach_ + 2 * (own_.inset + first_.inset);
    const Mask are_convex = own_.is_convex & first_.is_convex;
    const Mask is_at_corner = are_convex & (magnitude(place()) < corner_reach) & (gap() > -corner_reach);
    Mask is_near =
        (gap() <= reach_) & (-range_ <= place()) & (place() <= length() + range_) & (is_facing | is_at_corner);
    if (is_skipped(is_near)) return {false, false};
    is_near = is_near & is_within(range_, position_, start_, end_);

    const auto last =
        outline_.template discs<Real>([&](int lane) { return outline_.traits_of(segments_[lane]).next_vertex(); });
    const Vector from_start = center() - first_.center(start_), from_end = center() - last.center(end_);
    const Mask is_before = dot(from_start, first_.tangent) < choose(first_.is_convex, 0, -reach_);
    const Mask is_beyond = dot(from_end, first_.tangent) > choose(last.is_convex, 0, reach_);
    const Mask is_beside = is_near & is_facing & !is_before & !is_beyond;
    const Mask is_nearest = is_beside & !neighbor_takes_it(is_beside, last, from_start, from_end);
    const Mask is_behind = is_near & is_facing & (gap() < 0) & (dot(from_start, normal()) < 0);
    const Mask has_crossed = lanes_where(is_behind & !is_nearest, [&](int lane) {
      return crosses(vertices_[lane], segments_[lane], in_lane(from_start, lane), in_lane(from_end, lane));
    });
    return {is_nearest || has_crossed, corners_touch(is_near & is_before & are_convex & !has_crossed, from_start)};
  }

 private:
  /// With several lanes, the branch would cost more than the work.
  static CLEAVE_HD bool is_skipped(Mask wanted) { return LaneTraits<Real>::kCount == 1 && !any_lane(wanted); }
  [[nodiscard]] CLEAVE_HD Real size_at(Points points) const {
    return from_lanes<Real>([&](int lane) { return outline_.traits_of(points[lane]).face_size; });
  }
  [[nodiscard]] CLEAVE_HD Vector center() const { return own_.center(position_); }
  /// Of the segments that end where these start.
  [[nodiscard]] CLEAVE_HD Vector tangents_before(Points points) const {
    return outline_.template discs<Real>([&](int lane) { return outline_.traits_of(points[lane]).previous_vertex; })
        .tangent;
  }

  /// Past a corner's bisector the vertex is nearer the other segment there, which takes it unless it faces away.
  [[nodiscard]] CLEAVE_HD Mask neighbor_takes_it(Mask wanted, const BasicDisc<Real>& last, Vector from_start,
                                                 Vector from_end) const {
    const auto faces = [&](Vector tangent) { return dot(own_.inward, turn_right(tangent)) > 0; };
    const Mask next_does = last.is_convex & (cross(from_end, last.inward) > 0) & faces(last.tangent);
    const Mask is_past_start = wanted & first_.is_convex & (cross(from_start, first_.inward) < 0);
    return any_lane(is_past_start) ? next_does | (is_past_start & faces(tangents_before(segments_))) : next_does;
  }

  /// The line between two convex corners must leave each past the ends of both its segments. Each may find the other,
  /// and the one that leads takes the constraint.
  [[nodiscard]] CLEAVE_HD Mask corners_touch(Mask wanted, Vector apart) const {
    wanted = wanted & leads(apart) & (dot(apart, own_.tangent) > 0);
    if (!any_lane(wanted)) return false;
    return wanted & (dot(apart, tangents_before(segments_)) > 0) & (dot(apart, tangents_before(vertices_)) < 0) &
           (norm(apart) - own_.radius() - first_.radius() <= reach_);
  }

  /// Whether a segment at `vertex` runs through this one, and that vertex is the end that is nearest to getting out.
  /// Without this, two tips that have crossed would go on through each other, like scissors.
  [[nodiscard]] CLEAVE_HD bool crosses(std::int32_t vertex, std::int32_t segment, Vec2 from_start,
                                       Vec2 from_end) const {
    const Vec2 tangent = outline_.disc(segment).tangent, normal = turn_right(tangent);
    const double depth = -dot(from_start, normal);
    const auto runs_through = [&](std::int32_t own, std::int32_t far_vertex, double way) {
      const Vec2 run = way * (outline_.position(own + 1) - outline_.position(own));
      if (dot(run, normal) <= depth || far_vertex == segment || far_vertex == outline_.traits_of(segment).next_vertex())
        return false;
      const Vec2 to_surface = depth / dot(run, normal) * run;
      const Vec2 out = turn_right(outline_.disc(own).tangent);
      return dot(from_start + to_surface, tangent) > 0 && dot(from_end + to_surface, tangent) < 0 &&
             depth <= larger(dot(from_start, out), dot(from_end, out));
    };
    const std::int32_t before = outline_.traits_of(vertex).previous_vertex;
    return runs_through(vertex, outline_.traits_of(vertex).next_vertex(), 1) || runs_through(before, before, -1);
  }

  const OutlineView<X>& outline_;
  Points vertices_, segments_;
  Vector position_, start_, end_;
  BasicDisc<Real> own_, first_;  // at the vertex, and at the segment's start
  Real size_, range_;            // of the segment's face
  Real reach_;
};

}  // namespace cleave::contact
