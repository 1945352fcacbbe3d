#pragma once

#include "kernels/solids/step/insertion.hpp"

// In finite kinematics a crack's normal follows its faces.
//
// Where a law's traction does not lie along the jump, the forces on a point's two copies then make a couple, as in the
// plane. A point stores what its energy gains as the normal turns under a fixed jump, and in the next step forces on
// the facet's corners answer that.

namespace cleave::solids {

/// The points whose faces part for good carry nothing from then on.
template <class X>
CLEAVE_HD void release_point(const StepView<X>& s, FacetId id, int point) {
  atomic_or(s.cracks.status[id].marks, Marks::kReleased << point);
  s.cracks.traction[s.cracks.index(id, point)] = 0;
  if (!s.cracks.couple.empty()) s.cracks.couple[s.cracks.index(id, point)] = {0, 0, 0};
}

/// An item for each cohesive element.
template <class X>
struct PoseCracks {
  StepView<X> s;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const FacetId id = s.cracks.inserted.items[item];
    const FacetCorners corners = corners_of(s, s.mesh.facets[id]);
    const CrackPose pose = s.cracks.pose[id] = corners.pose();
    const bool is_twisted = corners.is_twisted();
    const std::uint32_t marks = s.cracks.status[id].marks;
    for (int point = 0; is_twisted && point < s.cracks.points; ++point) {
      if ((marks >> point & (Marks::kFailed | Marks::kReleased)) == Marks::kFailed) release_point(s, id, point);
    }
    if (!s.cracks.couple.empty())
      s.cracks.balance[id] = is_twisted ? std::array<Vec3, 3>{} : balance(id, corners, pose.normal);
  }

 private:
  /// On each corner of each face.
  [[nodiscard]] CLEAVE_HD std::array<Vec3, 3> balance(FacetId id, const FacetCorners& corners, Vec3 normal) const {
    Vec3 couple{0, 0, 0};
    for (int point = 0; point < s.cracks.points; ++point) couple += s.cracks.couple[s.cracks.index(id, point)];
    const std::array<Vec3, 3> middle = corners.between_faces(0.5);
    const double area = dot(area_vector(middle), normal);
    if (!(area > 0)) return {};
    const auto across_from = [&](Vec3 side) { return 0.25 / area * dot(couple, cross(normal, side)) * normal; };
    return {across_from(middle[2] - middle[1]), across_from(middle[0] - middle[2]), across_from(middle[1] - middle[0])};
  }
};

/// Adds those forces to an element's own, and returns their work. An item for each corner of each element.
template <class X>
struct BalanceCouples {
  StepView<X> s;
  bool moved;

  CLEAVE_HD std::array<double, 1> operator()(std::int32_t item) const {
    const ElementId element = item / kCorners;
    const int corner = item % kCorners;
    if (!s.owns(element, corner)) return {};
    const std::int32_t incidence = element_nodes(s.mesh.order) * element + corner;
    Vec3 sum{0, 0, 0};
    for (int side = 0; side < kSides; ++side) {
      const FacetId id = s.mesh.element_to_facets[element][side];
      if (side == corner || s.mesh.cut_at[id] > *s.clock.step || s.cracks.facet_to_law[id] < 0) continue;
      const Facet facet = s.mesh.facets[id];
      int point = 0;
      while (facet_node(facet, facet.element[0] == element ? 0 : 1, point) != corner) ++point;
      const Vec3 force = s.cracks.balance[id][point];
      if (!moved) s.elements.forces[incidence] += force;
      sum += force;
    }
    if (sum == Vec3{0, 0, 0}) return {};
    return {half_step_work(s.clock, moved, -dot(sum, s.nodes.velocity[s.mesh.element_to_nodes[incidence]]))};
  }
};

}  // namespace cleave::solids
