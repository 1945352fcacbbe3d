#pragma once

#include <algorithm>
#include <tuple>

#include "kernels/dynamics/engine/state.hpp"

// What a state calls the cells and the forces of contact.
namespace cleave::solids {

using LastForce = dynamics::SolidContactForce;

/// A T4 is one cell. A T10 has one at each corner, and then one under the middle of each side. A cell's id is this
/// times its element, plus its part.
CLEAVE_HD constexpr int element_cells(int order) { return order == 1 ? 1 : kCorners + kSides; }

/// Those of two cells lie below this.
inline constexpr std::int32_t kFirstStopFeature = 256;

CLEAVE_HD bool is_on_obstacle(const LastForce::Name& name) { return name.feature < 0; }
CLEAVE_HD bool is_on_stop(const LastForce::Name& name) { return name.feature >= kFirstStopFeature; }

inline bool fits(const Problem& problem, const LastForce::Name& name) {
  const auto is_cell = [&](std::int32_t id) {
    return id >= 0 && id / element_cells(problem.order) < problem.element_count();
  };
  return is_cell(name.cell) && (is_on_obstacle(name) || is_cell(name.other));
}

/// With the elements of another numbering, and sorted.
inline std::vector<LastForce> renumbered(std::vector<LastForce> forces, int order,
                                         const std::vector<ElementId>& element_map) {
  const int cells = element_cells(order);
  const auto renumber = [&](std::int32_t& id) { id = cells * element_map[id / cells] + id % cells; };
  for (LastForce& last : forces) {
    renumber(last.name.cell);
    if (!is_on_obstacle(last.name)) renumber(last.name.other);
  }
  std::ranges::sort(
      forces, {}, [](const LastForce& last) { return std::tuple(last.name.cell, last.name.other, last.name.feature); });
  return forces;
}

}  // namespace cleave::solids
