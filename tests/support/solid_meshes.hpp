#pragma once

#include <numbers>

#include "meshes/reading/listing.hpp"
#include "meshes/solid/generators.hpp"
#include "tests/support/draws.hpp"
#include "tests/support/solid_block.hpp"

// Meshes of tetrahedra with what the generators never make: holes, pinches, any valence and no order in their
// numbering.

namespace cleave::solids {

/// In the unit cube, a box with a share of its tetrahedra dropped. Beside it lies a spindle of `around` tetrahedra on
/// each side of a hub, whose valence is twice that.
inline Listing holed_box_and_spindle(int cells, double dropped, int around, std::uint64_t seed) {
  Draws draws(seed);
  const SolidMesh box = box_mesh({1, 1, 1}, {cells, cells, cells});
  Listing listing{.files = {"sample"}};
  for (const Vec3 point : box.points) listing.nodes.push_back({point.x, point.y, point.z});
  std::vector<std::pair<double, std::array<SiteId, 4>>> drawn;
  for (const SolidCell& cell : box.cells) {
    if (draws.between(0, 1) >= dropped)
      drawn.push_back({draws.between(0, 1), {cell.corner[0], cell.corner[1], cell.corner[2], cell.corner[3]}});
  }

  const auto hub = static_cast<SiteId>(listing.nodes.size());
  for (const double z : {0.5, 0.0, 1.0}) listing.nodes.push_back({2.5, 0.5, z});
  for (int k = 0; k < around; ++k) {
    const double angle = 2 * std::numbers::pi * k / around;
    listing.nodes.push_back({2.5 + std::cos(angle), 0.5 + std::sin(angle), 0.5});
    for (const SiteId tip : {hub + 1, hub + 2})
      drawn.push_back({draws.between(0, 1), {hub, tip, hub + 3 + k, hub + 3 + (k + 1) % around}});
  }

  std::ranges::sort(drawn);
  for (auto& [draw, corners] : drawn) {
    std::ranges::rotate(corners, corners.begin() + draws.one_of({0, 1, 2, 3}));
    listing.add_cell({CellShape::kTetrahedron, 1, 4}, {.tag = listing.cell_count()}, corners);
  }
  return listing;
}

inline Model solid_on(Listing mesh, const Keys& keys) {
  CaseSource source = parse_case_source(kSolidBlock, "block", Keys{"mesh={}"} + keys);
  source.mesh = std::move(mesh);
  return build_model(std::move(source));
}

}  // namespace cleave::solids
