#include "src/ranks/hand.hpp"

#include <numeric>
#include <unordered_map>

#include "kernels/contact/tables.hpp"
#include "kernels/dynamics/engine/amplitudes.hpp"
#include "kernels/dynamics/step/tables.hpp"
#include "kernels/solids/contact/tables.hpp"
#include "kernels/solids/engine/tables.hpp"
#include "src/model/hollow.hpp"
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

Part whole_part(const Problem& problem) {
  const auto up_to = [](std::size_t count) {
    std::vector<std::int32_t> ids(count);
    std::iota(ids.begin(), ids.end(), 0);
    return ids;
  };
  Part part{.mesh = {.site_to_rank = std::vector<std::int32_t>(count_sites(problem)), .colors = colors_of(problem)},
            .element_to_whole = up_to(problem.element_count()),
            .ids = {up_to(problem.facets.count()), up_to(count_sites(problem)), up_to(problem.supports.size()),
                    up_to(problem.loads.size()), up_to(problem.pressures.size()), up_to(problem.dashpots.size()),
                    up_to(problem.probes.size())},
            .whole = whole_body(problem)};
  if (problem.is_solid()) part.mesh.around = solids::cube_around(problem.solid.points);
  if (problem.contact.is_general)
    part.support_boxes = (problem.is_solid() ? solids::support_boxes : contact::support_boxes)(problem);
  return part;
}

template <class T>
struct Listed {
  std::int32_t id;  // its place in the whole's list
  T item;
};

/// Fetches the entries of a list of drives, each of which lies at an element. `element_of(item)` refers to that.
template <class T, class ElementOf, class RowOf, class IsKept>
void take_list(const Handover& handover, const Fetcher& fetcher, std::vector<T> Problem::*list,
               std::vector<std::int32_t> WholeIds::*ids, Hand& hand, const ElementOf& element_of, const RowOf& row_of,
               const IsKept& is_kept) {
  const Problem& old = handover.old();
  std::vector<Listed<T>> listed;
  for (std::size_t k = 0; k < (old.*list).size(); ++k) {
    ElementId& element = element_of(listed.emplace_back(Listed<T>{(old.part->ids.*ids)[k], (old.*list)[k]}).item);
    element = whole_element(old, element);
  }
  auto taken =
      fetcher.items_of(listed, [&](const Listed<T>& entry) { return row_of((old.*list)[&entry - listed.data()]); });
  std::ranges::sort(taken, {}, [](const auto& placed) { return placed.item.id; });
  for (auto& [place, entry] : taken) {
    if (!is_kept(place)) continue;
    element_of(entry.item) = element_in(hand.problem, element_of(entry.item));
    (hand.problem.*list).push_back(entry.item);
    (hand.part.ids.*ids).push_back(entry.id);
  }
}

}  // namespace

std::shared_ptr<const Problem> first_hand(Peers peers, Problem problem) {
  Part part = peers.is_first() ? whole_part(problem) : Part{};
  part.ranks = peers.ranks();
  part.mesh.rank = peers.own();
  part.mesh.colors.count = peers.of_first(part.mesh.colors.count);
  part.mesh.around = peers.of_first(part.mesh.around);
  part.whole = peers.of_first(part.whole);
  const auto hand = std::make_shared<Hand>(std::move(problem), std::move(part));
  return {hand, &hand->problem};
}

Handover::Handover(const Problem& old, const std::vector<Card>& cards, const std::vector<std::int32_t>& corner_to_rank,
                   double leeway)
    : old_(old),
      hand_(std::make_shared<Hand>(without_tables(old),
                                   Part{.ranks = old.part->ranks,
                                        .mesh = {.rank = old.part->mesh.rank, .around = old.part->mesh.around},
                                        .whole = old.part->whole,
                                        .leeway = leeway})),
      own_(hand_->problem),
      part_(hand_->part) {
  take_mesh(cards);
  take_owners(corner_to_rank);
  sites_ = site_fetcher(static_cast<SiteId>(count_sites(own_)), old.part->ids.sites.size());
  elements_ = fetcher(
      own_.element_count(),
      [](ElementId element) {
        return ElementNode{element, 0};
      },
      [&](ElementId element) { return whole_element(own_, element); }, old.element_count(),
      [&](ElementId whole) { return element_in(old, whole); });
  // Any rank that owns a corner of a facet has both its elements.
  facets_ = fetcher(
      own_.facets.count(), [&](FacetId id) { return first_point(own_, id); },
      [&](FacetId id) { return facet_key(own_, id); }, old.facets.count(),
      [&](std::int32_t key) { return facet_with(old, key); });
  take_element_tables();
  take_facet_tables();
  take_site_tables();
  take_drives();
}

/// It numbers the corners in order of first use.
void Handover::take_mesh(const std::vector<Card>& cards) {
  const auto take_cells = [&](const auto& old_points, auto& points, auto& cells) {
    std::unordered_map<SiteId, SiteId> to_part(cards.size());
    for (const Card& card : cards) {
      part_.element_to_whole.push_back(card.element);
      auto& cell = cells.emplace_back();
      for (std::size_t k = 0; k < cell.size(); ++k) {
        const auto [entry, is_new] = to_part.try_emplace(card.corners[k], static_cast<SiteId>(to_part.size()));
        cell[k] = entry->second;
        if (!is_new) continue;
        part_.ids.sites.push_back(card.corners[k]);
        site_to_keeper_.push_back(card.keepers[k]);
      }
    }
    corners_ = site_fetcher(static_cast<SiteId>(to_part.size()), old_points.size());
    points = corners_->rows_of(old_points);
  };
  if (old_.is_solid()) {
    take_cells(old_.solid.points, own_.solid.points, own_.solid.tetrahedra);
    own_.facets.list = solids::connect(own_.solid, own_.order);
  } else {
    take_cells(old_.mesh.points, own_.mesh.points, own_.mesh.triangles);
    own_.facets = find_facets(own_.mesh);
  }
}

