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
HeatPart select_on_plane(Draft& draft, const Entry& table);

void place_heat_on_solid(Draft& draft, heat::Problem& heat);
HeatPart select_on_solid(Draft& draft, const Entry& table);

/// Reads the rest of a [mesh] whose file holds a solid.
void adopt_solid(Draft& draft, SolidMesh mesh, const Entry& source);

/// As select_elements, on a solid.
std::vector<ElementId> select_cells(Draft& draft, const Entry& table);

void read_heat_boundaries(Draft& draft, heat::Problem& heat);

heat::Coefficient read_coefficient(const Entry& entry, Variables variables, const Range& range = kAnyNumber);

inline Sample sample_at(Vec3 position, Vec3 normal = {}) {
  return {.position = {position.x, position.y}, .normal = {normal.x, normal.y}, .z = position.z, .normal_z = normal.z};
}

/// "(1, 2)", or with its z on a solid.
std::string place_in(const Draft& draft, Vec3 point);

}  // namespace cleave
