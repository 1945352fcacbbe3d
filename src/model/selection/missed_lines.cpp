#include "src/model/selection/missed_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleave {

std::string how_to_embed(const Draft& draft) {
  const Entry table = *draft.root.find("mesh");
  if (!table.has("size") || !table.has("element_size")) return "";
  return "An irregular rectangle has facets along a line only if mesh.embed lists it, as [[[x0, y0], [x1, y1]]]. ";
}

void warn_of_scattered_facets(Draft& draft, const Entry& where, const std::vector<FacetId>& facets) {
  const std::string cure = how_to_embed(draft);
  if (cure.empty()) return;
  const Problem& problem = draft.problem;
  std::vector<int> site_to_count(problem.mesh.points.size());
  const auto corners = [&](FacetId facet) { return facet_corners(problem.mesh, problem.facets.list[facet]); };
  for (const FacetId facet : facets) {
    for (const SiteId site : corners(facet)) ++site_to_count[site];
  }
  // A chain has two ends, however long it is.
  const auto ends = std::ranges::count(site_to_count, 1);
  if (ends <= 2 || 2 * ends <= std::ssize(facets)) return;
  draft.warn(where, fmt::format("the {} facets that it selects are scattered, with {} loose ends. {}Add that key",
                                facets.size(), ends, cure));
}

}  // namespace cleave
