#pragma once

#include "kernels/dynamics/step/views.hpp"
#include "topology/exec/cuda.cuh"

// The launch of the sites is short of registers, and a small mesh waits for each instruction that it fetches. So it is
// also compiled with the features that most cases lack known to be absent.
namespace cleave::dynamics {

/// What a kernel knows a step to lack.
enum Lacks : unsigned {
  kNoObstacles = 1,
  kNoOtherLaws = 2,    // than the linear one and Hooke's, and no added forces
  kNoCrackExtras = 4,  // friction, a shear strength of its own, couples and general contact
};

inline unsigned lacks_of(const StepView<CudaExec>& s) {
  const bool is_basic = s.cohesive.is_all_linear && s.nodes.added_force.empty() && s.elements.stresses.empty() &&
                        s.elements.plane_stiffnesses.empty();
  const bool has_extras = s.cohesive.has_friction || !s.cohesive.shear_strength.empty() || s.cohesive.has_couples() ||
                          !s.nodes.crack_forces.empty() || !s.nodes.obstacle_force.empty();
  return (s.drives.obstacle_count == 0 ? kNoObstacles : 0U) | (is_basic ? kNoOtherLaws : 0U) |
         (has_extras ? 0U : kNoCrackExtras);
}

template <unsigned kLacks>
struct KnownFeatures {
  static bool suit(const StepView<CudaExec>& s) { return (lacks_of(s) & kLacks) == kLacks; }

  /// The same view, in which the compiler can see them. An outlined function must not get it, or it would need memory.
  static __device__ __forceinline__ StepView<CudaExec> view(StepView<CudaExec> s) {
    if constexpr ((kLacks & kNoObstacles) != 0) s.drives.obstacle_count = 0;
    if constexpr ((kLacks & kNoOtherLaws) != 0) {
      s.cohesive.is_all_linear = true;
      s.nodes.added_force = {};
      s.elements.stresses = {};
      s.elements.plane_stiffnesses = {};
    }
    if constexpr ((kLacks & kNoCrackExtras) != 0) {
      s.cohesive.has_friction = false;
      s.cohesive.shear_strength = {};
      s.cohesive.couple = {};
      s.nodes.obstacle_force = {};
      s.nodes.crack_forces = {};
    }
    return s;
  }
};
using AnyFeatures = KnownFeatures<0>;

/// Calls `launch` with the first of these that suits a step, or else with AnyFeatures.
template <unsigned... kLacks, class Launch>
void visit_first_to_suit(const StepView<CudaExec>& s, const Launch& launch) {
  const auto attempt = [&](auto features) { return features.suit(s) && (launch(features), true); };
  if (!(attempt(KnownFeatures<kLacks>{}) || ...)) launch(AnyFeatures{});
}

/// Measured steps are few, so they have fewer kernels.
template <bool kMeasure, class Launch>
void visit_known_features(const StepView<CudaExec>& s, const Launch& launch) {
  constexpr unsigned kBare = kNoOtherLaws | kNoCrackExtras;
  if constexpr (kMeasure) {
    visit_first_to_suit<kBare | kNoObstacles>(s, launch);
  } else {
    visit_first_to_suit<kBare | kNoObstacles, kBare, kNoOtherLaws | kNoObstacles, kNoOtherLaws,
                        kNoCrackExtras | kNoObstacles>(s, launch);
  }
}

/// For work that holds only a view.
template <class Work, class Known>
struct WithKnownFeatures {
  static_assert(sizeof(Work) == sizeof(StepView<CudaExec>));
  StepView<CudaExec> s;

  __device__ __forceinline__ void operator()(std::int32_t item) const { Work{Known::view(s)}(item); }
};

}  // namespace cleave::dynamics
