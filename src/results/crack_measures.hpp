#pragma once

#include "kernels/dynamics/engine/state.hpp"
#include "outputs/snapshot.hpp"

namespace cleave {

FaceNodes face_nodes(const Frame& frame, const Facet& facet);

/// A cohesive element as files show it in step `step`. The frame must have its nodes and their displacements.
Crack describe_crack(const Problem& problem, const Frame& frame, const dynamics::CohesiveElement& element,
                     const std::array<float, 3>& traction, Step step);

}  // namespace cleave
