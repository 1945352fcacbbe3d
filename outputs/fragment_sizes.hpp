#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "outputs/snapshot.hpp"

namespace cleave {

/// That of the circle with the fragment's area, or of the sphere with its volume.
double fragment_diameter(const Fragment& fragment);

/// The fragments with a diameter from `from` up to `to`; only the last class includes its upper bound.
struct SizeClass {
  double from = 0;
  double to = 0;
  std::int64_t count = 0;
  double mass = 0;
  double count_passing = 0;  // the fraction of all fragments that are in this class or a smaller one
  double mass_passing = 0;
};

/// Classes of equal ratio from the smallest diameter to the largest, smallest first.
std::vector<SizeClass> size_distribution(std::span<const Fragment> fragments);

}  // namespace cleave
