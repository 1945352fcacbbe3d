#include "topology/layout/stars.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "topology/core/large_vector.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

/// `count(site)` says how many items a site has, and `fill(site, items)` sets them.
template <class T, class Count, class Fill>
Buckets<T> list_for_each_site(SiteId sites, const Count& count, const Fill& fill) {
  Buckets<T> lists{.first = std::vector<std::int32_t>(sites + 1)};
  parallel_for(sites, [&](SiteId site) { lists.first[site + 1] = count(site); });
  std::partial_sum(lists.first.begin(), lists.first.end(), lists.first.begin());
  lists.items = large_vector<T>(lists.first.back());
  parallel_for(sites,
               [&](SiteId site) { fill(site, std::span(lists.items).subspan(lists.first[site], lists.size(site))); });
  return lists;
}

[[noreturn]] void refuse_second_turn(Vec2 corner) {
  throw InputError(
      {}, "mesh",
      fmt::format("the node at ({}, {}) has a full turn of triangles around it, and others that overlap them", corner.x,
                  corner.y),
      "Remove the triangles that overlap, or give them a node of their own");
}

}  // namespace

Buckets<std::int32_t> list_incidences(const Layout& layout, const Mesh& mesh, const Facets& facets,
                                      const Buckets<ElementId>& corner_to_elements, const Labels& colors) {
  const Numbering& numbering = layout.numbering;
  const SiteId corners = corner_to_elements.count();
  const auto count = [&](SiteId site) {
    const SiteId input = numbering.site_to_input[site];
    if (input < corners) return corner_to_elements.size(input);
    return facets.list[input - corners].interior() ? 2 : 1;
  };
  const auto fill = [&](SiteId site, std::span<std::int32_t> incidences) {
    const SiteId input = numbering.site_to_input[site];
    if (input >= corners) {
      const Facet& facet = facets.list[input - corners];
      const int swap = facet.interior() && colors.of[facet.element[1]] < colors.of[facet.element[0]] ? 1 : 0;
      for (int face = 0; face < std::ssize(incidences); ++face)
        incidences[face ^ swap] = make_incidence(numbering.input_to_element[facet.element[face]], 3 + facet.side[face]);
      return;
    }
    std::ranges::copy(corner_to_elements[input], incidences.begin());
    std::ranges::sort(incidences, {}, [&](ElementId element) { return colors.of[element]; });
    for (std::int32_t& entry : incidences)
      entry = make_incidence(numbering.input_to_element[entry], place_in_triangle(mesh.triangles[entry], input));
  };
  return list_for_each_site<std::int32_t>(static_cast<SiteId>(numbering.site_to_input.size()), count, fill);
}

Buckets<Spoke> list_spokes(const Layout& layout, const Mesh& mesh, const Buckets<std::int32_t>& incidences) {
  const int nodes = nodes_per_element(layout.numbering.order);
  std::vector<Slot> slot(incidences.items.size());
  parallel_for(incidences.count(), [&](SiteId site) {
    Slot next = 0;
    for (const std::int32_t at : incidences[site]) slot[nodes * incidence_element(at) + incidence_node(at)] = next++;
  });
  const auto facet_on = [&](std::int32_t at, int turns) {
    return layout.element_to_facets[3 * incidence_element(at) + (incidence_node(at) + turns) % 3];
  };
  const auto spoke_from = [&](std::int32_t at) -> Spoke {
    const FacetId id = facet_on(at, 0);
    const Facet& facet = layout.facets[id];
    const int point = incidence_node(at) >= 3 ? 2 : facet.element[0] == incidence_element(at) ? 0 : 1;
    const auto slot_on = [&](int face) {
      return slot[nodes * facet.element[face] + facet_node(facet.side[face], face, point)];
    };
    return {Spoke::pack(id, point), {slot_on(0), slot_on(facet.interior() ? 1 : 0)}};
  };
  const auto is_middle = [&](SiteId site) { return incidence_node(incidences[site][0]) >= 3; };
  const auto count = [&](SiteId site) { return incidences.size(site) - (is_middle(site) ? 1 : 0); };
  const auto fill = [&](SiteId site, std::span<Spoke> spokes) {
    const std::span<const std::int32_t> around = incidences[site];
    if (is_middle(site)) {
      std::ranges::fill(spokes, spoke_from(around[0]));
      return;
    }
    std::size_t listed = 0;
    const auto walk_from = [&](int start) {
      for (int at = start;; at = spokes[listed - 1].to()) {
        const Spoke spoke = spokes[listed++] = spoke_from(around[at]);
        if (spoke.to() == at || spoke.to() == start) return;
      }
    };
    for (int start = 0; start < std::ssize(around); ++start) {
      if (!layout.facets[facet_on(around[start], 2)].interior()) walk_from(start);
    }
    if (listed == 0) walk_from(0);
    if (listed < spokes.size()) refuse_second_turn(mesh.points[layout.numbering.site_to_input[site]]);
  };
  return list_for_each_site<Spoke>(incidences.count(), count, fill);
}

}  // namespace cleave
