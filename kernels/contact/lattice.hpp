#pragma once

#include <algorithm>

#include "kernels/contact/integers.hpp"

// The search needs places only roughly, so it rounds them to a fine square lattice. Its coordinates wrap around, and a
// piece may fly any distance. Pieces that lie a whole turn apart then seem near, which only lists a few idle pairs.
namespace cleave::contact {

struct alignas(8) LatticePoint {
  static constexpr std::uint32_t kLost = 1U << 31;

  std::uint32_t x, y;

  /// `place` is in the lattice's units.
  static CLEAVE_HD LatticePoint nearest(Vec2 place) {
    // Adding this leaves the whole number in the low bits.
    const auto wrapped = [](double units) {
      return static_cast<std::uint32_t>(bits_as<std::uint64_t>(units + 0x3p51));
    };
    if (!(std::fabs(place.x) + std::fabs(place.y) < 0x1p51)) return {kLost, kLost};
    return {wrapped(place.x), wrapped(place.y)};
  }

  /// As in an unstable run.
  [[nodiscard]] CLEAVE_HD bool is_lost() const { return x == kLost && y == kLost; }

  friend CLEAVE_HD RoughVec2 operator-(LatticePoint a, LatticePoint b) {
    return {static_cast<float>(static_cast<std::int32_t>(a.x - b.x)),
            static_cast<float>(static_cast<std::int32_t>(a.y - b.y))};
  }
};

/// A float's error in a distance from a segment is under this share of the segment's width plus its height.
inline constexpr float kLatticeRounding = 0x1p-18F;

struct LatticeBox {
  static constexpr std::uint32_t kEndless = 1U << 30;

  LatticePoint low;
  std::uint32_t width, height;

  static CLEAVE_HD LatticeBox around(LatticePoint a, LatticePoint b, LatticePoint c) {
    const auto span = [](std::uint32_t& low, std::uint32_t second, std::uint32_t third) {
      const auto to_second = static_cast<std::int32_t>(second - low), to_third = static_cast<std::int32_t>(third - low);
      const std::int32_t lower = std::min(to_second, to_third), higher = std::max(to_second, to_third);
      const auto least = static_cast<std::uint32_t>(std::min(lower, 0));
      const std::uint32_t size = static_cast<std::uint32_t>(std::max(higher, 0)) - least;
      low += least;
      return size < kEndless ? size : kEndless;
    };
    const bool is_lost = a.is_lost();
    const std::uint32_t width = span(a.x, b.x, c.x), height = span(a.y, b.y, c.y);
    return {a, is_lost ? kEndless : width, height};
  }

  [[nodiscard]] CLEAVE_HD std::uint32_t size() const { return width > height ? width : height; }
  [[nodiscard]] CLEAVE_HD LatticePoint center() const { return {low.x + width / 2, low.y + height / 2}; }

  [[nodiscard]] CLEAVE_HD LatticeBox with_rim(std::uint32_t rim) const {
    return {{low.x - rim, low.y - rim}, width + 2 * rim, height + 2 * rim};
  }

  /// The rim that holds all that is found to lie within `range` of a line in it.
  [[nodiscard]] CLEAVE_HD std::uint32_t rim_for(float range) const {
    return static_cast<std::uint32_t>(mul_add(4 * kLatticeRounding, static_cast<float>(size()) + range, range + 1));
  }
};

}  // namespace cleave::contact
