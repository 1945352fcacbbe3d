#include "outputs/fragment_sizes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "topology/core/elementary.hpp"

namespace cleave {
namespace {

bool has_size(const Fragment& fragment) {
  const double size = fragment.area + fragment.volume;
  return std::isfinite(size) && size > 0;
}

}  // namespace

double fragment_diameter(const Fragment& fragment) {
  if (fragment.volume > 0) return portable::pow(6 / std::numbers::pi * fragment.volume, 1.0 / 3);
  return 2 * std::sqrt(fragment.area / std::numbers::pi);
}

std::vector<SizeClass> size_distribution(std::span<const Fragment> fragments) {
  double smallest = std::numeric_limits<double>::infinity();
  double largest = 0;
  std::int64_t count = 0;
  for (const Fragment& fragment : fragments) {
    if (!has_size(fragment)) continue;
    smallest = std::min(smallest, fragment_diameter(fragment));
    largest = std::max(largest, fragment_diameter(fragment));
    ++count;
  }
  if (count == 0) return {};

  // Halving the classes takes only square roots, which, unlike pow, every machine rounds alike.
  std::vector<SizeClass> classes{{.from = smallest, .to = largest}};
  constexpr std::int64_t kMostClasses = 32;
  const bool all_alike = largest < smallest * (1 + 1e-9);
  while (!all_alike && std::ssize(classes) < kMostClasses && std::ssize(classes) * std::ssize(classes) < 2 * count) {
    std::vector<SizeClass> halves;
    for (const SizeClass& whole : classes) {
      const double middle = std::sqrt(whole.from * whole.to);
      halves.push_back({.from = whole.from, .to = middle});
      halves.push_back({.from = middle, .to = whole.to});
    }
    classes.swap(halves);
  }

  for (const Fragment& fragment : fragments) {
    if (!has_size(fragment)) continue;
    const double diameter = fragment_diameter(fragment);
    const auto own = std::partition_point(classes.begin(), classes.end() - 1,
                                          [&](const SizeClass& size) { return size.to <= diameter; });
    ++own->count;
    own->mass += fragment.mass;
  }
  double mass = 0;
  for (const SizeClass& size : classes) mass += size.mass;
  std::int64_t count_so_far = 0;
  double mass_so_far = 0;
  for (SizeClass& size : classes) {
    count_so_far += size.count;
    mass_so_far += size.mass;
    size.count_passing = static_cast<double>(count_so_far) / static_cast<double>(count);
    size.mass_passing = mass_so_far / mass;
  }
  return classes;
}

}  // namespace cleave
