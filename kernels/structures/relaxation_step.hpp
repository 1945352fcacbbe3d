#pragma once

#include "kernels/structures/relaxer.hpp"
#include "topology/exec/array.hpp"
#include "topology/exec/exact_sum.hpp"

// Dynamic relaxation with kinetic damping, after Topping and Ivanyi: the nodes swing undamped, with a time step of 1
// and masses made to suit it, and stop dead at each peak of the kinetic energy. An iteration of a net moves 176 bytes
// a node: its links, its point and its load, and its displacement and velocity in and out.
namespace cleave::structures {

/// A vector for each node, by component, so that neighboring threads read neighboring words.
template <class T, class X>
struct Field {
  View<T, X> values;
  std::int64_t count;

  CLEAVE_HD Vec3 operator[](NodeId node) const {
    return {values[node], values[count + node], values[2 * count + node]};
  }
  CLEAVE_HD void set(NodeId node, Vec3 value) const {
    values[node] = value.x;
    values[count + node] = value.y;
    values[2 * count + node] = value.z;
  }
};

/// What the device remembers from one iteration to the next. All bits zero is a start from rest.
struct Swing {
  enum class Phase { kFromRest, kMoving, kPastPeak };
  Phase phase;
  double energy;
};

struct NodeForce {
  Vec3 total;
  double stiffness = 0;  // bounds the sum of the node's row of the tangent matrix
  double carried = 0;    // the sizes of the forces that were added up
  Components unknown = 0;

  [[nodiscard]] CLEAVE_HD Vec3 out_of_balance() const {
    return {has(unknown, 0) ? total.x : 0, has(unknown, 1) ? total.y : 0, has(unknown, 2) ? total.z : 0};
  }
};

/// Sums a node's load and the forces of its members, in the members' order.
template <class X, bool kHasPatches>
struct GatherForces {
  Field<const double, X> points, displacements, loads;
  View<const Links, X> links;
  View<const BarLaw, X> laws;
  View<const Patch, X> patches;
  View<const std::int32_t, X> first_corner, corners;
  bool large_displacements;

  CLEAVE_HD NodeForce operator()(NodeId node) const {
    NodeForce sum{.total = loads[node]};
    for (std::int32_t next = node; next != kNone;) {
      const Links record = links[next];
      add_bars(node, record, sum);
      sum.unknown = record.unknown;
      next = record.next;
    }
    if constexpr (kHasPatches) add_patches(node, sum);
    return sum;
  }

  CLEAVE_HD void add_bars(NodeId node, const Links& record, NodeForce& sum) const {
    const Vec3 point = points[node];
    const Vec3 displacement = displacements[node];
    CLEAVE_UNROLL
    for (int k = 0; k < Links::kWidth; ++k) {
      const NodeId other = record.other[k];
      if (other == node) continue;
      const BarState bar = bar_state(laws[record.law[k]], points[other] - point, displacements[other] - displacement,
                                     large_displacements);
      sum.total += bar.end_force;
      sum.stiffness += 2 * bar.stiffness;
      sum.carried += norm(bar.end_force);
    }
  }

  CLEAVE_HD void add_patches(NodeId node, NodeForce& sum) const {
    for (std::int32_t at = first_corner[node]; at < first_corner[node + 1]; ++at) {
      const Patch& patch = patches[corners[at] / 3];
      const Vec3 origin = displacements[patch.corners[0]];
      const PatchState state =
          patch_state(patch, displacements[patch.corners[1]] - origin, displacements[patch.corners[2]] - origin);
      const CornerForce corner = corner_force(patch, state, corners[at] % 3);
      sum.total += corner.force;
      sum.stiffness += corner.stiffness;
      sum.carried += norm(corner.force);
    }
  }
};

/// One iteration of one node, into a second pair of arrays. Returns twice its kinetic energy.
template <class X, bool kHasPatches>
struct MoveNode {
  /// A bar is one long chain of roots and a division, which only more warps can hide.
  static constexpr int kResidentBlocks = kHasPatches ? 2 : 5;

  GatherForces<X, kHasPatches> gather;
  Field<const double, X> velocities;
  Field<double, X> next_displacements, next_velocities;
  const Swing* swing;

  CLEAVE_HD std::array<double, 1> operator()(NodeId node) const {
    if (swing->phase == Swing::Phase::kPastPeak) {
      // The arrays to be written still hold the iteration before, in the middle of which the energy peaked.
      next_displacements.set(node, mul_add(-0.5, next_velocities[node], next_displacements[node]));
      next_velocities.set(node, {});
      return {0};
    }
    const Vec3 displacement = gather.displacements[node];
    const Vec3 earlier = velocities[node];
    const NodeForce force = gather(node);
    // Central differences are stable from a quarter of the stiffness up.
    const double mass = 0.3 * force.stiffness;
    const double kick = swing->phase == Swing::Phase::kFromRest ? 0.5 : 1;
    const Vec3 velocity = mul_add(mass > 0 ? kick / mass : 0, force.out_of_balance(), earlier);
    next_velocities.set(node, velocity);
    next_displacements.set(node, displacement + velocity);
    return {mass * dot(velocity, velocity)};
  }
};

struct WatchEnergy {
  SharedSum* energy;
  Swing* swing;

  CLEAVE_HD void operator()(std::int32_t /*only*/) const {
    const double now = energy->take();
    if (swing->phase == Swing::Phase::kPastPeak) {
      *swing = {};
    } else {
      *swing = {now < swing->energy ? Swing::Phase::kPastPeak : Swing::Phase::kMoving, now};
    }
  }
};

/// The squares that make up a Balance.
template <class X, bool kHasPatches>
struct MeasureNode {
  GatherForces<X, kHasPatches> gather;

  CLEAVE_HD std::array<double, 4> operator()(NodeId node) const {
    const NodeForce force = gather(node);
    const Vec3 residual = force.out_of_balance();
    const Vec3 reaction = residual - force.total;
    const Vec3 load = gather.loads[node];
    const Vec3 displacement = gather.displacements[node];
    const double noise = force.unknown == 0 ? 0 : 0x1p-52 * mul_add(force.stiffness, norm(displacement), force.carried);
    return {dot(residual, residual), dot(reaction, reaction) + dot(load, load), noise * noise,
            dot(displacement, displacement)};
  }
};

}  // namespace cleave::structures
