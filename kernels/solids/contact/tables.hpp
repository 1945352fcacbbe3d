#pragma once

#include "kernels/dynamics/problem.hpp"
#include "topology/solid/tet_layout.hpp"

// A solid's surface before anything cracks, in the solver's numbering.
namespace cleave::solids {

struct SurfaceScales {
  double skin;
  double finest;  // these two are the grid's
  int levels;
};

/// See SurfaceView.
struct SurfaceTables {
  std::vector<std::uint32_t> free_sides, is_parted;
  std::int64_t first_sides = 0;  // how many are free
  SurfaceScales scales{};
};

SurfaceTables tabulate_surface(const Problem& problem, const Numbering& numbering);

/// About what contact takes of a device's memory until cracks open or bodies meet. It then grows with their faces.
std::size_t first_contact_footprint(const Problem& problem, std::size_t nodes);

/// How long an array is made that must hold so many items. Throws RunError if they are too many to count.
std::size_t contact_room_for(std::int64_t items);

}  // namespace cleave::solids
