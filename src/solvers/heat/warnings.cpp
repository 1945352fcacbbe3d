#include "src/solvers/heat/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleave::heat {

std::string overshoot_warning(const Problem& problem, const Moment& moment, std::array<double, 2> range, double noise) {
  constexpr double kTolerable = 0.05;  // of the range
  const auto has_flux = [](const Boundary& boundary) { return !boundary.flux.is_zero(); };
  if (!problem.source.is_zero() || std::ranges::any_of(problem.boundaries, has_flux)) return "";
  const auto [low, high] = range;
  const auto [coldest, hottest] = std::ranges::minmax_element(moment.temperature);
  const auto worst = low - *coldest > *hottest - high ? coldest : hottest;
  if (high == low || larger(low - *worst, *worst - high) <= kTolerable * (high - low) + noise) return "";
  return fmt::format(
      "heat: the temperature overshoots to {:.4g} at {}{}, outside the {:g} to {:g} that the case allows. The mesh "
      "is too coarse for a thin layer there: refine it{}",
      *worst, site_name(problem, static_cast<SiteId>(worst - moment.temperature.begin())), when(problem, moment.time),
      low, high, problem.has_convection() || problem.is_steady() ? "" : ", or use a longer heat.step");
}

std::string skipped_peak_warning(const Problem& problem, const Moment& moment) {
  if (problem.is_steady() || !field_uses_temperature(problem, kCapacity)) return "";
  constexpr int kSamples = 8;
  const auto agree = [](double middle, double sum) { return std::abs(sum / kSamples - middle) <= 0.25 * middle; };
  std::vector<double> between(moment.previous.size());
  for (const Cells& cells : problem.cells) {
    const std::vector<double> used = sample_field(problem, cells, kCapacity, moment);
    std::vector<double> sum(used.size());
    for (int sample = 0; sample < kSamples; ++sample) {
      std::ranges::transform(moment.previous, moment.temperature, between.begin(),
                             [&](double from, double to) { return std::lerp(from, to, (sample + 0.5) / kSamples); });
      std::ranges::transform(sum, sample_field(problem, cells, kCapacity, {moment.time, between, {}}), sum.begin(),
                             std::plus{});
    }
    if (std::ranges::equal(used, sum, agree)) continue;
    return fmt::format(
        "heat: heat_capacity varies sharply within one step{}, so the heat stored is wrong. Use a smaller heat.step, "
        "or a wider peak",
        when(problem, moment.time));
  }
  return "";
}

std::string site_name(const Problem& problem, SiteId site) {
  const Vec3 point = problem.points[site];
  return fmt::format("the node at ({:g}, {:g}{})", point.x, point.y,
                     problem.is_solid() ? fmt::format(", {:g}", point.z) : "");
}

std::string when(const Problem& problem, double time) {
  return problem.is_steady() ? "" : fmt::format(" at t = {:g}", time);
}

}  // namespace cleave::heat
