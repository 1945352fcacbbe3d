#pragma once

// What the cohesive steps of the plane and of solids have in common.
namespace cleave::dynamics {

/// Iterations end once no traction changes by more than this share of its facet's strength.
inline constexpr double kIterationTolerance = 1e-3;
/// A point whose stiffness is this near to rigid needs more, or faint waves would sink into it.
inline constexpr double kNearlyRigid = 0.999;

}  // namespace cleave::dynamics
