#include "src/results/inertia.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/model/hollow.hpp"
#include "src/results/actuators.hpp"

namespace cleave {
namespace {

// Of the energy put in. The error of a load goes as the square root of this share, so it is over a tenth at the first.
constexpr double kLargeShare = 0.02;
constexpr double kSmallShare = 0.002;

/// The rows up to the greatest strain energy before any facet breaks. What follows may be fast in the slowest test.
std::span<const HistoryRow> loading_rows(std::span<const HistoryRow> history) {
  const auto first_broken = std::ranges::find_if(history, [](const HistoryRow& row) { return row.cracks.broken > 0; });
  const auto peak = std::ranges::max_element(history.begin(), first_broken, {},
                                             [](const HistoryRow& row) { return row.energy.strain; });
  return {history.begin(), peak == first_broken ? peak : peak + 1};
}

/// A pulse, a vibration and a load that is applied and then held do not.
bool rises_to_the_end(const Actuator& actuator) {
  const auto size = [](double value) { return std::abs(value); };
  const std::vector<double>& levels = actuator.prescribed;
  return !levels.empty() && std::ranges::is_sorted(levels, {}, size) &&
         size(levels.back()) > 1.1 * size(levels[(levels.size() - 1) / 2]);
}

bool is_impact(const Model& model, const Loading& loading, const Energy& start, double put_in) {
  return (loading.has_initial_velocity && start.kinetic > kLargeShare * put_in) ||
         std::ranges::any_of(model.problem.obstacles,
                             [](const Obstacle& obstacle) { return obstacle.mass > 0 && obstacle.velocity != Vec3{}; });
}

/// A little added mass only mends a few slivers, which an impact may have too.
bool says_it_is_slow(const Model& model) { return model.added_mass > 0.1 || model.problem.local_damping > 0; }

/// How often a pressure wave could cross the body from when the load first worked on it.
double transits(const Model& model, const Loading& loading, std::span<const HistoryRow> rows) {
  const double work = rows.back().energy.external;
  const auto start =
      std::ranges::find_if(rows, [&](const HistoryRow& row) { return row.energy.external > 1e-4 * work; });
  if (start == rows.end()) return 0;
  const auto [low, high] = loading.box;
  const double speed = std::ranges::min(model.advice.wave_speeds, {}, &Advice::WaveSpeeds::pressure).pressure;
  return (rows.back().time - start->time) * speed / norm(high - low);
}

}  // namespace

std::optional<std::string> inertia_warning(const Model& model, std::span<const HistoryRow> history) {
  const std::span<const HistoryRow> rows = loading_rows(history);
  if (rows.size() < 2) return std::nullopt;
  const Energy& peak = rows.back().energy;
  const Loading loading = loading_of(model);
  const double in_ground = loading.has_initial_stress ? rows.front().energy.strain : 0;  // no load put that in
  const double put_in = peak.initial - in_ground + peak.external + peak.thermal;
  // The first half is left out, since any load starts with nothing but inertia.
  const auto later = rows.subspan(rows.size() / 2);
  double kinetic = 0;
  for (const HistoryRow& row : later) kinetic += row.energy.kinetic / static_cast<double>(later.size());
  const double share = (kinetic + peak.local_damping) / put_in;
  if (!(put_in > 0 && share > kLargeShare) || is_impact(model, loading, rows.front().energy, put_in))
    return std::nullopt;

  const double many_transits = model.problem.damping > 0 ? 2 : 10;  // damping is itself a sign of a slow test
  // A body that is hardly strained is being moved, and not tested.
  const bool looks_slow = transits(model, loading, rows) >= many_transits && peak.strain > 0.2 * kinetic;
  if (!says_it_is_slow(model) && !looks_slow) return std::nullopt;
  constexpr std::size_t kMostActuators = 64;
  const std::vector<Actuator> actuators = find_actuators(model, rows, kMostActuators);
  const auto rising = std::ranges::find_if(actuators, rises_to_the_end);
  if (rising == actuators.end()) return std::nullopt;
  return fmt::format(
      "inertia is a large part of the load of {}, and may change it by a tenth or more: {} {:.1f}% of the energy put "
      "in by t = {:.3g}, before anything broke. For a slow test, load at least {:.0f} times more slowly{}.",
      rising->name, peak.local_damping > 0 ? "motion and its local damping took" : "motion took", 100 * share,
      rows.back().time, std::ceil(std::sqrt(share / kSmallShare)),
      model.added_mass > 0 ? ", or lower time.least_step" : "");
}

}  // namespace cleave
