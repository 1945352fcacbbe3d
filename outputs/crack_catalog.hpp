#pragma once

#include <span>
#include <vector>

#include "outputs/snapshot.hpp"

// The broken facets as events in time.
namespace cleave {

/// Otherwise it is tensile.
inline bool is_shear(const Crack& crack) { return crack.mode > 0.5; }

/// Of a frame that ranks share, the first gets one that has nothing but the broken facets.
Frame gather_broken_facets(const Frame& part);

/// The broken ones by the time at which they broke, and then as they come.
std::vector<const Crack*> broken_in_order(std::span<const Crack> cracks);

/// Time and speed along the longest path that broken facets make from where their crack began. Each speed is over a
/// chord of several facets, which leaves out their zigzag. Empty if no path is that long.
std::vector<Vec2> crack_speed(std::span<const Crack* const> broken);

/// What the report plots, against time.
struct CrackCurves {
  std::vector<Vec2> tensile, shear;  // how many facets have broken in that mode
  std::vector<Vec2> speed;           // empty in a solid, whose cracks have a front and no tip
};

CrackCurves trace_crack_curves(const Frame& frame);

}  // namespace cleave
