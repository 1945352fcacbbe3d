#include "topology/layout/coloring.hpp"

#include <algorithm>
#include <bit>

namespace cleave {

template <std::size_t kCorners>
Buckets<ElementId> elements_at_corners(const std::vector<std::array<SiteId, kCorners>>& elements, std::size_t points) {
  return sort_into_buckets<ElementId>(points, [&](auto put) {
    for (ElementId element = 0; element < std::ssize(elements); ++element) {
      for (const SiteId corner : elements[element]) put(corner, element);
    }
  });
}

template <std::size_t kCorners>
Labels color_elements(const std::vector<std::array<SiteId, kCorners>>& elements,
                      const Buckets<ElementId>& corner_to_elements) {
  Labels colors{.of = std::vector<std::int32_t>(elements.size())};
  constexpr int kMaskedColors = 64;
  std::vector<std::uint64_t> corner_to_mask(corner_to_elements.count());  // a bit for each of its first colors
  std::vector<ElementId> denied_to(kMaskedColors, kNone);                 // for each color, so that any valence works
  const auto first_free_by_search = [&](ElementId element) {
    for (const SiteId corner : elements[element]) {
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
  for (ElementId element = 0; element < std::ssize(elements); ++element) {
    std::uint64_t taken = 0;
    for (const SiteId corner : elements[element]) taken |= corner_to_mask[corner];
    std::int32_t color = std::countr_one(taken);
    if (color == kMaskedColors) {
      color = first_free_by_search(element);
    } else {
      for (const SiteId corner : elements[element]) corner_to_mask[corner] |= std::uint64_t{1} << color;
    }
    colors.count = std::max(colors.count, color + 1);
    colors.of[element] = color;
  }
  return colors;
}

template Buckets<ElementId> elements_at_corners(const std::vector<std::array<SiteId, 3>>&, std::size_t);
template Buckets<ElementId> elements_at_corners(const std::vector<std::array<SiteId, 4>>&, std::size_t);
template Labels color_elements(const std::vector<std::array<SiteId, 3>>&, const Buckets<ElementId>&);
template Labels color_elements(const std::vector<std::array<SiteId, 4>>&, const Buckets<ElementId>&);

}  // namespace cleave
