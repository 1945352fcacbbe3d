#include "kernels/solids/engine/tables.hpp"

#include "kernels/dynamics/part.hpp"
#include "kernels/dynamics/step/tables.hpp"
#include "topology/core/buckets.hpp"

namespace cleave::solids {
namespace {

std::int32_t incidence_of(const Problem& problem, const Numbering& numbering, ElementNode at) {
  return element_nodes(problem.order) * numbering.input_to_element[at.element] + at.node;
}

void tabulate_restraints(const Problem& problem, const Layout& layout, DriveTables& tables) {
  if (problem.supports.empty() && problem.dashpots.empty()) return;
  auto at_sites = sort_into_buckets<Restraint>(problem.solid.site_count, [&](auto put) {
    const auto add = [&](ElementNode at, Restraint restraint) {
      const std::int32_t incidence = incidence_of(problem, layout.numbering, at);
      restraint.slot = layout.slot_of(incidence);
      put(layout.element_to_sites[incidence], restraint);
    };
    for (const Support& support : problem.supports) {
      add(support.at, {.amount = support.value,
                       .boundary = support.boundary,
                       .kind = support.is_displacement ? Restraint::kDisplacement : Restraint::kVelocity,
                       .component = static_cast<std::uint8_t>(support.component)});
    }
    for (double index = 0; const Dashpot& dashpot : problem.dashpots)
      add(dashpot.at, {.amount = index++, .boundary = dashpot.boundary, .kind = Restraint::kDashpot});
  });
  for (SiteId site = 0; site < at_sites.count(); ++site) {
    if (at_sites.size(site) > 0) tables.site_kinds[site] = dynamics::kDrivenSite;
  }
  tables.first_restraint = std::move(at_sites.first);
  tables.restraints = std::move(at_sites.items);
}

void tabulate_loads(const Problem& problem, const Layout& layout, DriveTables& tables) {
  const Numbering& numbering = layout.numbering;
  std::vector<std::pair<std::int32_t, Load>> placed;
  placed.reserve(problem.loads.size());
  for (const NodalLoad& load : problem.loads)
    placed.emplace_back(incidence_of(problem, numbering, load.at), Load{load.force, 0, load.boundary});
  for (const auto& [element, side, boundary, pressure] : problem.pressures) {
    const Vec3 area = area_vector(problem.solid.side_corners(element, side));
    for (int point = 0; point < facet_points(problem.order); ++point) {
      const Load load{-pressure[point] * point_weight(problem.order, point) * area,
                      problem.kinematics == Kinematics::kFinite ? pressure[point] : 0, boundary,
                      static_cast<std::int16_t>(side), static_cast<std::int16_t>(point)};
      placed.emplace_back(incidence_of(problem, numbering, {element, side_node(side, point)}), load);
    }
  }
  std::ranges::stable_sort(placed, {}, &std::pair<std::int32_t, Load>::first);
  for (const auto& [incidence, load] : placed) {
    if (layout.element_to_sites[incidence] >= layout.first_ghost) continue;
    const auto place = static_cast<std::int32_t>(tables.loads.size());
    if (tables.loaded.empty() || tables.loaded.back().incidence != incidence)
      tables.loaded.push_back({incidence, place});
    tables.loaded.back().end_load = place + 1;
    tables.loads.push_back(load);
  }
}

}  // namespace

bool has_cuts(const Problem& problem) {
  return !problem.laws.empty() || std::ranges::count(problem.facet_to_law, kNotch) > 0;
}

bool has_half_work(const Problem& problem) {
  if (problem.part != nullptr) return problem.part->whole.has_half_work;
  return !is_merely_elastic(problem) || !problem.loads.empty() || !problem.pressures.empty() ||
         !problem.dashpots.empty() || problem.local_damping > 0 || problem.contact.is_on() ||
         dynamics::strength_variety(problem).has_couples;
}

std::vector<CornerSites> tabulate_corners(const Problem& problem, const Numbering& numbering, bool in_input_numbers) {
  std::vector<CornerSites> corners(problem.element_count());
  parallel_for(corners.size(), [&](std::size_t element) {
    corners[element].of = problem.solid.tetrahedra[numbering.element_to_input[element]];
    for (SiteId& site : corners[element].of) site = in_input_numbers ? site : numbering.input_to_site[site];
  });
  return corners;
}

std::vector<Vec3> tabulate_positions(const Problem& problem, const Layout& layout) {
  const int nodes = element_nodes(problem.order);
  std::vector<Vec3> positions(problem.solid.site_count);
  parallel_for(positions.size(), [&](std::size_t site) {
    const std::int32_t incidence = layout.incidences[layout.sites[site].first_incidence];
    positions[site] =
        problem.solid.node_position(layout.numbering.element_to_input[incidence / nodes], incidence % nodes);
  });
  return positions;
}

std::vector<double> tabulate_masses(const Problem& problem, const Numbering& numbering) {
  std::vector<double> masses(problem.element_count());
  parallel_for(masses.size(), [&](std::size_t element) {
    const ElementId input = numbering.element_to_input[element];
    masses[element] = problem.inertial_density(input) * problem.solid.volume(input);
  });
  return masses;
}

std::vector<float> tabulate_thresholds(const Problem& problem, const Numbering& numbering) {
  std::vector<float> thresholds(problem.element_count());
  parallel_for(thresholds.size(), [&](std::size_t element) {
    double least = HUGE_VAL;
    for (const FacetId id : problem.solid.element_to_facets[numbering.element_to_input[element]]) {
      if (problem.facet_to_law[id] >= 0)
        least = smaller(least, smaller(problem.facet_strength[id].normal, problem.facet_strength[id].shear));
    }
    // A little lower, for the rounding of that and of the forces.
    thresholds[element] =
        static_cast<float>(std::isinf(least) ? least : smaller(0.999 * least, std::numeric_limits<float>::max()));
    if (!std::isnormal(thresholds[element]) && !std::isinf(least)) thresholds[element] = 0;
  });
  return thresholds;
}

std::vector<double> tabulate_state(const Problem& problem, const Bulk& bulk, const Numbering& numbering,
                                   const std::vector<double>& stored) {
  const std::int64_t width = stored_width(problem), count = problem.element_count();
  const StateFields fields = state_fields(problem);
  std::vector<double> columns(width * count);
  parallel_for(width > 0 ? count : 0, [&](std::int64_t element) {
    const ElementId input = numbering.element_to_input[element];
    if (stored.empty()) bulk.start(input, {fields, &columns[element], count, true});
    for (std::int64_t k = 0; k < width && !stored.empty(); ++k)
      columns[count * k + element] = stored[width * input + k];
  });
  return columns;
}

DriveTables tabulate_drives(const Problem& problem, const Layout& layout, const dynamics::State& start) {
  DriveTables tables{.site_kinds = std::vector<std::uint8_t>(problem.solid.site_count)};
  tabulate_restraints(problem, layout, tables);
  tabulate_loads(problem, layout, tables);
  for (const Dashpot& dashpot : problem.dashpots)
    tables.dashpots.push_back({dashpot.resistance,
                               start.solid.held.empty() ? Vec3{} : start.solid.held[tables.dashpots.size()],
                               dashpot.boundary});
  if (problem.obstacles.empty()) return tables;
  for (const Facet& facet : problem.facets.list) {
    for (int point = 0; !facet.interior() && point < facet_points(problem.order); ++point)
      tables.site_kinds[layout.numbering
                            .input_to_site[problem.solid.site(facet.element[0], facet_node(facet, 0, point))]] =
          dynamics::kDrivenSite;
  }
  return tables;
}

std::array<SiteExtent, kSiteSizes> measure_sites(const Layout& layout, const std::vector<std::uint8_t>& kinds) {
  std::array<SiteExtent, kSiteSizes> extents{};
  for (SiteId site = 0; site < layout.first_ghost; ++site) {
    const int valence = layout.sites[site + 1].first_incidence - layout.sites[site].first_incidence;
    const int spokes = layout.sites[site + 1].first_spoke - layout.sites[site].first_spoke;
    if (layout.facets.empty() && kinds[site] == dynamics::kPlainSite) continue;
    SiteExtent& most = extents[site_size(valence)];
    most = {std::max(most.valence, valence), std::max(most.spokes, spokes), most.count + 1};
  }
  return extents;
}

}  // namespace cleave::solids
