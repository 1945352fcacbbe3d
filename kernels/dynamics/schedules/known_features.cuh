#pragma once

#include "kernels/dynamics/step/site_update.hpp"
#include "topology/exec/cuda.cuh"

// The launch of the sites is short of registers, and a small mesh waits for each instruction that it fetches. So it is
// also compiled with the features that most cases lack known to be absent.
namespace cleave::dynamics {

/// Whether a step has no laws but the linear one and Hooke's, and no added forces.
inline bool is_basic(const StepView<CudaExec>& s) {
  return s.cohesive.is_all_linear && s.nodes.added_force.empty() && s.elements.stresses.empty() &&
         s.elements.plane_stiffnesses.empty();
}

/// Whether it has no obstacles, friction, couples or general contact either.
inline bool is_bare(const StepView<CudaExec>& s) {
  return is_basic(s) && s.drives.obstacle_count == 0 && !s.cohesive.has_friction && !s.cohesive.has_couples() &&
         s.cohesive.force.empty();
}

template <bool kBasic, bool kObstacles, bool kBare = false>
struct KnownFeatures {
  static constexpr bool kMayHaveObstacles = kObstacles;

  /// The same view, in which the compiler can see them. An outlined function must not get it, or it would need memory.
  static __device__ __forceinline__ decltype(auto) view(const StepView<CudaExec>& whole) {
    if constexpr (kBasic) {
      StepView<CudaExec> s = whole;
      s.cohesive.is_all_linear = true;
      s.nodes.added_force = {};
      s.elements.stresses = {};
      s.elements.plane_stiffnesses = {};
      if constexpr (!kObstacles) s.drives.obstacle_count = 0;
      if constexpr (kBare) {
        s.cohesive.has_friction = false;
        s.cohesive.couple = {};
        s.cohesive.force = {};
        s.nodes.balancing_force = {};
      }
      return s;
    } else {
      return whole;
    }
  }
};

/// Calls `launch` with those of a step. Measured steps are few, and take the kernel that suits all.
template <bool kMeasure, class Launch>
void visit_known_features(const StepView<CudaExec>& s, const Launch& launch) {
  if constexpr (!kMeasure) {
    if (is_bare(s)) return launch(KnownFeatures<true, false, true>{});
    if (s.drives.obstacle_count == 0)
      return is_basic(s) ? launch(KnownFeatures<true, false>{}) : launch(KnownFeatures<false, false>{});
    if (is_basic(s)) return launch(KnownFeatures<true, true>{});
  }
  launch(KnownFeatures<false, true>{});
}

/// For work that holds only a view.
template <class Work, class Known>
struct WithKnownFeatures {
  StepView<CudaExec> s;

  __device__ __forceinline__ void operator()(std::int32_t item) const { Work{Known::view(s)}(item); }
};

/// As AdvanceListedSites.
template <bool kMeasure, class Known>
struct AdvanceSitesAlone {
  AdvanceListedSites<kMeasure, CudaExec> listed;

  __device__ __forceinline__ SiteTerms::Values operator()(std::int32_t item) const {
    const ListedSite site = listed.site_at(item);
    const StepView<CudaExec>& s = Known::view(listed.s);
    return has_short_cut(s, site) ? take_short_cut<kMeasure>(s, site) : advance_any_site<kMeasure>(listed.s, site);
  }
};

}  // namespace cleave::dynamics
