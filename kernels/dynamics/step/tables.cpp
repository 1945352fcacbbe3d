#include "kernels/dynamics/step/tables.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/part.hpp"
#include "kernels/materials/cohesive_laws.hpp"
#include "topology/core/parallel.hpp"
#include "topology/cutting/cut_mesh.hpp"

namespace cleave::dynamics {
namespace {

/// A facet cracks only if the traction of one of its faces reaches the lower of its two strengths. The margin covers
/// every rounding on the way.
float crack_threshold_of(const Problem& problem, ElementId element) {
  double lowest = std::numeric_limits<double>::infinity();
  for (const FacetId facet : problem.facets.element_to_facets[element]) {
    if (problem.facet_to_law[facet] < 0) continue;
    const FacetStrength& strength = problem.facet_strength[facet];
    lowest = std::min({lowest, strength.normal, strength.shear});
  }
  if (std::isinf(lowest)) return std::numeric_limits<float>::infinity();
  const double squared = std::min<double>(0.999 * lowest * lowest, std::numeric_limits<float>::max());
  return std::nextafter(static_cast<float>(squared), 0.0F);
}

TileTraits traits_of(const Tile& tile, const Layout& layout, const ElementTables& elements) {
  const Tiles& tiles = layout.tiles;
  const auto material = [&](int k) {
    if (elements.to_material.empty()) return 0;
    return elements
        .to_material[k < tile.elements ? tile.first_element + k : tiles.rim[tile.first_rim + k - tile.elements]];
  };
  TileTraits traits{elements.materials[material(0)], std::numeric_limits<double>::infinity(),
                    layout.sites[tile.first_site].first_incidence, true};
  for (int k = 0; k < tile.elements; ++k)
    traits.crack_threshold = smaller(traits.crack_threshold, elements.crack_threshold[tile.first_element + k]);
  for (int k = 0; k < tile.elements + tile.rim; ++k) traits.is_uniform &= material(k) == material(0);
  return traits;
}

struct PlacedAction {
  SiteId site;
  Action action;
};

std::vector<PlacedAction> place_actions(const Problem& problem, const Layout& layout) {
  std::vector<PlacedAction> placed;
  const auto place = [&](ElementNode at, Action action) {
    const ElementId element = layout.numbering.input_to_element[at.element];
    const SiteId site = layout.element_to_sites[nodes_per_element(problem.order) * element + at.node];
    const auto first = layout.incidences.begin() + layout.sites[site].first_incidence;
    action.slot =
        static_cast<Slot>(std::find(first, first + layout.valence(site), make_incidence(element, at.node)) - first);
    placed.push_back({site, action});
  };
  for (const NodalLoad& load : problem.loads) {
    place(load.at, {.vector = xy_of(load.force), .boundary = load.boundary, .kind = Action::kForce});
  }
  for (const PressureLoad& load : problem.pressures) {
    const Vec2 run =
        problem.mesh.corner(load.element, next_corner(load.side)) - problem.mesh.corner(load.element, load.side);
    for (int point = 0; point < points_per_facet(problem.order); ++point) {
      place({load.element, facet_node(load.side, 0, point)},
            {.vector = run,
             .amount = load.pressure[point] * problem.thickness * facet_point_weight(problem.order, point),
             .boundary = load.boundary,
             .kind = Action::kPressure,
             .part = static_cast<std::uint8_t>(3 * load.side + point)});
    }
  }
  for (const Support& support : problem.supports) {
    place(support.at, {.amount = support.value,
                       .boundary = support.boundary,
                       .kind = support.is_displacement ? Action::kDisplacement : Action::kVelocity,
                       .part = static_cast<std::uint8_t>(support.component)});
  }
  for (std::size_t k = 0; k < problem.dashpots.size(); ++k) {
    const Dashpot& dashpot = problem.dashpots[k];
    place(dashpot.at, {.amount = static_cast<double>(k), .boundary = dashpot.boundary, .kind = Action::kDashpot});
  }
  std::ranges::stable_sort(placed, {}, [](const PlacedAction& entry) {
    return std::tuple(entry.site, entry.action.kind == Action::kDashpot, entry.action.is_support(),
                      entry.action.boundary);
  });
  return placed;
}

Vec2 site_position(const Problem& problem, const Layout& layout, SiteId site) {
  const std::int32_t incidence = layout.incidences[layout.sites[site].first_incidence];
  return problem.mesh.node_position(layout.numbering.element_to_input[incidence_element(incidence)],
                                    incidence_node(incidence));
}

void mark_boundary_as_driven(const Layout& layout, std::vector<std::uint8_t>& kind) {
  const int order = layout.numbering.order;
  for (const Facet& facet : layout.facets) {
    for (int point = 0; !facet.interior() && point < points_per_facet(order); ++point) {
      const int node = facet_node(facet.side[0], 0, point);
      kind[layout.element_to_sites[nodes_per_element(order) * facet.element[0] + node]] = kDrivenSite;
    }
  }
}

}  // namespace

ElementTables tabulate_elements(const Problem& problem, const Layout& layout) {
  const ElementId count = problem.mesh.element_count();
  ElementTables tables;
  tables.shapes.resize(count);
  tables.mass.resize(count);
  tables.crack_threshold.resize(count);
  tables.to_material = element_to_constants(problem, layout.numbering.element_to_input);
  for (const std::int32_t index : device_constants(problem, layout.numbering.element_to_input))
    tables.materials.push_back(lame_at(problem, index));
  parallel_for(count, [&](ElementId element) {
    const ElementId input = layout.numbering.element_to_input[element];
    tables.shapes[element] = shape_of(problem.mesh, input);
    tables.mass[element] = problem.inertial_density(input) * problem.thickness * problem.mesh.area(input);
    tables.crack_threshold[element] = crack_threshold_of(problem, input);
  });
  for (const Tile& tile : layout.tiles.list) tables.tiles.push_back(traits_of(tile, layout, tables));
  return tables;
}

int history_width(const Problem& problem) {
  int width = 0;
  for (const CohesiveLaw& law : problem.laws) {
    width = std::max(width, CohesiveLaws::visit(law.kind, [](auto kind) { return kind.kHistory; }));
  }
  return width;
}

StrengthVariety strength_variety(const Problem& problem) {
  StrengthVariety variety{.energy_by_law = std::vector<double>(problem.laws.size())};
  for (FacetId facet = 0; facet < problem.facets.count(); ++facet) {
    if (problem.facet_to_law[facet] < 0) continue;
    const FacetStrength& strength = problem.facet_strength[facet];
    double& energy = variety.energy_by_law[problem.facet_to_law[facet]];
    variety.has_own_shear |= strength.shear != strength.normal;
    variety.has_energy_by_facet |= energy != 0 && energy != strength.fracture_energy;
    energy = strength.fracture_energy;
  }
  variety.has_couples = problem.kinematics == Kinematics::kFinite &&
                        (variety.has_own_shear || !std::ranges::all_of(problem.laws, traction_follows_jump));
  if (problem.part != nullptr) variety.has_couples = problem.part->whole.has_couples;
  return variety;
}

bool has_friction_in_cracks(const Problem& problem) {
  return std::ranges::any_of(problem.laws, [](const CohesiveLaw& law) { return law.friction > 0; });
}

bool has_rare_work_by_site(const Problem& problem) {
  return !problem.obstacles.empty() || has_friction_in_cracks(problem);
}

double fastest_bar_wave(const Problem& problem) {
  if (problem.part != nullptr) return problem.part->whole.fastest_bar_wave;
  double squared = 0;
  for (std::size_t index = 0; index < problem.constants_count(); ++index) {
    const LocalConstants constants = problem.constants_at(index);
    squared = larger(squared, constants.young / constants.density);
  }
  return std::sqrt(squared);
}

FacetTables tabulate_facets(const Problem& problem, const Layout& layout) {
  const FacetId count = problem.facets.count();
  const StrengthVariety variety = strength_variety(problem);
  FacetTables tables{.has_energy_by_facet = variety.has_energy_by_facet,
                     .has_couples = variety.has_couples,
                     .history_width = history_width(problem)};
  tables.to_law.resize(count);
  tables.strength.resize(problem.laws.empty() ? 0 : count);
  tables.shear_strength.resize(variety.has_own_shear ? count : 0);
  tables.fracture_energy = variety.has_energy_by_facet ? std::vector<double>(count) : variety.energy_by_law;
  parallel_for(count, [&](FacetId facet) {
    const FacetId input = layout.numbering.facet_to_input[facet];
    tables.to_law[facet] = problem.facet_to_law[input];
    if (problem.laws.empty()) return;
    const FacetStrength& strength = problem.facet_strength[input];
    tables.strength[facet] = strength.normal;
    if (variety.has_own_shear) tables.shear_strength[facet] = strength.shear;
    if (variety.has_energy_by_facet) tables.fracture_energy[facet] = strength.fracture_energy;
  });
  return tables;
}

SiteTables tabulate_sites(const Problem& problem, const Layout& layout) {
  SiteTables tables{.kind = std::vector<std::uint8_t>(layout.site_count(), kPlainSite)};
  const auto placed = place_actions(problem, layout);
  for (const PlacedAction& entry : placed) tables.kind[entry.site] = kDrivenSite;
  std::fill(tables.kind.begin() + layout.first_loose_site, tables.kind.begin() + layout.first_ghost, kDrivenSite);
  if (!problem.obstacles.empty()) mark_boundary_as_driven(layout, tables.kind);

  auto next = placed.begin();
  for (SiteId site = 0; site < layout.site_count(); ++site) {
    if (tables.kind[site] == kDrivenSite)
      tables.driven.push_back({site, static_cast<std::int32_t>(tables.actions.size())});
    for (; next != placed.end() && next->site == site; ++next) tables.actions.push_back(next->action);
    if (layout.valence(site) > kStackValence) {
      tables.wide.push_back({site, tables.wide_places});
      tables.wide_places += layout.valence(site);
    }
    if (Star::between(layout.sites[site], layout.sites[site + 1], site, layout.site_count()).is_pair()) ++tables.pairs;
    if (!problem.obstacles.empty() || problem.contact.is_on())
      tables.position.push_back(site_position(problem, layout, site));
  }
  tables.own_driven = static_cast<std::int32_t>(
      std::ranges::lower_bound(tables.driven, layout.first_ghost, {}, &DrivenSite::site) - tables.driven.begin());
  tables.driven.push_back({kNone, static_cast<std::int32_t>(tables.actions.size())});
  return tables;
}

}  // namespace cleave::dynamics