/// A middle goes with the end that comes first in the whole.
void Handover::take_owners(const std::vector<std::int32_t>& corner_to_rank) {
  std::vector<std::int32_t>& site_to_rank = part_.mesh.site_to_rank;
  site_to_rank = corners_->rows_of(corner_to_rank);
  site_to_rank.resize(count_sites(own_));
  site_to_keeper_.resize(count_sites(own_));
  for (ElementId element = 0; element < own_.element_count(); ++element) {
    for (int node = corners_per_element(own_); node < nodes_per_element(own_); ++node) {
      const auto end = [&](int which) {
        return site_of(own_, {element, own_.is_solid() ? solids::edge_end(node, which) : (node + which) % 3});
      };
      const SiteId middle = site_of(own_, {element, node});
      const SiteId first = whole_site(own_, end(0)) < whole_site(own_, end(1)) ? end(0) : end(1);
      site_to_rank[middle] = site_to_rank[first];
      site_to_keeper_[middle] = site_to_keeper_[first];
    }
  }
}

/// For the corners alone, or for all the sites.
Fetcher Handover::site_fetcher(SiteId count, std::size_t old_count) const {
  std::vector<ElementNode> uses(count);
  const int per_element = own_.facets.list.empty() ? corners_per_element(own_) : nodes_per_element(own_);
  for (ElementId element = 0; element < own_.element_count(); ++element) {
    for (int node = 0; node < per_element; ++node) uses[site_of(own_, {element, node})] = {element, node};
  }
  return fetcher(
      count, [&](SiteId site) { return uses[site]; }, [&](SiteId site) { return node_key(own_, uses[site]); },
      old_count, [&](std::int32_t key) { return site_of(old_, node_with(old_, key)); });
}

void Handover::take_element_tables() {
  part_.mesh.colors = {elements_->rows_of(old_.part->mesh.colors.of), old_.part->mesh.colors.count};
  const auto take = [&](auto... tables) { ((own_.*tables = elements_->rows_of(old_.*tables)), ...); };
  take(&Problem::element_to_material, &Problem::graded, &Problem::scaled_density, &Problem::initial_stress,
       &Problem::solid_stress);
  own_.contact.element_to_roles = elements_->rows_of(old_.contact.element_to_roles);
}

void Handover::take_facet_tables() {
  part_.ids.facets = facets_->rows_of(old_.part->ids.facets);
  own_.facet_to_law = facets_->rows_of(old_.facet_to_law);
  own_.facet_strength = facets_->rows_of(old_.facet_strength);
  const auto elements =
      facets_->values([&](FacetId id) -> std::uint8_t { return old_.facets.list[id].interior() ? 2 : 1; });
  for (FacetId id = 0; id < own_.facets.count(); ++id) {
    if (elements[id] == 2 && !own_.facets.list[id].interior()) own_.facet_to_law[id] = kEndOfPart;
  }
  for (const auto& [id, notch] : facets_->items_of(old_.contact.closed_notches, std::mem_fn(&ClosedNotch::facet))) {
    if (own_.facet_to_law[id] == kNotch) own_.contact.closed_notches.push_back({id, notch.friction});
  }
}

void Handover::take_site_tables() {
  part_.ids.sites = sites_->rows_of(old_.part->ids.sites);
  const Fetcher& heated = own_.is_solid() ? *corners_ : *sites_;
  const std::vector<double> none;
  const auto& fields = old_.heating.temperature_change;
  for (std::size_t k = 0; k < own_.heating.times.size(); ++k)
    own_.heating.temperature_change.push_back(heated.rows_of(fields.empty() ? none : fields[k]));
  own_.heating.initial = heated.rows_of(old_.heating.initial);

  std::vector<Listed<SupportBoxes::mapped_type>> boxes;
  for (const auto& [corner, box] : old_.part->support_boxes) boxes.push_back({corner, box});
  for (const auto& [corner, box] : corners_->items_of(boxes, [](const auto& entry) { return entry.id; }))
    part_.support_boxes[corner] = box.item;
}

void Handover::take_drives() {
  const auto at_node = [](auto& item) -> auto& { return item.at.element; };
  const auto on_element = [](auto& item) -> auto& { return item.element; };
  const auto any = [](std::int32_t /*place*/) { return true; };
  take_list(*this, *elements_, &Problem::supports, &WholeIds::supports, *hand_, at_node, at_node, any);
  take_list(*this, *elements_, &Problem::loads, &WholeIds::loads, *hand_, at_node, at_node, any);
  take_list(*this, *elements_, &Problem::pressures, &WholeIds::pressures, *hand_, on_element, on_element, any);
  take_list(*this, *elements_, &Problem::probes, &WholeIds::probes, *hand_, on_element, on_element,
            [&](ElementId element) { return owns_element(own_, element); });
  take_list(
      *this, *sites_, &Problem::dashpots, &WholeIds::dashpots, *hand_, at_node,
      [&](const Dashpot& dashpot) { return site_of(old_, dashpot.at); },
      [&](SiteId site) { return !part_.mesh.is_ghost(site); });
}

}  // namespace cleave::ranks
