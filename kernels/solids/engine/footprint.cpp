#include "kernels/solids/engine/footprint.hpp"

#include "kernels/dynamics/engine/heat_fields.hpp"
#include "kernels/dynamics/step/tables.hpp"
#include "kernels/solids/contact/tables.hpp"
#include "kernels/solids/engine/tables.hpp"

namespace cleave::solids {

std::int64_t solver_footprint(const Problem& problem, Schedule schedule) {
  const bool is_cut = has_cuts(problem), is_colored = schedule == Schedule::kColored;
  const std::size_t elements = problem.element_count(), sites = problem.solid.site_count,
                    facets = problem.facets.list.size();
  const std::size_t incidences = element_nodes(problem.order) * elements, points = facet_points(problem.order);

  const std::size_t node_vectors = 2 + (is_colored ? 1 : 0) + (problem.local_damping > 0 ? 2 : 0);
  std::size_t per_incidence = 2 * sizeof(std::int32_t) + sizeof(Vec3);
  // One id is for the material, and one stands for the buffer that snapshots pass through.
  std::size_t per_element =
      sizeof(CornerSites) + sizeof(double) * (1 + stored_width(problem)) + sizeof(std::int32_t) * (is_colored ? 3 : 2);
  std::size_t per_site =
      sizeof(Site) + sizeof(Vec3) + 1 + sizeof(SiteWork) + sizeof(dynamics::SiteTerms<>) + 2 * sizeof(SiteId);
  std::size_t per_facet = 0;
  (is_cut ? per_incidence : per_site) += node_vectors * sizeof(Vec3) + sizeof(double);
  if (is_cut) {
    per_incidence += 2 * sizeof(Slot);
    per_element += kSides * sizeof(FacetId);
    per_site += sizeof(std::uint16_t);
    per_facet += sizeof(Facet) + sizeof(Step) + points * (sizeof(Spoke) + sizeof(Link));
  }
  if (!problem.laws.empty()) {
    per_element += sizeof(float) + sizeof(ElementId) + (problem.order == 2 ? kSides * sizeof(Vec3) : 0);
    per_site += 2 * sizeof(SiteId);
    per_facet += sizeof(std::int16_t) + sizeof(FacetStrength) + sizeof(CohesiveStatus) + sizeof(CrackPose) +
                 3 * sizeof(FacetId) + points * (dynamics::history_width(problem) * sizeof(double) + sizeof(float));
    if (dynamics::strength_variety(problem).has_couples) per_facet += (points + 3) * sizeof(Vec3);
  }
  if (!problem.heating.empty()) {
    per_element += sizeof(CornerSites);
    per_site += dynamics::heat_buffers(problem.heating) * sizeof(double);
  }
  const bool is_orthotropic =
      std::ranges::any_of(problem.materials, [](const Material& material) { return material.orthotropy.has_value(); });
  const std::size_t listed =
      problem.constants_count() * (sizeof(SolidMaterial) + (is_orthotropic ? sizeof(SolidStiffness) : 0)) +
      (problem.supports.size() + problem.dashpots.size()) * sizeof(Restraint) +
      problem.dashpots.size() * sizeof(PlacedDashpot) +
      (problem.loads.size() + points * problem.pressures.size()) * (sizeof(Load) + sizeof(LoadedNode));
  constexpr std::size_t kRowsAndSums = 200'000;
  return static_cast<std::int64_t>(per_incidence * incidences + per_element * elements + per_site * sites +
                                   per_facet * facets + listed + kRowsAndSums +
                                   first_contact_footprint(problem, is_cut ? incidences : sites));
}

}  // namespace cleave::solids
