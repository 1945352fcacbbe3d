#include "topology/solid/tet_layout.hpp"

#include <algorithm>

#include "topology/core/parallel.hpp"
#include "topology/core/permutation.hpp"
#include "topology/layout/coloring.hpp"

namespace cleave::solids {
namespace {

/// Puts two zeros after each of 21 bits.
std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 32) & 0x1f00000000ffffULL;
  bits = (bits | bits << 16) & 0x1f0000ff0000ffULL;
  bits = (bits | bits << 8) & 0x100f00f00f00f00fULL;
  bits = (bits | bits << 4) & 0x10c30c30c30c30c3ULL;
  return (bits | bits << 2) & 0x1249249249249249ULL;
}

/// By their centroids, along Morton's curve.
std::vector<ElementId> elements_along_curve(const TetMesh& mesh, const Cube& around) {
  std::vector<std::uint64_t> codes(mesh.tetrahedra.size());
  parallel_for(mesh.element_count(), [&](ElementId element) {
    const Vec3 cell = 0x1fffff / around.size * (mesh.centroid(element) - around.low);
    for (int axis = 0; axis < 3; ++axis)
      codes[element] |= spread_bits(static_cast<std::uint64_t>(positive_part(cell[axis]))) << axis;
  });
  constexpr int kCoarseBits = 12;
  auto cells = sort_into_buckets<ElementId>(1 << kCoarseBits, [&](auto put) {
    for (ElementId element = 0; element < mesh.element_count(); ++element)
      put(static_cast<std::int32_t>(codes[element] >> (63 - kCoarseBits)), element);
  });
  parallel_for(cells.count(), 64, [&](std::int32_t cell) {
    std::ranges::sort(std::span(cells.items).subspan(cells.first[cell], cells.size(cell)), {},
                      [&](ElementId element) { return std::pair(codes[element], element); });
  });
  return std::move(cells.items);
}

/// Returns how many have no ghost.
ElementId put_border_last(const TetMesh& mesh, const MeshPart& part, std::vector<ElementId>& elements) {
  const auto border = std::ranges::stable_partition(elements, [&](ElementId element) {
    return std::ranges::none_of(mesh.tetrahedra[element], [&](SiteId corner) { return part.is_ghost(corner); });
  });
  return static_cast<ElementId>(border.begin() - elements.begin());
}

/// In order of first use.
void number_sites(const TetMesh& mesh, int nodes, const MeshPart* part, Layout& layout) {
  Numbering& numbering = layout.numbering;
  numbering.input_to_site.assign(mesh.site_count, kNone);
  layout.element_to_sites.resize(nodes * mesh.tetrahedra.size());
  const auto kind_of = [&](SiteId site) {
    return part != nullptr && part->is_ghost(site) ? 2 : site < std::ssize(mesh.points) ? 0 : 1;
  };
  std::array<SiteId, 3> next{};
  for (SiteId site = 0; site < mesh.site_count; ++site) ++next[kind_of(site)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
  layout.first_ghost = next.back();
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    for (int node = 0; node < nodes; ++node) {
      const SiteId input = mesh.site(numbering.element_to_input[element], node);
      SiteId& site = numbering.input_to_site[input];
      if (site == kNone) site = next[kind_of(input)]++;
      layout.element_to_sites[nodes * element + node] = site;
    }
  }
  numbering.site_to_input = inverse_permutation(numbering.input_to_site);
}

void list_incidences(SiteId site_count, int nodes, Layout& layout) {
  auto at_sites = sort_into_buckets<std::int32_t>(site_count, [&](auto put) {
    for (std::int32_t incidence = 0; incidence < std::ssize(layout.element_to_sites); ++incidence)
      put(layout.element_to_sites[incidence], incidence);
  });
  parallel_for(site_count, 1024, [&](SiteId site) {
    std::ranges::sort(std::span(at_sites.items).subspan(at_sites.first[site], at_sites.size(site)), {},
                      [&](std::int32_t incidence) { return layout.element_to_color[incidence / nodes]; });
  });
  layout.sites.reserve(at_sites.first.size());
  for (const std::int32_t first : at_sites.first) layout.sites.push_back({first, 0});
  layout.incidences = std::move(at_sites.items);
}

void number_facets(const TetMesh& mesh, const std::vector<Facet>& facets, Layout& layout) {
  Numbering& numbering = layout.numbering;
  std::vector<FacetId> input_to_facet(facets.size(), kNone);
  numbering.facet_to_input.reserve(facets.size());
  layout.element_to_facets.resize(mesh.tetrahedra.size());
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    for (int side = 0; side < kSides; ++side) {
      const FacetId input = mesh.element_to_facets[numbering.element_to_input[element]][side];
      if (input_to_facet[input] == kNone) {
        input_to_facet[input] = static_cast<FacetId>(numbering.facet_to_input.size());
        numbering.facet_to_input.push_back(input);
      }
      layout.element_to_facets[element][side] = input_to_facet[input];
    }
  }
  layout.facets.resize(facets.size());
  parallel_for(facets.size(), [&](std::size_t id) {
    Facet& facet = layout.facets[id] = facets[numbering.facet_to_input[id]];
    for (ElementId& element : facet.element) element = element == kNone ? kNone : numbering.input_to_element[element];
  });
}

