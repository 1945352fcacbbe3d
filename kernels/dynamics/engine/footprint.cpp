#include "kernels/dynamics/engine/footprint.hpp"

#include <algorithm>

#include "kernels/contact/tables.hpp"
#include "kernels/dynamics/engine/added_forces.hpp"
#include "kernels/dynamics/engine/bulk_points.hpp"
#include "kernels/dynamics/engine/temperatures.hpp"
#include "kernels/dynamics/step/site_space.hpp"
#include "kernels/dynamics/step/tables.hpp"

namespace cleave::dynamics {

namespace {

/// What does not grow in step with the mesh: the working space of wide sites, loads, amplitudes and waiting rows.
std::size_t other_bytes(const Problem& problem) {
  std::vector<std::int32_t> valence(problem.mesh.points.size());
  for (const auto& triangle : problem.mesh.triangles) {
    for (const SiteId corner : triangle) ++valence[corner];
  }
  std::size_t wide_places = 0;
  for (const std::int32_t count : valence) wide_places += count > kStackValence ? count : 0;
  const std::size_t actions =
      problem.supports.size() + problem.loads.size() + 3 * problem.pressures.size() + problem.dashpots.size();
  const std::size_t row = sizeof(double) * (kLedgerSums + 2 * problem.boundaries.size()) +
                          sizeof(ObstacleReading) * problem.obstacles.size() +
                          sizeof(ProbeValues) * problem.probes.size();
  const std::size_t link =
      conserves(problem) ? sizeof(StoredLink<ConservingPoint>) : sizeof(StoredLink<CohesivePoint<double>>);
  return wide_places * link + actions * (sizeof(Action) + sizeof(SiteWork::rare)) + row * kWaitingRows +
         sizeof(PlacedDashpot) * problem.dashpots.size() +
         sizeof(DriveSample) * kDriveWindow * (problem.boundaries.size() + problem.obstacles.size());
}

}  // namespace

std::int64_t solver_footprint(const Problem& problem, Schedule schedule) {
  const std::size_t elements = problem.mesh.triangles.size();
  const std::size_t facets = problem.facets.list.size();
  const std::size_t sites = count_sites(problem);
  const std::size_t points = points_per_facet(problem.order);
  constexpr std::size_t kId = sizeof(std::int32_t);

  std::size_t per_incidence = 3 * sizeof(Vec2) + sizeof(double) + 2 * kId + sizeof(Slot);
  std::size_t per_element = sizeof(Shape<double>) + sizeof(double) + sizeof(float) + 7 * kId;
  std::size_t per_site = sizeof(Site) + sizeof(SiteWork::common) + 2 + sizeof(FanEnds) + kId;
  std::size_t per_facet = 2 * kId + sizeof(Step) + sizeof(std::int16_t) + points * sizeof(Spoke);
  if (problem.constants_count() > 1) per_element += kId;
  if (!problem.graded.empty()) per_element += sizeof(Lame<double>);
  if (problem.damping > 0) per_site += sizeof(double);
  if (!problem.obstacles.empty() || problem.contact.is_on()) per_site += sizeof(Vec2);
  if (!problem.obstacles.empty() && problem.contact.is_on()) per_incidence += sizeof(Vec2);
  if (!problem.laws.empty() && problem.contact.is_on()) per_incidence += sizeof(NodeCrackForces);
  if (conserves(problem)) per_facet += points * sizeof(HalfStep);
  if (has_rare_work_by_site(problem)) per_site += sizeof(SiteWork::rare);
  if (!problem.laws.empty()) {
    const StrengthVariety variety = strength_variety(problem);
    if (variety.has_own_shear) per_facet += sizeof(double);
    if (variety.has_energy_by_facet) per_facet += sizeof(double);
    if (variety.has_couples) per_facet += points * sizeof(double) + sizeof(Vec2);
    per_facet += sizeof(double) + sizeof(CohesiveStatus) + 3 * kId +
                 points * (sizeof(float) + history_width(problem) * sizeof(double));
  }
  if (schedule == Schedule::kColored) {
    per_incidence += sizeof(Vec2);
    per_element += (nodes_per_element(problem.order) - 3) * kId;
    if (!problem.laws.empty()) per_element += 3 * sizeof(Vec2);
  } else {
    per_element += 2 * sizeof(TileRecord);  // its own, and its share of rims and halos
  }
  return static_cast<std::int64_t>(elements * (per_element + nodes_per_element(problem.order) * per_incidence) +
                                   sites * per_site + facets * per_facet + other_bytes(problem) +
                                   heat_footprint(problem) + bulk_footprint(problem) + added_forces_footprint(problem) +
                                   contact::first_footprint(problem) + problem.mesh.points.size() * kId);
}

}  // namespace cleave::dynamics
