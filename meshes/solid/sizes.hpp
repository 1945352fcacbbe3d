#pragma once

#include <fmt/format.h>

#include <array>

#include "meshes/limits.hpp"
#include "topology/core/vec3.hpp"

namespace cleave {

inline constexpr std::int64_t kMaxGeneratedTetrahedra = 120'000'000;

/// The groups of a box: the low side and then the high one, for x, y and z.
inline constexpr std::array kSidesOfBox{"left", "right", "bottom", "top", "back", "front"};

inline bool is_usable_length(double length) { return length >= 1.0 / kMaxCoordinate && length <= kMaxCoordinate; }

inline void check_box_size(Vec3 size) {
  if (is_usable_length(size.x) && is_usable_length(size.y) && is_usable_length(size.z)) return;
  throw InputError({}, "mesh.size", fmt::format("[{}, {}, {}] makes no box", size.x, size.y, size.z),
                   "Give three positive lengths");
}

/// The count is a double so that no product on the way to it overflows.
inline void check_generated_count(double tetrahedra, const char* cure) {
  if (tetrahedra <= static_cast<double>(kMaxGeneratedTetrahedra)) return;
  throw InputError({}, "",
                   fmt::format("the mesh would have about {:.4g} tetrahedra, over the limit of {}", tetrahedra,
                               kMaxGeneratedTetrahedra),
                   cure);
}

}  // namespace cleave
