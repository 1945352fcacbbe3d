#include "outputs/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "outputs/raster.hpp"

namespace cleave {
namespace {

constexpr Rgb kBackground{255, 255, 255};
constexpr Rgb kOutlineColor{70, 80, 96};
constexpr std::array<Rgb, 11> kFragmentColors{{{158, 196, 228},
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

Rgb mix(const Rgb& from, const Rgb& to, float fraction) {
  return {from[0] + fraction * (to[0] - from[0]), from[1] + fraction * (to[1] - from[1]),
          from[2] + fraction * (to[2] - from[2])};
}

/// Leaves out the extremes, which a crack tip would otherwise set. Takes in zero, so that round-off in a uniform
/// stress is not spread over the whole scale.
StressRange robust_range(const Frame& frame, const BodyRaster& body) {
  if (frame.principal_stress.empty() && !frame.temperature.empty()) {
    // A temperature has no singular points, and its zero means nothing.
    const auto [low, high] = std::ranges::minmax(frame.temperature);
    return {low, std::max(high, low + 1e-4 * std::abs(low))};
  }
  constexpr std::size_t kEnoughSamples = 20'000;
  const std::size_t stride = body.element.size() / kEnoughSamples + 1;
  std::vector<float> samples;
  for (std::size_t pixel = 0; pixel < body.element.size(); pixel += stride) {
    const float stress = body.principal_stress[pixel];
    if (body.element[pixel] != BodyRaster::kOutside && std::isfinite(stress)) samples.push_back(stress);
  }
  if (samples.empty()) return {0, 0};
  const auto in_order = [&](std::ptrdiff_t place) {
    std::nth_element(samples.begin(), samples.begin() + place, samples.end());
    return static_cast<double>(samples[place]);
  };
  const std::ptrdiff_t left_out = std::ssize(samples) / 500;
  return {std::min(in_order(left_out), 0.0), std::max(in_order(std::ssize(samples) - 1 - left_out), 0.0)};
}

/// From 0 to 1.
float place_in(StressRange range, float stress) {
  if (range.high == range.low) return 0;
  return static_cast<float>(std::clamp((stress - range.low) / (range.high - range.low), 0.0, 1.0));
}

Rgb stress_color(StressRange range, float stress) {
  if (!std::isfinite(stress)) return kNotFiniteColor;
  const float place = place_in(range, stress) * (kStressColors.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), kStressColors.size() - 2);
  return mix(kStressColors[below], kStressColors[below + 1], place - static_cast<float>(below));
}

bool is_shattered(const Frame& frame, const BodyRaster& body) {
  std::size_t inside = 0;
  std::size_t in_lesser_fragments = 0;
  for (const std::int32_t element : body.element) {
    if (element == BodyRaster::kOutside) continue;
    ++inside;
    if (frame.fragment[element] >= 2) ++in_lesser_fragments;
  }
  return 10 * in_lesser_fragments > inside;
}

/// The layer of samples just outside the body.
bool is_outline(const BodyRaster& body, const Viewport& view, int column, int row) {
  if (column == 0 || row == 0 || column == view.width - 1 || row == view.height - 1) return false;
  const auto inside = [&](int right, int up) {
    return body.element[view.index(column + right, row + up)] != BodyRaster::kOutside;
  };
  return inside(-1, 0) || inside(1, 0) || inside(0, -1) || inside(0, 1);
}

std::uint8_t nearest_byte(float value) { return static_cast<std::uint8_t>(std::rint(value)); }

}  // namespace

CrackPicture draw_cracks(const Frame& frame) {
  constexpr int kSamplesPerSide = 2;
  const Viewport view = fit_viewport(frame.points, {.longest_side = 1600, .area = 1e6, .margin = 16});
  const Viewport fine = view.refined(kSamplesPerSide);
  const BodyRaster body = rasterize_body(frame, fine);
  const LineRaster lines = rasterize_lines(frame, view, 2.2);
  CrackPicture picture{.image = {.width = view.width, .height = view.height, .channels = 3},
                       .by_fragment = is_shattered(frame, body),
                       .range = robust_range(frame, body),
                       .stretch = view.scale.y / view.scale.x};

  const auto sample_color = [&](int column, int row) {
    const std::size_t sample = fine.index(column, row);
    const std::int32_t element = body.element[sample];
    if (element == BodyRaster::kOutside) return is_outline(body, fine, column, row) ? kOutlineColor : kBackground;
    if (picture.by_fragment) return kFragmentColors[frame.fragment[element] % kFragmentColors.size()];
    return stress_color(picture.range, body.principal_stress[sample]);
  };
  picture.image.bytes.reserve(3 * view.pixels());
  for (int row = 0; row < view.height; ++row) {
    for (int column = 0; column < view.width; ++column) {
      Rgb color{};
      for (int sample = 0; sample < kSamplesPerSide * kSamplesPerSide; ++sample) {
        const Rgb next = sample_color(kSamplesPerSide * column + sample % kSamplesPerSide,
                                      kSamplesPerSide * row + sample / kSamplesPerSide);
        color = mix(color, next, 1.0F / static_cast<float>(sample + 1));  // a running mean
      }
      color = mix(color, kCrackColor, lines.cracks[view.index(column, row)]);
      color = mix(color, kNotchColor, lines.notches[view.index(column, row)]);
      for (const float channel : color) picture.image.bytes.push_back(nearest_byte(channel));
    }
  }
  return picture;
}

Preview draw_preview(const Frame& frame) {
  const Viewport view = fit_viewport(frame.points, {.longest_side = 1100, .area = 2.4e5, .margin = 2});
  const BodyRaster body = rasterize_body(frame, view);
  const LineRaster lines = rasterize_lines(frame, view, 1.4);
  const StressRange range = robust_range(frame, body);

  Image image{view.width, 2 * view.height, 1, std::vector<std::uint8_t>(2 * view.pixels())};
  for (std::size_t pixel = 0; pixel < view.pixels(); ++pixel) {
    const float notch = lines.notches[pixel];
    image.bytes[pixel] = nearest_byte(notch > lines.cracks[pixel] ? 128 + Preview::kLineLevels * notch
                                                                  : Preview::kLineLevels * lines.cracks[pixel]);
    if (body.element[pixel] == BodyRaster::kOutside) continue;
    const float stress = body.principal_stress[pixel];
    image.bytes[view.pixels() + pixel] =
        std::isfinite(stress) ? nearest_byte(1 + (Preview::kStressLevels - 1) * place_in(range, stress)) : 255;
  }
  return {frame.time, range.low, range.high, encode_base64(encode_png(image))};
}

}  // namespace cleave
