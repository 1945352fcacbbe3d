#pragma once

#include "src/input/expression.hpp"
#include "src/model/draft.hpp"

// What reading [heat] needs of a mesh, from a plane one or from a solid.
namespace cleave {

/// What a [[boundary]] selects.
struct HeatPart {
  std::vector<SiteId> sites;
  std::vector<heat::Face> faces;
  std::optional<Vec3> buried;  // the middle of a selected face that has the body on both sides, if any
};

// Each pair fills Problem's points, cells and probes, and reads a table's `on`, `where` and `at`.
void place_heat_on_plane(const Draft& draft, heat::Problem& heat);
/// On a plane mesh, or a solid that also has mechanics.
HeatPart select_as_mechanics(Draft& draft, const Entry& table);

void place_heat_on_solid(Draft& draft, heat::Problem& heat);
HeatPart select_on_solid(Draft& draft, const Entry& table);

/// As select_elements, on a solid.
std::vector<ElementId> select_cells(Draft& draft, const Entry& table);

void read_heat_boundaries(Draft& draft, heat::Problem& heat);

heat::Coefficient read_coefficient(const Entry& entry, Variables variables, const Range& range = kAnyNumber);

}  // namespace cleave
