#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "outputs/viewport.hpp"
#include "topology/core/parallel.hpp"

// Threads share a picture by bands of rows, so each pixel is painted in the same order by any number of them.

namespace cleave {

/// Some rows or columns of pixels. There are none if `last` is before `first`.
struct PixelRange {
  int first = 0, last = -1;

  [[nodiscard]] bool is_empty() const { return last < first; }
  [[nodiscard]] bool meets(PixelRange other) const {
    return std::max(first, other.first) <= std::min(last, other.last);
  }

  /// Those whose middles lie between two coordinates. One that is not a number leaves none.
  [[nodiscard]] PixelRange between(double low, double high) const {
    return {static_cast<int>(std::ceil(larger(first, smaller(low - 0.5, last + 1)))),
            static_cast<int>(std::floor(smaller(last, larger(high - 0.5, first - 1))))};
  }
};

inline PixelRange all_rows(const Viewport& view) { return {0, view.height - 1}; }
inline PixelRange all_columns(const Viewport& view) { return {0, view.width - 1}; }

/// Calls `paint(item, band)` for each band that the item's rows meet. Within a band the items come in order.
template <class Paint>
void paint_in_bands(const Viewport& view, std::span<const PixelRange> item_to_rows, const Paint& paint) {
  constexpr std::size_t kWorthSharing = 50'000;
  constexpr int kBandsPerThread = 4;
  const int threads = omp_get_max_threads();
  const int bands = threads > 1 && item_to_rows.size() > kWorthSharing ? kBandsPerThread * threads : 1;
  parallel_for(bands, 1, [&](int k) {
    const PixelRange band{k * view.height / bands, (k + 1) * view.height / bands - 1};
    for (std::size_t item = 0; item < item_to_rows.size(); ++item) {
      if (item_to_rows[item].meets(band)) paint(item, band);
    }
  });
}

}  // namespace cleave
