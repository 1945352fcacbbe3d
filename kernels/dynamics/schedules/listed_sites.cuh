#pragma once

#include "kernels/dynamics/schedules/tiled.hpp"
#include "topology/exec/cuda.cuh"

namespace cleave::dynamics {

using FacetCheck = Job<tiled::CheckFlaggedFacets<CudaExec>>;

/// Moves the split sites and the first `driven` of the driven ones, beside the check. Its kernels are compiled apart.
void launch_warp_sites(CudaExec& exec, const StepView<CudaExec>& s, std::int32_t driven, const FacetCheck& check);

/// The `loose` sites are the last of the driven ones, and may be too wide for a warp.
template <bool kMeasure>
void launch_listed_sites(CudaExec& exec, const StepView<CudaExec>& s, std::int32_t loose, const FacetCheck& check) {
  const std::int32_t others = s.drives.site_count - loose;
  // A small mesh waits for each launch. A large one gains from a kernel for the check, which needs half the registers.
  constexpr ElementId kManyElements = 200'000;
  const bool checks_apart = s.elements.count > kManyElements && !s.cohesive.laws.empty();
  launch_warp_sites(exec, s, others, checks_apart ? FacetCheck{check.name, {}, check.work} : check);
  if (checks_apart) exec.beside_last([&] { exec.for_each(check.name, check.extent, check.work); });
  visit_point_kind(s, [&]<class Point>(std::type_identity<Point> /*kind*/) {
    launch_with_terms<kMeasure>(exec, "loose_sites", loose, AdvanceListedSites<kMeasure, CudaExec, Point>{s, others},
                                s.ledger + kKineticSum);
  });
}

}  // namespace cleave::dynamics
