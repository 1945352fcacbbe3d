#include "topology/layout/coloring.hpp"

#include <algorithm>
#include <bit>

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
  constexpr int kMaskedColors = 32;
  std::vector<std::uint32_t> corner_to_mask(mesh.points.size());  // a bit for each of the first colors that it has
  std::vector<ElementId> denied_to(kMaskedColors, kNone);         // for each color, so that any valence works
  const auto first_free_by_search = [&](ElementId element) {
    for (const SiteId corner : mesh.triangles[element]) {
      for (const ElementId neighbor : corner_to_elements[corner]) {
        if (neighbor >= element) break;
        denied_to[colors.of[neighbor]] = element;
      }
    }
    std::int32_t color = kMaskedColors;
    while (color < std::ssize(denied_to) && denied_to[color] == element) ++color;
    if (color == std::ssize(denied_to)) denied_to.push_back(kNone);
    return color;
  };
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    const auto [a, b, c] = mesh.triangles[element];
    std::int32_t color = std::countr_one(corner_to_mask[a] | corner_to_mask[b] | corner_to_mask[c]);
    if (color == kMaskedColors) {
      color = first_free_by_search(element);
    } else {
      for (const SiteId corner : {a, b, c}) corner_to_mask[corner] |= 1U << color;
    }
    colors.count = std::max(colors.count, color + 1);
    colors.of[element] = color;
  }
  return colors;
}

}  // namespace cleave
