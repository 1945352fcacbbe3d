#pragma once

#include "kernels/dynamics/step/obstacle_motion.hpp"
#include "kernels/solids/contact/axis.hpp"
#include "kernels/solids/contact/friction.hpp"
#include "kernels/solids/contact/movers.hpp"
#include "kernels/solids/contact/patch.hpp"

// Before a step, finds the places that may touch within it.
namespace cleave::solids {

/// A gap gives a constraint if the last velocities would leave less of it than this share of the cells' size...
inline constexpr double kLeastReach = 5e-4;
/// ...plus this many steps of their relative motion, which the step may change.
inline constexpr double kReachSteps = 0.5;

static_assert(kSides * kSides * kPatchFeatures <= kFirstStopFeature);

template <class X>
CLEAVE_HD void put_constraint(const ConstraintsView<X>& c, const Constraint& constraint) {
  const std::int32_t place = take_place(c.counters->constraints);
  if (place < c.room) c.list[place] = constraint;
}

template <class X>
CLEAVE_HD double reach_of(const SurfaceView<X>& surface, CellPair pair, double dt) {
  const MovingCell &a = surface.moving[pair.first], &b = surface.moving[pair.second];
  const double size = smaller(double{surface.cells[pair.first].size}, double{surface.cells[pair.second].size});
  return mul_add(kReachSteps * dt, norm(a.velocity - b.velocity) + a.spread + b.spread, kLeastReach * size);
}

/// Most pairs are still kept apart by the side that did so before. This lists the rest, so that a GPU's threads
/// all have work in the next launch. An item for each pair.
template <class X>
struct SiftCellPairs {
  SurfaceView<X> surface;
  double dt;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const CellPair pair = surface.pairs[item];
    const Hull &first = surface.moving[pair.first].hull, &second = surface.moving[pair.second].hull;
    const double reach = reach_of(surface, pair, dt);
    if (clearance_of(surface.parting_sides[item], first, second).blunt > reach) return;
    if (!is_clear_between_centroids(first, second, reach))
      surface.close_pairs[take_place(surface.counters->close_pairs)] = item;
  }
};

/// An item for each pair that is close.
template <class X>
struct FindCellConstraints {
  StepView<X> s;
  SurfaceView<X> surface;
  ConstraintsView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const std::int32_t place = surface.close_pairs[item];
    const CellPair pair = surface.pairs[place];
    const Cell &a = surface.cells[pair.first], &b = surface.cells[pair.second];
    if (!has_own_site(a) && !has_own_site(b)) return;
    const MovingCell &moving_a = surface.moving[pair.first], &moving_b = surface.moving[pair.second];
    const bool are_slits = a.slits != 0 && b.slits != 0;  // which pass through each other
    const Party first{a, moving_a.hull, are_slits ? 15U & a.free & ~a.slits : a.free};
    const Party second{b, moving_b.hull, are_slits ? 15U & b.free & ~b.slits : b.free};

    const double size = smaller(double{a.size}, double{b.size});
    const double reach = reach_of(surface, pair, s.clock.dt);
    const Axis axis = AxisFinder({first.hull, first.free}, {second.hull, second.free}, size, reach)
                          .find(surface.parting_sides[place]);
    if (axis.owner == kNone || axis.separation < -range_of(a, b)) return;

    const Party &base = axis.owner == 0 ? first : second, &other = axis.owner == 0 ? second : first;
    CLEAVE_NO_UNROLL
    for (int side = 0; side < kSides; ++side) {
      if (has_side(other.free, side) && dot(other.hull.normals[side], axis.normal) < -kFacing)
        constrain_patch(base, axis, other, side, reach);
    }
  }

 private:
  struct Party {
    const Cell& cell;
    const Hull& hull;
    unsigned free;
  };

  /// Among its corners, but for the one that is opposite `side`.
  [[nodiscard]] CLEAVE_HD bool has_own_site(const Cell& cell, int side = kNone) const {
    bool has = s.mesh.own.is_all();
    for (int corner = 0; corner < kCorners && !has; ++corner)
      has = corner != side && s.mesh.own.has_site(cell.sites[corner]);
    return has;
  }

  CLEAVE_HD void constrain_patch(const Party& base, const Axis& axis, const Party& other, int side,
                                 double reach) const {
    if (!has_own_site(base.cell, axis.side) && !has_own_site(other.cell, side)) return;
    const std::array<Vec3, 3> below = base.hull.side_corners(axis.side), above = other.hull.side_corners(side);
    for_each_patch_corner(below, above, axis.normal, [&](int feature, Vec3 on_base, Vec3 on_other) {
      Vec3 offset{0, 0, 0};
      for (int k = 0; k < 3; ++k) offset += on_other[k] * (above[k] - below[0]) - on_base[k] * (below[k] - below[0]);
      if (!(dot(offset, axis.normal) < reach)) return;

      Constraint constraint{.normal = axis.normal, .size = base.cell.size};
      for (int k = 0; k < 3; ++k) {
        constraint.movers[k] = node_of_cell(s, other.cell.id, side_node(side, k));
        constraint.movers[3 + k] = node_of_cell(s, base.cell.id, side_node(axis.side, k));
        constraint.weights[k] = on_other[k];
        constraint.weights[3 + k] = -on_base[k];
      }
      offset = mul_add(-s.clock.dt, constraint.relative([&](NodeId node) { return s.nodes.velocity[node]; }), offset);
      if (!(norm(offset) <= range_of(base.cell, other.cell))) return;

      constraint.gap = dot(offset, axis.normal);
      constraint.friction = friction_between(s, c.rules, element_of_cell(s, base.cell.id), axis.side,
                                             element_of_cell(s, other.cell.id), side);
      constraint.force =
          c.last.find({base.cell.id, other.cell.id, (kSides * axis.side + side) * kPatchFeatures + feature});
      put_constraint(c, constraint);
      for (int k = 0; k < 3; ++k) {
        list_node(c, {constraint.movers[k], other.cell.sites[side_node(side, k)]});
        list_node(c, {constraint.movers[3 + k], base.cell.sites[side_node(axis.side, k)]});
      }
    });
  }
};

/// Sites meet the obstacles before contact moves their nodes again, so those nodes meet them once more. An item for
/// each mover.
template <class X>
struct FindNodesAtObstacles {
  StepView<X> s;
  ConstraintsView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const TouchedNode touched = c.nodes[item];
    if (!s.mesh.own.has_site(touched.site)) return;
    const Vec3 position = s.sites.position[touched.site] + s.nodes.displacement[touched.node];
    for (int obstacle = 0; obstacle < s.drives.obstacle_count; ++obstacle) {
      if (!dynamics::may_meet(s, obstacle, position, s.nodes.velocity[touched.node])) continue;
      const auto [cell, node] = leader_of_node(s, touched);
      const auto [normal, gap] = dynamics::locate(s, obstacle, position);
      put_constraint(c, {.movers = {touched.node},
                         .weights = {1},
                         .normal = normal,
                         .gap = gap,
                         .friction = s.drives.obstacles[obstacle].friction,
                         .force = c.last.find({cell, obstacle, -1 - node})});
    }
  }
};

}  // namespace cleave::solids
