#pragma once

#include <span>

#include "topology/core/vec3.hpp"

namespace cleave {

/// How much a set of faces favors some directions: the largest of Steinhardt's order parameters Q2, Q4, Q6 and Q8 of
/// their normals, weighted by area. Each vector is normal to a face, in either sense, and as long as its area.
/// It is 1 for parallel faces, about 2 / √n for the n faces of an irregular mesh, and 0 for none.
/// Turning the whole set does not change it.
double face_alignment(std::span<const Vec3> area_vectors);

}  // namespace cleave
