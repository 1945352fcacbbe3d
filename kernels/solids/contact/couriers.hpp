#pragma once

#include "kernels/solids/contact/movers.hpp"
#include "kernels/solids/step/couriers.hpp"

// What the ranks of a solid tell each other of contact. See kernels/contact/shared_movers.hpp.

namespace cleave::solids {

/// An item for each mover.
template <class X>
struct GhostMovers {
  StepView<X> s;
  ConstraintsView<X> c;

  template <class Visit>
  CLEAVE_HD void each(std::int32_t item, const Visit& visit) const {
    if (s.mesh.own.has_site(c.nodes[item].site)) return;
    const auto [cell, node] = leader_of_node(s, c.nodes[item]);
    visit({element_of_cell(s, cell), static_cast<std::uint8_t>(node)});
  }
};

template <class X>
struct MoverCourier {
  using Record = Mover;
  CutMeshView<X> mesh;
  ConstraintsView<X> c;

  [[nodiscard]] CLEAVE_HD std::int32_t key(halo::Spot spot) const {
    return c.node_to_mover[mesh.element_to_nodes[element_nodes(mesh.order) * spot.element + spot.node]] - 1;
  }
  [[nodiscard]] CLEAVE_HD Record read(halo::Spot spot) const { return c.movers[key(spot)]; }
  CLEAVE_HD void write(halo::Spot spot, const Record& record) const { c.movers[key(spot)] = record; }
};

}  // namespace cleave::solids
