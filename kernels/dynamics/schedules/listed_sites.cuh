#pragma once

#include "kernels/dynamics/schedules/tiled.hpp"
#include "topology/exec/cuda.cuh"

namespace cleave::dynamics {

using FacetCheck = Job<tiled::CheckFlaggedFacets<CudaExec>>;

/// Moves the split sites and the first `driven` of the driven ones, beside the check. Its kernels are compiled apart.
void launch_warp_sites(CudaExec& exec, const StepView<CudaExec>& s, std::int32_t driven, const FacetCheck& check);

/// They are the last of the driven ones, and may be too wide for a warp.
template <bool kMeasure>
void launch_loose_sites(CudaExec& exec, const StepView<CudaExec>& s, std::int32_t loose) {
  visit_point_kind(s, [&]<class Point>(std::type_identity<Point> /*kind*/) {
    const AdvanceListedSites<kMeasure, CudaExec, Point> sites{s, s.drives.site_count - loose};
    launch_with_terms<kMeasure>(exec, "loose_sites", loose, sites, s.ledger + kKineticSum);
  });
}

template <bool kMeasure>
void launch_listed_sites(CudaExec& exec, const StepView<CudaExec>& s, std::int32_t loose, const FacetCheck& check) {
  // A small mesh waits for each launch. A large one gains from a kernel for the check, which needs half the registers.
  constexpr ElementId kManyElements = 200'000;
  const bool checks_apart = s.elements.count > kManyElements && !s.cohesive.laws.empty();
  launch_warp_sites(exec, s, s.drives.site_count - loose,
                    checks_apart ? FacetCheck{check.name, {}, check.work} : check);
  if (checks_apart) exec.beside_last([&] { exec.for_each(check.name, check.extent, check.work); });
  launch_loose_sites<kMeasure>(exec, s, loose);
}

/// For the colored schedule, which checks the facets by itself.
template <bool kMeasure>
void launch_all_listed_sites(CudaExec& exec, const StepView<CudaExec>& s, std::int32_t loose) {
  launch_warp_sites(exec, s, s.drives.site_count - loose, {"check_facets", {}, {s}});
  launch_loose_sites<kMeasure>(exec, s, loose);
}

}  // namespace cleave::dynamics
