#pragma once

#include "kernels/dynamics/step/site_update.hpp"
#include "topology/exec/cuda.cuh"

// Most cases have the linear law and little else, and a small mesh waits for each instruction that it fetches or jumps
// over. So the launch of the sites is compiled once more, with the other features known to be absent.
namespace cleave::dynamics {

inline bool is_basic(const StepView<CudaExec>& s) {
  return s.cohesive.is_all_linear && !s.cohesive.has_friction && !s.cohesive.has_couples() &&
         s.cohesive.force.empty() && s.drives.obstacle_count == 0 && s.nodes.added_force.empty() &&
         s.elements.stresses.empty() && s.elements.plane_stiffnesses.empty();
}

/// The same view, in which the compiler can see all that.
__device__ __forceinline__ StepView<CudaExec> known_as_basic(StepView<CudaExec> s) {
  s.cohesive.is_all_linear = true;
  s.cohesive.has_friction = false;
  s.cohesive.couple = {};
  s.cohesive.force = {};
  s.drives.obstacle_count = 0;
  s.nodes.added_force = s.nodes.balancing_force = {};
  s.elements.stresses = {};
  s.elements.plane_stiffnesses = {};
  return s;
}

template <class Work>
struct Basic : Work {
  __device__ __forceinline__ auto operator()(std::int32_t item) const { return Work{known_as_basic(this->s)}(item); }
};

/// Only the short cuts get that view, since an outlined function would need it in memory.
template <>
struct Basic<AdvanceListedSites<false, CudaExec>> : AdvanceListedSites<false, CudaExec> {
  __device__ __forceinline__ SiteTerms::Values operator()(std::int32_t item) const {
    const ListedSite site = site_at(item);
    SiteTerms terms{};
    return take_short_cut<false>(known_as_basic(s), site, terms) ? terms : advance_any_site<false>(s, site);
  }
};

template <class Work>
Job<Basic<Work>> as_basic(const Job<Work>& job) {
  return {job.name, job.extent, {job.work}};
}

}  // namespace cleave::dynamics
