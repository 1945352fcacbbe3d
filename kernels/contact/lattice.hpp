#pragma once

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
  static constexpr std::uint32_t kEndless = UINT32_MAX;

  LatticePoint low;
  std::uint32_t width, height;

  /// Holds all that is found to lie within `margin` of the lines between three points.
  static CLEAVE_HD LatticeBox around(LatticePoint a, LatticePoint b, LatticePoint c, float margin) {
    const RoughVec2 to_b = b - a, to_c = c - a;
    const auto least = [](float u, float v) { return smaller(smaller(u, v), 0.0F); };
    const RoughVec2 before{-least(to_b.x, to_c.x), -least(to_b.y, to_c.y)};
    const RoughVec2 size = before - RoughVec2{least(-to_b.x, -to_c.x), least(-to_b.y, -to_c.y)};
    const float rim = mul_add(2 * kLatticeRounding, size.x + size.y + margin, margin + 2);
    if (a.is_lost() || b.is_lost() || c.is_lost() || !(size.x + size.y + rim < 0x1p30F)) return {a, kEndless, kEndless};
    const auto units = [](float length) { return static_cast<std::uint32_t>(length); };
    return {
        {a.x - units(before.x + rim), a.y - units(before.y + rim)}, units(size.x + 2 * rim), units(size.y + 2 * rim)};
  }
};

}  // namespace cleave::contact
