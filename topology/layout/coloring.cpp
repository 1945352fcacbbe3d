#include "topology/layout/coloring.hpp"

namespace cleave {

Buckets<ElementId> elements_at_corners(const Mesh& mesh) {
  return sort_into_buckets<ElementId>(mesh.points.size(), [&](auto put) {
    for (ElementId element = 0; element < mesh.element_count(); ++element) {
      for (const SiteId corner : mesh.triangles[element]) put(corner, element);
    }
  });
}

Labels color_elements(const Mesh& mesh, const Buckets<ElementId>& corner_to_elements) {
  Labels colors{.of = std::vector<std::int32_t>(mesh.triangles.size())};
  std::vector<ElementId> denied_to;  // for each color; a list rather than a mask, so that any valence works
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    for (const SiteId corner : mesh.triangles[element]) {
      for (const ElementId neighbor : corner_to_elements[corner]) {
        if (neighbor >= element) break;
        denied_to[colors.of[neighbor]] = element;
      }
    }
    std::int32_t color = 0;
    while (color < colors.count && denied_to[color] == element) ++color;
    if (color == colors.count) {
      denied_to.push_back(kNone);
      ++colors.count;
    }
    colors.of[element] = color;
  }
  return colors;
}

}  // namespace cleave
