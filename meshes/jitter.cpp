#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "meshes/reshape.hpp"
#include "topology/core/random.hpp"
#include "topology/facets.hpp"
#include "topology/layout/coloring.hpp"

namespace cleave {
namespace {

/// Every triangle keeps this share of its least height, which is what sets the stable time step.
constexpr double kHeightKept = 0.4;
constexpr int kHalvings = 6;
/// Keeps the shifts unrelated to anything else that is drawn from the same seed.
constexpr std::uint64_t kJitterStream = 0x6a6974746572;

std::vector<bool> find_fixed_sites(const Mesh& mesh, const std::vector<Edge>& pinned) {
  std::vector<bool> fixed(mesh.points.size());
  const auto fix = [&](Edge edge) { fixed[edge[0]] = fixed[edge[1]] = true; };
  const Facets facets = find_facets(mesh);
  for (const Facet& facet : facets.list) {
    const auto differs = [&](const CellArray& array) {
      return array.values[facet.element[0]] != array.values[facet.element[1]];
    };
    if (!facet.interior() || std::ranges::any_of(mesh.cell_arrays, differs)) fix(facet_corners(mesh, facet));
  }
  std::vector<const Group*> member_of(mesh.triangles.size());
  for (const Group& group : mesh.groups) {
    for (const SiteId site : group.points) fixed[site] = true;
    std::ranges::for_each(group.edges, fix);
    for (const ElementId element : group.elements) member_of[element] = &group;
    for (const ElementId element : group.elements) {
      for (const FacetId id : facets.element_to_facets[element]) {
        const Facet& facet = facets.list[id];
        const bool border = facet.interior() && member_of[facet.element[0]] != member_of[facet.element[1]];
        if (border) fix(facet_corners(mesh, facet));
      }
    }
  }
  std::ranges::for_each(mesh.seams, fix);
  std::ranges::for_each(pinned, fix);
  return fixed;
}

/// Negative if the triangle is inverted.
double least_height(const Mesh& mesh, ElementId element) {
  const Vec2 ab = mesh.corner(element, 1) - mesh.corner(element, 0);
  const Vec2 ac = mesh.corner(element, 2) - mesh.corner(element, 0);
  return cross(ab, ac) / std::sqrt(std::max({dot(ab, ab), dot(ac, ac), dot(ac - ab, ac - ab)}));
}

/// Uniform in the unit disc.
Vec2 draw_shift(std::uint64_t seed, SiteId site) {
  for (std::uint64_t item = static_cast<std::uint64_t>(site) << 32;; item += 2) {
    const Vec2 shift{2.0 * uniform_draw(seed, item) - 1.0, 2.0 * uniform_draw(seed, item + 1) - 1.0};
    if (dot(shift, shift) <= 1.0) return shift;
  }
}

}  // namespace

void jitter(Mesh& mesh, double fraction, std::uint64_t seed, const std::vector<Edge>& pinned) {
  if (!(fraction >= 0.0 && fraction <= 1.0)) {
    throw InputError({}, "mesh.jitter", fmt::format("{} is out of range", fraction),
                     "Use a value from 0 to 1, such as 0.2");
  }
  if (fraction == 0.0) return;
  const std::vector<bool> fixed = find_fixed_sites(mesh, pinned);
  const auto site_to_elements = elements_at_corners(mesh);
  std::vector<double> height_floor(mesh.triangles.size());
  std::vector<double> shortest_edge(mesh.points.size(), std::numeric_limits<double>::max());
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    height_floor[element] = kHeightKept * least_height(mesh, element);
    // Around a site that may move, each edge starts there in one of its two triangles.
    for (int k = 0; k < 3; ++k) {
      double& shortest = shortest_edge[mesh.triangles[element][k]];
      shortest = std::min(shortest, norm(mesh.corner(element, next_corner(k)) - mesh.corner(element, k)));
    }
  }

  const auto sound = [&](ElementId element) { return least_height(mesh, element) >= height_floor[element]; };
  for (SiteId site = 0; site < site_to_elements.count(); ++site) {
    if (fixed[site]) continue;
    const Vec2 home = mesh.points[site];
    Vec2 shift = (fraction * shortest_edge[site]) * draw_shift(seed ^ kJitterStream, site);
    for (int attempt = 0; attempt <= kHalvings; ++attempt, shift = 0.5 * shift) {
      mesh.points[site] = home + shift;
      if (std::ranges::all_of(site_to_elements[site], sound)) break;
      mesh.points[site] = home;
    }
  }
}

}  // namespace cleave
