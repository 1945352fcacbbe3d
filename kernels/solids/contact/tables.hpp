#pragma once

#include "kernels/dynamics/part.hpp"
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

/// A site on a supported side of the boundary. See stops.hpp.
struct Stop {
  Vec3 normal;     // inward, within the components that are held
  Vec3 low, high;  // the undeformed box of all supported sides that join up with this one
  SiteId site;
  std::int32_t incidence;  // of that side's element there
  float size;
  int side;

  /// Seen along the normal, with a margin of its size.
  [[nodiscard]] CLEAVE_HD bool lies_under(Vec3 place) const {
    Vec3 beyond{};
    for (int axis = 0; axis < 3; ++axis) beyond[axis] = place[axis] - clamped(place[axis], low[axis], high[axis]);
    return norm(cross(beyond, normal)) < size;
  }
};

struct StopTables {
  std::vector<Stop> stops;       // a site has one for each way that its sides face; none if nothing can crack
  std::int64_t most_copies = 0;  // of their sites
};

SupportBoxes support_boxes(const Problem& problem);
StopTables tabulate_stops(const Problem& problem, const Numbering& numbering);

/// About what contact takes of a device's memory until cracks open or bodies meet. It then grows with their faces.
std::size_t first_contact_footprint(const Problem& problem, std::size_t nodes);

/// How long an array is made that must hold so many items. Throws RunError if they are too many to count.
std::size_t contact_room_for(std::int64_t items);

}  // namespace cleave::solids
