#pragma once

#include "kernels/dynamics/engine/state.hpp"
#include "kernels/dynamics/step/added_forces.hpp"
#include "topology/core/permutation.hpp"
#include "topology/layout/layout.hpp"

namespace cleave::dynamics {

inline bool has_added_forces(const Problem& problem) {
  return problem.local_damping > 0 || !problem.crack_pressures.empty();
}

/// What AddedForces takes of a device's memory.
inline std::size_t added_forces_footprint(const Problem& problem) {
  if (!has_added_forces(problem)) return 0;
  const std::size_t nodes = nodes_per_element(problem.order) * problem.mesh.triangles.size();
  const std::size_t sites = count_sites(problem);
  return (problem.local_damping > 0 ? 2 : 1) * sizeof(Vec2) * nodes + sizeof(AddedWork) * sites +
         (problem.crack_pressures.empty() ? 0 : sizeof(std::int32_t) * (sites + problem.facets.list.size()));
}

/// Local damping and the pressure in cracks, on a device. Without them it holds nothing.
template <class X>
class AddedForces {
 public:
  AddedForces(X& exec, const Problem& problem, const Numbering& numbering, const State& start)
      : local_damping_(problem.local_damping) {
    if (!has_added_forces(problem)) return;
    const std::size_t nodes = nodes_per_element(problem.order) * problem.mesh.triangles.size();
    force = Array<Vec2, X>::reserved_zeros(exec, nodes);
    if (local_damping_ > 0) unbalanced = Array<Vec2, X>::reserved_zeros(exec, nodes);
    std::vector<AddedWork> work(numbering.site_to_input.size());
    for (std::size_t site = 0; !start.added_work.empty() && site < work.size(); ++site)
      work[site] = start.added_work[numbering.site_to_input[site]];
    work_ = {exec, std::move(work)};
    if (!problem.crack_pressures.empty()) start_wetting(exec, problem, numbering, start);
  }

  [[nodiscard]] AddedForcesView<X> view() const {
    return {local_damping_,
            unbalanced.view(),
            work_.view(),
            {sources_.read(), notches_.read(), notches_.size(), facet_to_source_.view(), site_to_source_.view()}};
  }

  /// For each of the input's sites.
  [[nodiscard]] std::vector<AddedWork> work(const Numbering& numbering) const {
    const std::vector<AddedWork> own = work_.download();
    std::vector<AddedWork> work(own.size());
    for (std::size_t site = 0; site < own.size(); ++site) work[numbering.site_to_input[site]] = own[site];
    return work;
  }

  /// In the order of the input's facets.
  [[nodiscard]] std::vector<WetFacet> wet_facets(const Numbering& numbering) const {
    const std::vector<std::int32_t> sources = facet_to_source_.download();
    std::vector<WetFacet> wet;
    for (std::size_t facet = 0; facet < sources.size(); ++facet) {
      if (sources[facet] != 0) wet.push_back({numbering.facet_to_input[facet], sources[facet] - 1});
    }
    std::ranges::sort(wet, {}, &WetFacet::facet);
    return wet;
  }

  Array<Vec2, X> force, unbalanced;  // for each node

 private:
  void start_wetting(X& exec, const Problem& problem, const Numbering& numbering, const State& start) {
    const auto input_to_facet = inverse_permutation(numbering.facet_to_input);
    const auto input_to_site = inverse_permutation(numbering.site_to_input);
    std::vector<std::int32_t> facet_to_source(input_to_facet.size()), site_to_source(input_to_site.size());
    const auto wet_sites = [&](FacetId facet, std::int32_t source) {
      for (const SiteId corner : facet_corners(problem.mesh, problem.facets.list[facet]))
        site_to_source[input_to_site[corner]] = std::max(site_to_source[input_to_site[corner]], source + 1);
    };
    std::vector<bool> is_loaded(input_to_facet.size());
    for (const PressureLoad& load : problem.pressures) {
      const auto source = std::ranges::find(problem.crack_pressures, load.boundary, &CrackPressure::boundary);
      if (source == problem.crack_pressures.end()) continue;
      const FacetId facet = problem.facets.element_to_facets[load.element][load.side];
      is_loaded[facet] = true;
      wet_sites(facet, static_cast<std::int32_t>(source - problem.crack_pressures.begin()));
    }
    for (const auto& [facet, source] : start.wet_facets) {
      facet_to_source[input_to_facet[facet]] = source + 1;
      wet_sites(facet, source);
    }
    std::vector<DryNotch> notches;
    for (FacetId facet = 0; facet < problem.facets.count(); ++facet) {
      if (problem.facet_to_law[facet] == kNotch && !is_loaded[facet])
        notches.push_back({input_to_facet[facet], !problem.contact.closes(facet)});
    }
    sources_ = {exec, problem.crack_pressures};
    notches_ = {exec, std::move(notches)};
    facet_to_source_ = {exec, std::move(facet_to_source)};
    site_to_source_ = {exec, std::move(site_to_source)};
  }

  double local_damping_;
  Array<AddedWork, X> work_;
  Array<CrackPressure, X> sources_;
  Array<DryNotch, X> notches_;
  Array<std::int32_t, X> facet_to_source_, site_to_source_;
};

}  // namespace cleave::dynamics