/// Calls `visit(facet, point, slot)` for each interior facet at a site, with the slot of its face 0.
template <class Visit>
void for_each_spoke(const Layout& layout, int order, SiteId site, const Visit& visit) {
  const int nodes = element_nodes(order);
  const std::int32_t first = layout.sites[site].first_incidence;
  for (std::int32_t place = first; place < layout.sites[site + 1].first_incidence; ++place) {
    const ElementId element = layout.incidences[place] / nodes;
    const int node = layout.incidences[place] % nodes;
    for (int side = 0; side < kSides; ++side) {
      if (side == edge_end(node, 0) || side == edge_end(node, 1)) continue;
      const FacetId id = layout.element_to_facets[element][side];
      if (!layout.facets[id].interior() || layout.facets[id].element[0] != element) continue;
      int point = 0;
      while (side_node(side, point) != node) ++point;
      visit(id, point, static_cast<Slot>(place - first));
    }
  }
}

void list_spokes(int order, Layout& layout) {
  const auto site_count = static_cast<SiteId>(layout.sites.size() - 1);
  std::vector<Slot> incidence_to_slot(layout.incidences.size());
  std::vector<std::int32_t> counts(site_count);
  parallel_for(site_count, 1024, [&](SiteId site) {
    const std::int32_t first = layout.sites[site].first_incidence;
    for (std::int32_t place = first; place < layout.sites[site + 1].first_incidence; ++place)
      incidence_to_slot[layout.incidences[place]] = static_cast<Slot>(place - first);
    for_each_spoke(layout, order, site, [&](FacetId /*id*/, int /*point*/, Slot /*slot*/) { ++counts[site]; });
  });
  for (SiteId site = 0; site < site_count; ++site)
    layout.sites[site + 1].first_spoke = layout.sites[site].first_spoke + counts[site];
  layout.spokes.resize(layout.sites.back().first_spoke);
  parallel_for(site_count, 1024, [&](SiteId site) {
    std::int32_t place = layout.sites[site].first_spoke;
    for_each_spoke(layout, order, site, [&](FacetId id, int point, Slot slot) {
      const Facet& facet = layout.facets[id];
      const std::int32_t across = element_nodes(order) * facet.element[1] + facet_node(facet, 1, point);
      layout.spokes[place++] = {Spoke::pack(id, point), {slot, incidence_to_slot[across]}};
    });
  });
}

}  // namespace

Slot Layout::slot_of(std::int32_t incidence) const {
  const auto first = incidences.begin() + sites[element_to_sites[incidence]].first_incidence;
  return static_cast<Slot>(std::find(first, incidences.end(), incidence) - first);
}

Cube cube_around(const std::vector<Vec3>& points) {
  Cube cube{};
  for (double Vec3::*axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const auto [least, most] = std::ranges::minmax(points, {}, axis);
    cube.low.*axis = least.*axis;
    cube.size = larger(cube.size, most.*axis - least.*axis);
  }
  return cube;
}

Layout lay_out(const TetMesh& mesh, const std::vector<Facet>& facets, int order, bool with_facets, const MeshPart* part,
               bool keeps_order) {
  auto coloring = start_aside(std::min(omp_get_max_threads() - 1, 1), [&] {
    if (part != nullptr) return part->colors;
    return color_elements(mesh.tetrahedra, elements_at_corners(mesh.tetrahedra, mesh.points.size()));
  });
  Layout layout;
  Numbering& numbering = layout.numbering;
  numbering.element_to_input = elements_along_curve(mesh, part != nullptr ? part->around : cube_around(mesh.points));
  if (part == nullptr) {
    layout.inner_elements = mesh.element_count();
  } else if (!keeps_order) {
    layout.inner_elements = put_border_last(mesh, *part, numbering.element_to_input);
  }
  numbering.input_to_element = inverse_permutation(numbering.element_to_input);
  number_sites(mesh, element_nodes(order), part, layout);
  if (with_facets) number_facets(mesh, facets, layout);

  const Labels colors = coloring.get();
  layout.colors = colors.count;
  layout.element_to_color.resize(colors.of.size());
  parallel_for(colors.of.size(),
               [&](std::size_t k) { layout.element_to_color[k] = colors.of[numbering.element_to_input[k]]; });
  list_incidences(mesh.site_count, element_nodes(order), layout);
  if (with_facets) list_spokes(order, layout);
  return layout;
}

}  // namespace cleave::solids
