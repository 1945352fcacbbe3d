#pragma once

#include "kernels/dynamics/step/heat_fields.hpp"
#include "kernels/elements/cohesive_facet.hpp"
#include "kernels/elements/tet_stress.hpp"
#include "kernels/solids/step/records.hpp"
#include "topology/exec/exact_sum.hpp"
#include "topology/solid/stars.hpp"

// What the launches of a solid's step see. An array that a case has no use for is empty.

namespace cleave::solids {

template <class X>
struct NodesView {
  View<Vec3, X> displacement, velocity;
  View<double, X> inverse_mass;
  View<Vec3, X> force;  // only the colored schedule keeps the sums
};

template <class X>
struct ElementsView {
  View<const CornerSites, X> corners;
  View<const std::int32_t, X> to_material;  // empty if there is only one
  View<const SolidMaterial, X> materials;
  View<const double, X> mass;
  View<Vec3, X> forces;       // for each incidence
  View<Vec3, X> side_forces;  // of a T10. Those of a T4 follow from its nodes'
  View<float, X> crack_threshold;
  WorkList<X> flagged;  // above that
  bool finite;

  [[nodiscard]] CLEAVE_HD const SolidMaterial& material(ElementId element) const {
    return materials[to_material.empty() ? 0 : to_material[element]];
  }
};

/// What more than isotropic Hooke's law needs.
template <class X>
struct BulkView {
  const StoredLaw* laws;
  const Vec2* curves;
  const SolidStiffness* stiffnesses;
  double* stored;  // the first number of each element, then the second, and so on
  StateFields fields;
  BulkViscosity viscosity;
  bool may_yield;
  dynamics::HeatFieldsView<X> heat;
  View<const CornerSites, X> heated_corners;  // in the input's numbering
};

template <class X>
struct SitesView {
  View<const Vec3, X> position;
  View<std::uint8_t, X> kind;  // see dynamics::SiteKind
  View<SiteWork, X> work;
  View<dynamics::SiteTerms<>, X> terms;  // of a measured step, at the sites that are not plain
  View<std::int32_t, X> is_stale;
  WorkList<X> stale;  // a facet of theirs has just been cut
  std::array<WorkList<X>, kSiteSizes> listed;
};

template <class X>
struct CracksView {
  View<const CohesiveLaw, X> laws;
  View<const std::int16_t, X> facet_to_law;
  View<const FacetStrength, X> strength;
  View<CohesiveStatus, X> status;  // with Marks
  View<CrackPose, X> pose;
  View<std::int32_t, X> slip_energy;  // see dynamics/step/slip_energy.hpp
  View<double, X> history;            // this and the next two are for each point
  View<float, X> traction;            // its magnitude, in the last measured step
  View<Vec3, X> couple;               // see crack_poses.hpp
  View<std::array<Vec3, 3>, X> balance;
  WorkList<X> inserted, broken;
  int points, history_width;

  [[nodiscard]] CLEAVE_HD std::int64_t index(FacetId facet, int point) const {
    return std::int64_t{facet} * points + point;
  }
  [[nodiscard]] CLEAVE_HD FacetLaw law_of(FacetId facet) const { return {strength[facet], &laws[facet_to_law[facet]]}; }

  [[nodiscard]] CLEAVE_HD History history_of(FacetId facet, int point) const {
    const std::int64_t first = index(facet, point) * history_width;
    return history_width == 1 ? History{history[first], 0, 0}
                              : History{history[first], history[first + 1], history[first + 2]};
  }
  CLEAVE_HD void store(FacetId facet, int point, const History& values) const {
    const std::int64_t first = index(facet, point) * history_width;
    history[first] = values[0];
    if (history_width == 1) return;
    history[first + 1] = values[1];
    history[first + 2] = values[2];
  }
};

template <class X>
struct DrivesView {
  View<const std::int32_t, X> first_restraint;  // of each site, and then where the last one's end
  View<const Restraint, X> restraints;
  View<PlacedDashpot, X> dashpots;
  View<const Load, X> loads;
  View<LoadedNode, X> loaded;
  View<const DriveSample, X> samples;
  View<const ObstacleShape, X> obstacles;
  View<ObstacleMotion, X> obstacle_motion;
  View<SharedSum, X> boundary_force, obstacle_force;
  std::int32_t dashpot_count, loaded_count, boundary_count, obstacle_count;
  Step window_mask;
  double wave_speed;  // about that of the fastest; only with obstacles

  [[nodiscard]] CLEAVE_HD const DriveSample& sample(Step step, int drive) const {
    return samples[std::int64_t{step & window_mask} * (boundary_count + obstacle_count) + drive];
  }
};

template <class X>
struct LocalDampingView {
  double share;
  View<Vec3, X> unbalanced;  // for each node, as in dynamics::AddedForcesView
  View<Vec3, X> force;
};

/// What the sites note of their forces for general contact. All are empty in a step in which that moves no node.
template <class X>
struct SiteNotesView {
  View<PointShares, X> points;
  View<const std::int32_t, X> node_to_mover;  // plus one, so 0 is none
  View<ObstacleShare, X> obstacles;           // for each mover
};

template <class X>
struct StepView {
  Clock clock;
  CutMeshView<X> mesh;
  NodesView<X> nodes;
  ElementsView<X> elements;
  SitesView<X> sites;
  CracksView<X> cracks;
  DrivesView<X> drives;
  Counters* counters;
  SharedSum* ledger;     // of a measured step
  SharedSum* half_work;  // of this step; see half_of
  SiteNotesView<X> notes{};

  [[nodiscard]] CLEAVE_HD bool owns(ElementId element, int corner = 0) const {
    return mesh.own.is_all() || mesh.own.has_site(elements.corners[element].of[corner]);
  }

  [[nodiscard]] CLEAVE_HD TetShape shape_of(ElementId element) const {
    const auto [a, b, c, d] = CornerSites(elements.corners[element]).of;
    return TetShape::of({sites.position[a], sites.position[b], sites.position[c], sites.position[d]});
  }

  template <int kOrder>
  [[nodiscard]] CLEAVE_HD NodeVectors<kOrder> at_nodes(const View<Vec3, X>& field, ElementId element) const {
    NodeVectors<kOrder> values;
    CLEAVE_UNROLL
    for (int k = 0; k < kNodesOf<kOrder>; ++k)
      values[k] = field[mesh.element_to_nodes[element_nodes(kOrder) * element + k]];
    return values;
  }

  /// Where one of an element's nodes began.
  [[nodiscard]] CLEAVE_HD Vec3 position_of(ElementId element, int node) const {
    const auto end = [&](int which) { return sites.position[elements.corners[element].of[edge_end(node, which)]]; };
    return node < kCorners ? end(0) : 0.5 * (end(0) + end(1));
  }
};

}  // namespace cleave::solids
