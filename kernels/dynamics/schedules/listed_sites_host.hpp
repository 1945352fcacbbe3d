#pragma once

#include "kernels/dynamics/schedules/tile_work.hpp"
#include "kernels/dynamics/step/lone_sites.hpp"

// A host's launches for the listed sites that no tile moves.
namespace cleave::dynamics {

/// Moves some of the sites of AdvanceListedSites, beside a job that does not depend on them.
template <bool kMeasure, class X, class Other>
void launch_sites_beside(X& exec, const StepView<X>& s, const char* name, std::int32_t first, Extent extent,
                         const Job<Other>& other) {
  visit_point_kind(s, [&]<class Point>(std::type_identity<Point> /*kind*/) {
    const AdvanceListedSites<kMeasure, X, Point> sites{s, first};
    const auto move = [&](std::int32_t item) {
      const SiteTerms<> terms = sites(item);
      for (std::size_t k = 0; kMeasure && k < terms.size(); ++k) s.ledger[kKineticSum + k].add(terms[k]);
    };
    exec.for_each_of_two(Job<decltype(move)>{name, extent, move}, other);
  });
}

/// The `loose` sites, which no tile owns, are the last of the driven ones. A CPU's tiles have moved all others.
template <bool kMeasure, class X, class Other>
requires(X::kOnHost) void launch_listed_sites(X& exec, const StepView<X>& s, std::int32_t loose,
                                              const Job<Other>& other) {
  if constexpr (kTilesMoveAllSites<X>) {
    launch_sites_beside<kMeasure>(exec, s, "loose_sites", s.drives.site_count - loose, {loose}, other);
  } else {
    launch_sites_beside<kMeasure>(exec, s, "listed_sites", 0, AdvanceListedSites<kMeasure, X, DampedPoint>{s}.extent(),
                                  other);
  }
}

}  // namespace cleave::dynamics
