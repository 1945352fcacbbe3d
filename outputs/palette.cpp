#include "outputs/palette.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "outputs/raster.hpp"

namespace cleave {
namespace {

ValueRange robust_range(const BodyRaster& body, const std::vector<float>& values) {
  constexpr std::size_t kEnoughSamples = 20'000;
  const std::size_t stride = values.size() / kEnoughSamples + 1;
  std::vector<float> samples;
  for (std::size_t pixel = 0; pixel < values.size(); pixel += stride) {
    if (body.fragment[pixel] != BodyRaster::kOutside && std::isfinite(values[pixel])) samples.push_back(values[pixel]);
  }
  if (samples.empty()) return {};
  const auto in_order = [&](std::ptrdiff_t place) {
    std::nth_element(samples.begin(), samples.begin() + place, samples.end());
    return static_cast<double>(samples[place]);
  };
  const std::ptrdiff_t left_out = std::ssize(samples) / 500;
  return {std::min(in_order(left_out), 0.0), std::max(in_order(std::ssize(samples) - 1 - left_out), 0.0)};
}

std::span<const Rgb> ramp_of(ColorScale::Quantity quantity) {
  if (quantity == ColorScale::Quantity::kPlasticStrain) return kSpeedColors;
  return quantity == ColorScale::Quantity::kBreakingTime ? kTimeColors : kStressColors;
}

}  // namespace

const char* ColorScale::title() const {
  constexpr std::array kTitles{"largest principal stress", "temperature", "equivalent plastic strain",
                               "time of breaking"};
  return kTitles[static_cast<int>(quantity)];
}

Rgb ColorScale::color_of(double value) const {
  if (!std::isfinite(value)) return kNotFiniteColor;
  const double reach = std::max(-range.low, range.high);
  const ValueRange spanned = is_stress() ? ValueRange{-reach, reach} : range;
  const std::span<const Rgb> ramp = ramp_of(quantity);
  const float place = spanned.place_of(std::clamp(value, range.low, range.high)) * static_cast<float>(ramp.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), ramp.size() - 2);
  return mix(ramp[below], ramp[below + 1], place - static_cast<float>(below));
}

ColorScale shading_scale(const Frame& frame, const BodyRaster& body) {
  if (!frame.principal_stress.empty() || frame.temperature.empty()) return {robust_range(body, body.shading)};
  // A temperature has no singular points, and its zero means nothing.
  const auto [low, high] = std::ranges::minmax(frame.temperature);
  return {{low, std::max(high, low + 1e-4 * std::abs(low))}, ColorScale::Quantity::kTemperature};
}

ValueRange speed_range(const BodyRaster& body) { return robust_range(body, body.speed); }

ValueRange plastic_strain_range(const BodyRaster& body) {
  return {0, body.plastic_strain.empty() ? 0 : std::ranges::max(body.plastic_strain)};
}

}  // namespace cleave
