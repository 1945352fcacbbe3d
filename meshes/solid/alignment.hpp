#pragma once

#include <span>

#include "topology/core/vec3.hpp"

namespace cleave {

/// How much a set of faces favors some directions: the largest of Steinhardt's order parameters Q2, Q4, Q6 and Q8 of
/// their normals, weighted by area. Each vector is normal to a face, in either sense, and as long as its area.
/// It is 1 for parallel faces, about 1.3 / √n for n random ones, and 0 for none, however the set is turned.
double face_alignment(std::span<const Vec3> area_vectors);

}  // namespace cleave
