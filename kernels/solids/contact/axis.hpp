#pragma once

#include "kernels/solids/contact/hull.hpp"

// The normal along which two cells touch. It is that of a free side, or lies across a free edge of each: whichever
// parts them most. So it serves a corner on a face, an edge across an edge, and faces that lie flat on each other.
namespace cleave::solids {

/// A side faces a direction if the cosine between them is over this.
inline constexpr double kFacing = 0.02;

// These are shares of the smaller cell's size.
/// A side's normal is taken while the cells overlap along it by no more than this, though edges may part them more. On
/// a flat surface those would be the mesh's edges, and not the body's.
inline constexpr double kFlush = 0.005;
/// The first cell's sides win by this much, so that two which lie flat on each other do not take turns.
inline constexpr double kTie = 0.0005;

struct Axis {
  int owner = kNone;  // which of the two cells has `side`; kNone if they do not touch
  int side = 0;       // the free side that faces along the normal
  Vec3 normal{};
  double separation = -HUGE_VAL;
};

/// A quick test of whether two cells are over `reach` apart without their rims.
CLEAVE_HD bool is_clear_between_centroids(const Hull& first, const Hull& second, double reach) {
  const Vec3 axis = second.centroid() - first.centroid();
  const double gap = second.bottom_along(axis).blunt + first.bottom_along(-axis).blunt;
  return gap > 0 && gap * gap > reach * reach * dot(axis, axis);
}

/// Two cells that may touch.
class AxisFinder {
 public:
  struct Party {
    const Hull& hull;
    unsigned free;  // a bit for each side
  };

  /// They do not touch if they are over `reach` apart without their rims.
  CLEAVE_HD AxisFinder(Party first, Party second, double size, double reach)
      : first_(first), second_(second), size_(size), reach_(reach) {}

  /// A side that puts the cells out of reach becomes the `parting` one.
  [[nodiscard]] CLEAVE_HD Axis find(PartingSide& parting) {
    if (!try_sides<0>(parting) || !try_sides<1>(parting) || !face_each_other()) return {};
    if (best_.separation >= -kFlush * size_) return best_;
    for (int k = 0; k < kEdges * kEdges; ++k) {
      if (!try_edges(edge_of(first_.hull, k / kEdges), edge_of(second_.hull, k % kEdges))) return {};
    }
    // Those that lie back to back within one body overlap along their free sides' normals, but not along all.
    return best_.separation < -kFlush * size_ && widest_ > -0.5 * kFlush * size_ ? Axis{} : best_;
  }

 private:
  struct HullEdge {
    Vec3 start, run;
    int sides[2];  // that meet there; these are also the other two corners
  };

  static CLEAVE_HD HullEdge edge_of(const Hull& hull, int edge) {
    const int start = edge_end(kCorners + edge, 0), end = edge_end(kCorners + edge, 1);
    const int third = start > 0 ? 0 : end > 1 ? 1 : 2;
    return {hull.corners[start], hull.corners[end] - hull.corners[start], {third, 6 - start - end - third}};
  }

  template <int kWhich>
  [[nodiscard]] CLEAVE_HD const Party& party() const {
    return kWhich == 0 ? first_ : second_;
  }

  [[nodiscard]] CLEAVE_HD bool face_each_other() const {
    for (int a = 0; a < kSides; ++a) {
      for (int b = 0; b < kSides && has_side(first_.free, a); ++b) {
        if (has_side(second_.free, b) && dot(first_.hull.normals[a], second_.hull.normals[b]) < -kFacing) return true;
      }
    }
    return false;
  }

  /// This and the next are false if they find the cells out of reach.
  template <int kOwner>
  CLEAVE_HD bool try_sides(PartingSide& parting) {
    const Party& own = party<kOwner>();
    for (int side = 0; side < kSides; ++side) {
      const Reach gap = own.hull.clearance(side, party<1 - kOwner>().hull);
      if (gap.blunt > reach_) {
        parting = static_cast<PartingSide>(kOwner * kSides + side);
        return false;
      }
      widest_ = larger(widest_, gap.sharp);
      const double separation = gap.sharp - kOwner * kTie * size_;
      if (has_side(own.free, side) && separation > best_.separation)
        best_ = {kOwner, side, own.hull.normals[side], separation};
    }
    return true;
  }

  CLEAVE_HD bool try_edges(const HullEdge& a, const HullEdge& b) {
    const Vec3 across = cross(a.run, b.run);
    const auto height = [&](const Party& own, const HullEdge& edge, int k) {
      return dot(own.hull.corners[edge.sides[k]] - edge.start, across);
    };
    // Each cell must lie wholly on its own side of its edge.
    const double a0 = height(first_, a, 0), a1 = height(first_, a, 1);
    if (a0 * a1 < 0) return true;
    const double sign = a0 + a1 > 0 ? -1 : 1;
    const double b_nearest = smaller(sign * height(second_, b, 0), sign * height(second_, b, 1));
    if (b_nearest < 0 || !(dot(across, across) > 1e-12 * dot(a.run, a.run) * dot(b.run, b.run))) return true;

    const double scale = 1 / norm(across), separation = sign * scale * dot(b.start - a.start, across);
    if (separation + kRim * scale * (b_nearest - larger(sign * a0, sign * a1)) > reach_) return false;
    widest_ = larger(widest_, separation);
    if (separation <= best_.separation) return true;
    const Axis of_first = side_along<0>(a, sign * scale * across, separation);
    const Axis of_second = side_along<1>(b, -sign * scale * across, separation);
    if (of_first.owner == kNone || of_second.owner == kNone) return true;
    const auto squareness = [](const Party& own, const Axis& axis) {
      return dot(own.hull.normals[axis.side], axis.normal);
    };
    best_ = squareness(second_, of_second) > squareness(first_, of_first) + kFacing ? of_second : of_first;
    return true;
  }

  /// The free side at an edge that faces most nearly along `normal`.
  template <int kOwner>
  [[nodiscard]] CLEAVE_HD Axis side_along(const HullEdge& edge, Vec3 normal, double separation) const {
    Axis axis;
    double most = kFacing;
    for (const int side : edge.sides) {
      const double cosine = dot(party<kOwner>().hull.normals[side], normal);
      if (!has_side(party<kOwner>().free, side) || cosine <= most) continue;
      most = cosine;
      axis = {kOwner, side, normal, separation};
    }
    return axis;
  }

  Party first_, second_;
  double size_, reach_;
  Axis best_;
  double widest_ = -HUGE_VAL;  // the separation along any axis, free or not
};

}  // namespace cleave::solids
