#include "src/ranks/hand.hpp"

#include <algorithm>
#include <unordered_map>

#include "kernels/contact/tables.hpp"
#include "kernels/dynamics/engine/amplitudes.hpp"
#include "kernels/dynamics/step/tables.hpp"
#include "kernels/solids/contact/tables.hpp"
#include "kernels/solids/engine/tables.hpp"
#include "topology/core/reordered.hpp"
#include "topology/layout/coloring.hpp"

namespace cleave::ranks {
namespace {

Labels colors_of(const Problem& problem) {
  const auto color = [](const auto& elements, std::size_t points) {
    return color_elements(elements, elements_at_corners(elements, points));
  };
  return problem.is_solid() ? color(problem.solid.tetrahedra, problem.solid.points.size())
                            : color(problem.mesh.triangles, problem.mesh.points.size());
}

WholeBody whole_body(const Problem& problem) {
  const bool is_solid = problem.is_solid();
  return {dynamics::strength_variety(problem).has_couples, is_solid && solids::has_half_work(problem),
          dynamics::has_varying_drives(problem),           dynamics::fastest_bar_wave(problem),
          is_solid ? 0 : contact::short_edge(problem),     contact::material_range(problem)};
}

Problem without_tables(const Problem& whole) {
  return {.order = whole.order,
          .plane = whole.plane,
          .kinematics = whole.kinematics,
          .thickness = whole.thickness,
          .gravity = whole.gravity,
          .damping = whole.damping,
          .local_damping = whole.local_damping,
          .viscosity = whole.viscosity,
          .materials = whole.materials,
          .may_yield = whole.may_yield,
          .cohesive_step = whole.cohesive_step,
          .laws = whole.laws,
          .boundaries = whole.boundaries,
          .crack_pressures = whole.crack_pressures,
          .obstacles = whole.obstacles,
          .contact = {.is_general = whole.contact.is_general,
                      .rules = whole.contact.rules,
                      .is_on_elsewhere = whole.contact.is_on()},
          .heating = {.times = whole.heating.times},
          .time_step = whole.time_step,
          .check_every = whole.check_every};
}

/// Numbers the points in order of first use.
template <class Point, class Corners>
void cut_cells(const std::vector<Point>& all_points, const std::vector<Corners>& all_cells,
               const std::vector<ElementId>& elements, std::vector<Point>& points, std::vector<Corners>& cells) {
  cells = reordered(all_cells, elements);
  std::unordered_map<SiteId, SiteId> to_part(cells.size());
  for (Corners& cell : cells) {
    for (SiteId& corner : cell) {
      const auto [entry, is_new] = to_part.try_emplace(corner, static_cast<SiteId>(points.size()));
      if (is_new) points.push_back(all_points[corner]);
      corner = entry->second;
    }
  }
}

/// A table that the case has no use for stays empty.
template <class T>
std::vector<T> rows_of(const std::vector<T>& table, const std::vector<std::int32_t>& rows) {
  return table.empty() ? table : reordered(table, rows);
}

}  // namespace

ProblemCutter::ProblemCutter(const Problem& problem)
    : problem_(problem),
      uncut_(without_tables(problem)),
      colors_(colors_of(problem)),
      common_{.whole = whole_body(problem)} {
  if (problem.is_solid()) common_.mesh.around = solids::cube_around(problem.solid.points);
  if (problem.contact.is_general)
    support_boxes_ = (problem.is_solid() ? solids::support_boxes : contact::support_boxes)(problem);
}

Hand ProblemCutter::cut(int rank, std::vector<ElementId> elements, const std::vector<std::int32_t>& site_to_rank) {
  element_to_part_.assign(problem_.element_count(), kNone);
  for (ElementId element = 0; element < std::ssize(elements); ++element) element_to_part_[elements[element]] = element;
  Hand hand{uncut_, common_};
  hand.part.element_to_whole = std::move(elements);
  cut_mesh(hand);
  hand.part.mesh.rank = rank;
  hand.part.mesh.site_to_rank = reordered(site_to_rank, hand.whole.sites);
  cut_element_tables(hand);
  cut_facet_tables(hand);
  cut_drives(hand);
  return hand;
}

void ProblemCutter::cut_mesh(Hand& hand) {
  Problem& own = hand.problem;
  const std::vector<ElementId>& elements = hand.part.element_to_whole;
  if (problem_.is_solid()) {
    cut_cells(problem_.solid.points, problem_.solid.tetrahedra, elements, own.solid.points, own.solid.tetrahedra);
    own.facets.list = solids::connect(own.solid, own.order);
  } else {
    cut_cells(problem_.mesh.points, problem_.mesh.triangles, elements, own.mesh.points, own.mesh.triangles);
    own.facets = find_facets(own.mesh);
  }
  hand.whole.sites.resize(count_sites(own));
  for (ElementId element = 0; element < own.element_count(); ++element) {
    for (int node = 0; node < nodes_per_element(own); ++node)
      hand.whole.sites[site_of(own, {element, node})] = site_of(problem_, {elements[element], node});
  }
  for (const Facet& facet : own.facets.list)
    hand.whole.facets.push_back(facets_of(problem_, elements[facet.element[0]])[facet.side[0]]);
}

void ProblemCutter::cut_element_tables(Hand& hand) const {
  Problem& own = hand.problem;
  const std::vector<ElementId>& elements = hand.part.element_to_whole;
  hand.part.mesh.colors = {reordered(colors_.of, elements), colors_.count};
  own.element_to_material = rows_of(problem_.element_to_material, elements);
  own.graded = rows_of(problem_.graded, elements);
  own.scaled_density = rows_of(problem_.scaled_density, elements);
  own.initial_stress = rows_of(problem_.initial_stress, elements);
  own.solid_stress = rows_of(problem_.solid_stress, elements);
  own.contact.element_to_roles = rows_of(problem_.contact.element_to_roles, elements);
  std::vector<SiteId> heated = hand.whole.sites;
  if (own.is_solid()) heated.resize(count_corners(own));
  for (const std::vector<double>& field : problem_.heating.temperature_change)
    own.heating.temperature_change.push_back(reordered(field, heated));
}

void ProblemCutter::cut_facet_tables(Hand& hand) const {
  Problem& own = hand.problem;
  own.facet_to_law = reordered(problem_.facet_to_law, hand.whole.facets);
  own.facet_strength = rows_of(problem_.facet_strength, hand.whole.facets);
  const std::vector<ClosedNotch>& closed = problem_.contact.closed_notches;
  for (FacetId id = 0; id < own.facets.count(); ++id) {
    if (own.facets.list[id].interior() != problem_.facets.list[hand.whole.facets[id]].interior())
      own.facet_to_law[id] = kEndOfPart;
    if (own.facet_to_law[id] != kNotch || !problem_.contact.closes(hand.whole.facets[id])) continue;
    own.contact.closed_notches.push_back(
        {id, std::ranges::lower_bound(closed, hand.whole.facets[id], {}, &ClosedNotch::facet)->friction});
  }
}

void ProblemCutter::cut_drives(Hand& hand) const {
  Problem& own = hand.problem;
  // `element_of` gives a reference to an item's element. Returns the places of the items that are kept.
  const auto cut_list = [&](const auto& all, auto& kept, const auto& element_of, const auto& is_wanted) {
    std::vector<std::int32_t> places;
    for (std::int32_t place = 0; place < std::ssize(all); ++place) {
      auto item = all[place];
      ElementId& element = element_of(item);
      element = element_to_part_[element];
      if (element == kNone || !is_wanted(item)) continue;
      kept.push_back(item);
      places.push_back(place);
    }
    return places;
  };
  const auto at_node = [](auto& item) -> ElementId& { return item.at.element; };
  const auto on_element = [](auto& item) -> ElementId& { return item.element; };
  const auto any = [](const auto& /*item*/) { return true; };
  const auto owns = [&](ElementNode at) { return !hand.part.mesh.is_ghost(site_of(own, at)); };
  cut_list(problem_.supports, own.supports, at_node, any);
  cut_list(problem_.loads, own.loads, at_node, any);
  cut_list(problem_.pressures, own.pressures, on_element, any);
  hand.whole.dashpots =
      cut_list(problem_.dashpots, own.dashpots, at_node, [&](const Dashpot& item) { return owns(item.at); });
  hand.whole.probes = cut_list(problem_.probes, own.probes, on_element, [&](const Probe& item) {
    return owns({item.element, 0});
  });
  for (SiteId corner = 0; corner < count_corners(own) && !support_boxes_.empty(); ++corner) {
    const auto box = support_boxes_.find(hand.whole.sites[corner]);
    if (box != support_boxes_.end()) hand.part.support_boxes[corner] = box->second;
  }
}

}  // namespace cleave::ranks
