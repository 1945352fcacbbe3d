#pragma once

#include "kernels/contact/views.hpp"

// Whether a vertex may touch a segment in a step. These tests only choose the constraints, so floats suffice. A CPU
// could not predict them, so it makes them for eight pairs at once: see lanes.hpp.
namespace cleave::contact {

/// True for just one of a vector and its opposite. It picks one of two sides by their geometry, since ids differ from
/// one schedule to another. Its line is oblique, so that symmetric meshes do not sit on it.
template <class Real>
CLEAVE_HD MaskOf<Real> leads(Vector2<Real> direction) {
  return dot<Real>(direction, {0.8317F, 0.5552F}) > 0;
}

/// Twice what the last step's velocities would close, and enough for what one step can add to them.
template <class Real>
CLEAVE_HD Real reach_of(double dt, std::type_identity_t<Real> size, Vector2<Real> a, Vector2<Real> b) {
  return mul_add(Real(rough(2 * dt)), square_root(larger(dot(a, a), dot(b, b))), rough(kInset) * size);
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
        own_(discs_at(vertices, 0)),
        first_(discs_at(segments, 0)),
        own_size_(sizes_at(vertices)),
        size_(sizes_at(segments)),
        range_(c.range(size_)),
        // The differences are taken first, so they are as exact far from the origin as near it.
        past_(from_ends(
            [&](std::int32_t a, std::int32_t b) { return rough(outline_.position(a) - outline_.position(b)); })) {
    const auto velocity = from_ends(
        [&](std::int32_t a, std::int32_t b) { return outline_.old_velocities[a] - outline_.old_velocities[b]; });
    reach_ = reach_of(dt, smaller(own_size_, size_), velocity.start, velocity.end);
  }

  /// The vertex may touch the segment's side or the corner at its start, but not both. The next segment sees to the
  /// corner at this one's end.
  struct Outcome {
    Mask on_side, at_corner;
  };

  [[nodiscard]] CLEAVE_HD Outcome outcome() const {
    const Vector tangent = first_.tangent, normal = turn_right(tangent);
    const Real place = dot(past_.start, tangent), height = dot(past_.start, normal);
    const Real overhang = positive_part(larger(-place, dot(past_.end, tangent)));
    const Real gap = height + own_.clearance(normal);
    const Mask is_facing = faces(tangent) & (gap > rough(-kDeepest) * size_);
    // Only two convex corners touch without facing each other.
    const Real corner_reach = reach_ + rough(2 * kInset) * (own_size_ + size_);
    const Mask are_convex = own_.is_convex() & first_.is_convex();
    const Mask is_at_corner = are_convex & (magnitude(place) < corner_reach) & (gap > -corner_reach);
    const Mask is_in_range = mul_add(height, height, overhang * overhang) <= range_ * range_;
    const Mask is_near = (gap <= reach_) & is_in_range & (is_facing | is_at_corner);
    if (is_skipped(is_near)) return {false, false};

    const auto last = discs_at(segments_, 1);
    // From center to center. Two corners that find each other get exactly opposite vectors.
    const Vector from_start = past_.start + (own_.inset - first_.inset),
                 from_end = past_.end + (own_.inset - last.inset);
    const Mask is_before = dot(from_start, tangent) < choose(first_.is_convex(), Real(0), -reach_);
    const Mask is_beyond =
        dot(from_end, tangent) > choose(last.is_convex(), Real(0), reach_ - ceded(last, dot(from_end, normal)));
    const Mask is_nearest =
        is_near & is_facing & !is_before & !is_beyond & !neighbor_takes_it(last, from_start, from_end);
    const Mask is_behind = is_near & is_facing & (gap < 0) & (dot(from_start, normal) < 0);
    const Mask has_crossed = lanes_where(is_behind & !is_nearest, [&](int lane) {
      return crosses(vertices_[lane], segments_[lane], in_lane(from_start, lane), in_lane(from_end, lane));
    });
    const Mask may_touch_corner = is_near & is_before & are_convex & !has_crossed;
    const Mask on_side = is_nearest | has_crossed;
    if (is_skipped(may_touch_corner)) return {on_side, false};
    const Mask at_corner = may_touch_corner & corners_touch(from_start);
    return {on_side, at_corner};
  }

 private:
  [[nodiscard]] CLEAVE_HD BasicDisc<Real> discs_at(Points points, int offset) const {
    return from_records<BasicDisc, Real>([&](int lane) -> const Disc& { return outline_.disc(points[lane] + offset); });
  }

  [[nodiscard]] CLEAVE_HD Real sizes_at(Points points) const {
    return from_lanes<Real>([&](int lane) { return outline_.face_at(points[lane]).size; });
  }

  template <class Difference>
  [[nodiscard]] CLEAVE_HD FromEnds<Real> from_ends(const Difference& difference) const {
    return from_records<FromEnds, Real>([&](int lane) -> FromEnds<float> {
      return {difference(vertices_[lane], segments_[lane]), difference(vertices_[lane], segments_[lane] + 1)};
    });
  }

  /// In a hollow both segments take a vertex that may reach them. Amid a face that is nearly straight, the second does
  /// for both while the vertex stays near its start. That is where the middles of a crack's two faces meet. Far
  /// below the surface it could not, since the segments' normals part there.
  [[nodiscard]] CLEAVE_HD Real ceded(const BasicDisc<Real>& last, Real height) const {
    const auto end = [&](int lane) {
      return static_cast<std::uint32_t>(outline_.order - 1 - outline_.place_of(segments_[lane]));
    };
    const Mask ends_amid_face = has_flag(from_lanes<Real>(end), 1);
    return choose(ends_amid_face & last.is_smooth() & (height > 0), rough(1.5 * kInset) * smaller(own_size_, size_),
                  Real(0));
  }

  /// Whether the vertex points toward a segment with this tangent.
  [[nodiscard]] CLEAVE_HD Mask faces(Vector tangent) const { return dot(own_.inset, turn_right(tangent)) > 0; }

  /// Past a corner's bisector the vertex is nearer the other segment there, which takes it unless it faces away.
  [[nodiscard]] CLEAVE_HD Mask neighbor_takes_it(const BasicDisc<Real>& last, Vector from_start,
                                                 Vector from_end) const {
    return (last.is_convex() & (cross(from_end, last.inset) > 0) & faces(last.tangent)) |
           (first_.is_convex() & (cross(from_start, first_.inset) < 0) & faces(first_.tangent_before()));
  }

  /// The line between two convex corners must leave each past the ends of both its segments. Each may find the other,
  /// and the one that leads takes the constraint.
  [[nodiscard]] CLEAVE_HD Mask corners_touch(Vector apart) const {
    // A mirrored tangent is rounded, and must leave no sliver between this test and that of its own segment.
    const Real distance = norm(apart), doubt = 1e-5F * distance;
    return leads(apart) & (dot(apart, own_.tangent) > 0) & (dot(apart, first_.tangent_before()) > -doubt) &
           (dot(apart, own_.tangent_before()) < doubt) & (distance - own_.radius() - first_.radius() <= reach_);
  }

  /// Whether a segment at `vertex` runs through this one, and that vertex is the end that is nearest to getting out.
  /// Without this, two tips that have crossed would go on through each other, like scissors.
  [[nodiscard]] CLEAVE_HD bool crosses(std::int32_t vertex, std::int32_t segment, Vec2 from_start,
                                       Vec2 from_end) const {
    const Vec2 tangent = widened(outline_.disc(segment).tangent), normal = turn_right(tangent);
    const double depth = -dot(from_start, normal);
    const auto runs_through = [&](std::int32_t own, std::int32_t far_vertex, double way) {
      const Vec2 run = way * (outline_.position(own + 1) - outline_.position(own));
      if (dot(run, normal) <= depth || far_vertex == segment || far_vertex == outline_.next_vertex(segment))
        return false;
      const Vec2 to_surface = depth / dot(run, normal) * run;
      const Vec2 out = turn_right(widened(outline_.disc(own).tangent));
      return dot(from_start + to_surface, tangent) > 0 && dot(from_end + to_surface, tangent) < 0 &&
             depth <= larger(dot(from_start, out), dot(from_end, out));
    };
    const std::int32_t before = outline_.previous_vertex(vertex);
    return runs_through(vertex, outline_.next_vertex(vertex), 1) || runs_through(before, before, -1);
  }

  const OutlineView<X>& outline_;
  Points vertices_, segments_;
  BasicDisc<Real> own_, first_;  // at the vertex, and at the segment's start
  Real own_size_, size_, range_;
  FromEnds<Real> past_;
  Real reach_;
};

}  // namespace cleave::contact
