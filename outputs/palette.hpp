#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "outputs/snapshot.hpp"

namespace cleave {

/// Red, green and blue from 0 to 255.
using Rgb = std::array<float, 3>;

/// From compression through zero to tension; all light enough for dark cracks to stand out.
inline constexpr std::array<Rgb, 5> kStressColors{
    {{108, 163, 212}, {184, 219, 235}, {240, 238, 230}, {250, 182, 104}, {217, 72, 48}}};
inline constexpr std::array<Rgb, 4> kSpeedColors{{{240, 238, 230}, {170, 216, 214}, {104, 164, 216}, {104, 98, 196}}};
/// From the first facet that broke to the last. None is near the notches' purple.
inline constexpr std::array<Rgb, 5> kTimeColors{
    {{222, 62, 48}, {250, 156, 66}, {248, 226, 120}, {116, 204, 164}, {72, 146, 222}}};
/// For fragments and materials.
inline constexpr std::array<Rgb, 11> kPieceColors{{{158, 196, 228},
                                                   {250, 196, 138},
                                                   {166, 214, 168},
                                                   {240, 164, 160},
                                                   {198, 180, 222},
                                                   {246, 228, 150},
                                                   {146, 210, 208},
                                                   {240, 190, 214},
                                                   {208, 184, 160},
                                                   {204, 222, 146},
                                                   {196, 202, 214}}};
inline constexpr Rgb kBackgroundColor{255, 255, 255};
inline constexpr Rgb kOutlineColor{70, 80, 96};
inline constexpr Rgb kCrackColor{16, 20, 30};
inline constexpr Rgb kNotchColor{122, 31, 162};
inline constexpr Rgb kOverlapColor{0, 158, 84};
inline constexpr Rgb kObstacleColor{160, 167, 178};
inline constexpr Rgb kNotFiniteColor{255, 0, 200};

inline Rgb mix(const Rgb& from, const Rgb& to, float fraction) {
  return {from[0] + fraction * (to[0] - from[0]), from[1] + fraction * (to[1] - from[1]),
          from[2] + fraction * (to[2] - from[2])};
}

/// Of a value from 0 to 255.
inline std::uint8_t nearest_byte(float value) { return static_cast<std::uint8_t>(static_cast<int>(2 * value + 1) / 2); }

struct ValueRange {
  double low = 0;
  double high = 0;

  /// From 0 to 1.
  [[nodiscard]] float place_of(double value) const {
    return high > low ? static_cast<float>(std::clamp((value - low) / (high - low), 0.0, 1.0)) : 0.5F;
  }
};

/// Gives colors to the values of a quantity.
struct ColorScale {
  /// Zero stress is neutral, and equal tension and compression are equally strong. The others span their colors.
  enum class Quantity { kStress, kTemperature, kPlasticStrain, kBreakingTime };

  ValueRange range;
  Quantity quantity = Quantity::kStress;

  [[nodiscard]] bool is_stress() const { return quantity == Quantity::kStress; }
  [[nodiscard]] Rgb color_of(double value) const;
  [[nodiscard]] const char* title() const;
};

struct BodyRaster;

/// The scale for Frame::shading. That of a stress leaves out the extremes, which a crack tip would otherwise set, and
/// takes in zero, so that round-off in a uniform stress is not spread over all the colors.
ColorScale shading_scale(const Frame& frame, const BodyRaster& body);
/// From zero, and without the extremes.
ValueRange speed_range(const BodyRaster& body);
/// Up to the greatest, since yielding may be confined to a few pixels.
ValueRange plastic_strain_range(const BodyRaster& body);

}  // namespace cleave
