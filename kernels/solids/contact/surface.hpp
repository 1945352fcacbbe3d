#pragma once

#include "kernels/solids/contact/views.hpp"
#include "kernels/solids/step/crack_poses.hpp"

// Which sides are free, their cells, and when the pairs of those must be listed again.
namespace cleave::solids {

/// Hands a crack's faces over once they have moved against each other by contact::kFreeingJump of their width, or will
/// have by the next look. Points that have failed then leave them to contact, and the others go on as before. An item
/// for each cohesive element.
template <class X>
struct FreeCracks {
  StepView<X> s;
  SurfaceView<X> surface;
  bool at_start;  // it only takes over those that are marked

  CLEAVE_HD void operator()(std::int32_t item) const {
    const FacetId id = s.cracks.inserted.items[item];
    std::uint32_t& marks = s.cracks.status[id].marks;
    const bool was_free = (marks & Marks::kFree) != 0;
    if (at_start ? was_free : !was_free && has_moved(id)) {
      marks |= Marks::kFree;
      take_over(s.mesh.facets[id]);
    }
    for (int point = 0; !at_start && (marks & Marks::kFree) != 0 && point < s.cracks.points; ++point) {
      if ((marks >> point & (Marks::kFailed | Marks::kReleased)) == Marks::kFailed) release_point(s, id, point);
    }
  }

 private:
  [[nodiscard]] CLEAVE_HD bool has_moved(FacetId id) const {
    const Facet facet = s.mesh.facets[id];
    const double squared_limit = contact::kFreeingJump * contact::kFreeingJump * 2 * s.cracks.pose[id].area;
    for (int point = 0; point < s.cracks.points; ++point) {
      const NodeId a = s.mesh.node_on(facet, 0, point), b = s.mesh.node_on(facet, 1, point);
      const Vec3 jump = mul_add(kStepsBetweenFreeings * s.clock.dt, s.nodes.velocity[b] - s.nodes.velocity[a],
                                s.nodes.displacement[b] - s.nodes.displacement[a]);
      if (dot(jump, jump) > squared_limit) return true;
    }
    return false;
  }

  CLEAVE_HD void take_over(const Facet& facet) const {
    for (int face = 0; face < 2; ++face) raise_flag(surface.free_sides[facet.element[face]], 1U << facet.side[face]);
    for (int point = 0; point < s.cracks.points; ++point)
      raise_flag(surface.is_parted[site_of_node(s.mesh, s.mesh.node_on(facet, 0, point))]);
    atomic_add(surface.counters->free_facets, 1);
    raise_flag(surface.counters->is_stale);
  }
};

/// An item for each cell.
template <class X>
struct WatchCells {
  StepView<X> s;
  SurfaceView<X> surface;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const Cell& cell = surface.cells[item];
    for (int corner = 0; corner < kCorners; ++corner) {
      const Vec3 moved = corner_of_cell(s, cell, corner) - cell.searched_at[corner];
      if (dot(moved, moved) > surface.skin * surface.skin) raise_flag(surface.counters->is_stale);
    }
  }
};

/// For `select`, among the ids of all cells.
template <class X>
struct HasFreeSide {
  View<std::uint32_t, X> free_sides;
  int order;

  CLEAVE_HD bool operator()(std::int32_t id) const {
    return (free_sides[order == 1 ? id : id / element_cells(2)] & outer_sides(order, id % element_cells(2))) != 0;
  }
};

/// An item for each of those that are selected.
template <class X>
struct DescribeCells {
  StepView<X> s;
  SurfaceView<X> surface;
  View<const std::int32_t, X> ids;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const ElementId element = element_of_cell(s, ids[item]);
    const unsigned sides = surface.free_sides[element], outer = outer_sides(s.mesh.order, ids[item] % element_cells(2));
    Cell cell{.id = ids[item],
              .size = static_cast<float>(shortest_edge(element)),
              .free = static_cast<std::uint8_t>(sides & outer),
              .slits = static_cast<std::uint8_t>(sides >> kSlitShift & outer)};
    for (int corner = 0; corner < kCorners; ++corner) {
      cell.sites[corner] = site_of_node(s.mesh, node_of_cell(s, cell.id, corner));
      cell.searched_at[corner] = corner_of_cell(s, cell, corner);
      if (surface.is_parted[cell.sites[corner]] == 0) cell.joints |= 1U << corner;
    }
    surface.cells[item] = cell;
    surface.moving[item] = {Hull::of(cell.searched_at)};
    surface.is_paired[item] = 0;
  }

 private:
  [[nodiscard]] CLEAVE_HD double shortest_edge(ElementId element) const {
    double least = HUGE_VAL;
    for (int node = kCorners; node < kCorners + kEdges; ++node) {
      const Vec3 edge = s.position_of(element, edge_end(node, 1)) - s.position_of(element, edge_end(node, 0));
      least = smaller(least, dot(edge, edge));
    }
    return std::sqrt(least);
  }
};

/// An item for each cell.
template <class X>
struct ForeseeCells {
  StepView<X> s;
  SurfaceView<X> surface;

  CLEAVE_HD void operator()(std::int32_t item) const {
    if (surface.is_paired[item] == 0) return;
    const Cell& cell = surface.cells[item];
    std::array<Vec3, kCorners> corners, velocities;
    for (int k = 0; k < kCorners; ++k) {
      velocities[k] = s.nodes.velocity[node_of_cell(s, cell.id, k)];
      corners[k] = mul_add(s.clock.dt, velocities[k], corner_of_cell(s, cell, k));
    }
    const Vec3 mean = 0.25 * ((velocities[0] + velocities[1]) + (velocities[2] + velocities[3]));
    double squared_spread = 0;
    for (const Vec3 velocity : velocities)
      squared_spread = larger(squared_spread, dot(velocity - mean, velocity - mean));
    surface.moving[item] = {Hull::of(corners), mean, std::sqrt(squared_spread)};
  }
};

}  // namespace cleave::solids
