#include "topology/layout/stars.hpp"

#include <algorithm>

#include "topology/core/large_vector.hpp"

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

Buckets<Spoke> list_spokes(const Layout& layout, const Buckets<std::int32_t>& incidences) {
  const int nodes = nodes_per_element(layout.numbering.order);
  std::vector<Slot> slot(incidences.items.size());
  parallel_for(incidences.count(), [&](SiteId site) {
    Slot next = 0;
    for (const std::int32_t at : incidences[site]) slot[nodes * incidence_element(at) + incidence_node(at)] = next++;
  });
  // An interior facet starts at a corner for just one of its two elements, and its middle is counted on face 0.
  const auto for_each_spoke = [&](SiteId site, const auto& visit) {
    for (const std::int32_t at : incidences[site]) {
      const FacetId id = layout.element_to_facets[3 * incidence_element(at) + incidence_node(at) % 3];
      const Facet& facet = layout.facets[id];
      const int face = facet.element[0] == incidence_element(at) ? 0 : 1;
      const bool is_middle = incidence_node(at) >= 3;
      if (facet.interior() && !(is_middle && face == 1)) visit(id, facet, is_middle ? 2 : face);
    }
  };
  const auto count = [&](SiteId site) {
    int spokes = 0;
    for_each_spoke(site, [&](FacetId /*id*/, const Facet& /*facet*/, int /*point*/) { ++spokes; });
    return spokes;
  };
  const auto fill = [&](SiteId site, std::span<Spoke> spokes) {
    auto next = spokes.begin();
    for_each_spoke(site, [&](FacetId id, const Facet& facet, int point) {
      const auto slot_on = [&](int face) {
        return slot[nodes * facet.element[face] + facet_node(facet.side[face], face, point)];
      };
      *next++ = {Spoke::pack(id, point), {slot_on(0), slot_on(1)}};
    });
    if (spokes.size() > 1)
      std::ranges::sort(spokes, {}, [&](Spoke spoke) { return layout.numbering.facet_to_input[spoke.facet()]; });
  };
  return list_for_each_site<Spoke>(incidences.count(), count, fill);
}

}  // namespace cleave
