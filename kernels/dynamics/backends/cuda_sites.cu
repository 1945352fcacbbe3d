#include "kernels/dynamics/schedules/listed_sites.cuh"
#include "kernels/dynamics/schedules/warp_sites.cuh"

// A kernel of the listed sites for each set of known features.
namespace cleave::dynamics {
namespace {

template <bool kMeasure, class Known, class Point>
void launch_jobs(CudaExec& exec, const StepView<CudaExec>& s, std::int32_t driven, const FacetCheck& check) {
  const AdvanceRings<kMeasure, Known, Point> rings{s, driven};
  const AdvanceSmallSites<kMeasure, Known, Point> small{s, driven};
  exec.for_each_of_three<kMeasure ? std::tuple_size_v<SiteTerms<>> : 0>(
      Job{"cracked_corners", rings.extent(), rings}, Job{"other_listed_sites", small.extent(), small},
      Job{check.name, check.extent, WithKnownFeatures<decltype(check.work), Known>{s}}, s.ledger + kKineticSum);
}

template <bool kMeasure>
void launch_for(CudaExec& exec, const StepView<CudaExec>& s, std::int32_t driven, const FacetCheck& check) {
  if (s.cohesive.conserves()) return launch_jobs<kMeasure, AnyFeatures, ConservingPoint>(exec, s, driven, check);
  visit_known_features<kMeasure>(
      s, [&]<class Known>(Known /*features*/) { launch_jobs<kMeasure, Known, DampedPoint>(exec, s, driven, check); });
}

}  // namespace

void launch_warp_sites(CudaExec& exec, const StepView<CudaExec>& s, std::int32_t driven, const FacetCheck& check) {
  (s.clock.measuring ? launch_for<true> : launch_for<false>)(exec, s, driven, check);
}

}  // namespace cleave::dynamics
