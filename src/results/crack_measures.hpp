#pragma once

#include "kernels/dynamics/engine/engine.hpp"
#include "kernels/dynamics/engine/state.hpp"
#include "kernels/solids/bulk.hpp"
#include "outputs/snapshot.hpp"

namespace cleave {

FaceNodes face_nodes(const Frame& frame, const Facet& facet);

/// A cohesive element as files show it in step `step`. The frame must have its nodes and their displacements.
Crack describe_crack(const Problem& problem, const Frame& frame, const dynamics::CohesiveElement& element,
                     const std::array<float, 3>& traction, Step step);

/// The same for one of a solid's, by its place in the observation.
Crack describe_solid_crack(const Problem& problem, const solids::Deformation& body,
                           const dynamics::Observation& observation, std::size_t index);

}  // namespace cleave
