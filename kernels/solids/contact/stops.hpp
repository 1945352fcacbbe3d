#pragma once

#include "kernels/solids/contact/constraints.hpp"
#include "kernels/solids/contact/tables.hpp"

// When cracks run into a supported face, a copy that meets it only at a corner or an edge has no support of its own. It
// may lift off but not pass through, as if a smooth wall as wide as the support lay there. The copy that is held stands
// for that wall, so its support takes the force.
namespace cleave::solids {

/// An item for each Stop.
template <class X>
struct FindNodesAtStops {
  StepView<X> s;
  ConstraintsView<X> c;
  View<const Stop, X> stops;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const Stop& stop = stops[item];
    if ((s.sites.kind[stop.site] & dynamics::kSplitSite) == 0 || !s.mesh.own.has_site(stop.site)) return;
    const TouchedNode wall{s.mesh.element_to_nodes[stop.incidence], stop.site};
    if (!is_held(wall, stop.normal)) return;
    const Star star = Star::of(s.mesh, stop.site);
    for (int slot = 0; slot < star.valence; ++slot) {
      const TouchedNode copy{star.node(slot), stop.site};
      if (leader_of(s.mesh, star, slot) == slot && !is_held(copy, stop.normal)) constrain(stop, wall, copy);
    }
  }

 private:
  [[nodiscard]] CLEAVE_HD bool is_held(TouchedNode touched, Vec3 normal) const {
    const Vec3 way = Copy{.held = held_components(s, touched)}.free_part(normal);
    return dot(way, way) < 0.25;
  }

  CLEAVE_HD void constrain(const Stop& stop, TouchedNode wall, TouchedNode copy) const {
    const Vec3 position = s.sites.position[stop.site], moved = s.nodes.displacement[copy.node];
    const Vec3 offset = moved - s.nodes.displacement[wall.node];
    const double gap = dot(offset, stop.normal);
    // The support may have moved along with its face, or the face may have slid off without it.
    if (!(std::fabs(gap) < contact::kDeepest * stop.size) ||
        !(stop.lies_under(position + moved) || stop.lies_under(position + offset)))
      return;
    const auto [cell, node] = leader_of_node(s, copy);
    const int nodes = element_nodes(s.mesh.order);
    const std::int32_t feature = kFirstStopFeature + (kSides * node + stop.side) * nodes + stop.incidence % nodes;
    put_constraint(c, {.movers = {copy.node, wall.node},
                       .weights = {1, -1},
                       .normal = stop.normal,
                       .gap = gap,
                       .force = c.last.find({cell, stop.incidence / nodes * element_cells(s.mesh.order), feature}),
                       .size = stop.size});
    list_node(c, copy);
    list_node(c, wall);
  }
};

}  // namespace cleave::solids
