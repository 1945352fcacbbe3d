#include <fmt/core.h>

#include "outputs/readable.hpp"
#include "src/bench/catalog.hpp"
#include "src/bench/copy_rate.hpp"
#include "src/bench/peers/peers.hpp"
#include "src/bench/sample_systems.hpp"

namespace cleave::bench {
namespace {

/// The least that an iteration must move: the matrix's values and columns twice, and 17 vectors.
double bytes_per_iteration(const algebra::Pattern& pattern) {
  return 2 * 12 * static_cast<double>(pattern.items.size()) + 17 * 8 * static_cast<double>(pattern.count());
}

Figures measure_bicgstab(const algebra::HostSystem& system, const Target& target, double copy_rate) {
  const int trials = system.pattern.count() < 1'000'000 ? 5 : 1;
  const algebra::HostSolution ours =
      algebra::solve_system(target, system, {.kind = algebra::SolverKind::kBicgstab, .symmetric = false}, trials);
  const std::int64_t iterations = ours.report.iterations;
  const double seconds = ours.repeat_seconds / static_cast<double>(iterations);
  const double fraction = bytes_per_iteration(system.pattern) / seconds / copy_rate;
  Figures figures{.json = {{"unknowns", system.pattern.count()},
                           {"iterations", iterations},
                           {"residual", relative_residual(system, ours.x)},
                           {"seconds_per_iteration", seconds},
                           {"copy_fraction", fraction}},
                  .text = fmt::format("{} iterations of {}, {:.0f}% of the copy rate; ", iterations,
                                      readable_duration(seconds), 100 * fraction)};
  try {
    PeerSolution peer = peer_bicgstab(target, system, iterations);
    for (int trial = 1; trial < trials; ++trial)
      peer.seconds = std::min(peer.seconds, peer_bicgstab(target, system, iterations).seconds);
    const double peer_seconds = peer.seconds / static_cast<double>(iterations);
    figures.json["peer"] = {
        {"name", peer.name}, {"residual", relative_residual(system, peer.x)}, {"seconds_per_iteration", peer_seconds}};
    figures.text += fmt::format("{} with {}", readable_duration(peer_seconds), peer.name);
  } catch (const RunError& error) {
    figures.json["peer"] = {{"skipped", error.what()}};
    figures.text += error.what();
  }
  return figures;
}

}  // namespace

Figures measure_solve(const Settings& settings, const Target& target) {
  constexpr std::array<std::int32_t, 3> kGrids[] = {{30, 22, 17}, {50, 50, 50}, {200, 200, 200}};
  constexpr double kCellPeclet = 0.1;
  const double copy_rate = measure_copy_rate(target);
  Figures figures{.json = {{"copy_bytes_per_second", copy_rate}, {"systems", nlohmann::json::array()}},
                  .text = labelled("memory copy", readable_magnitude(copy_rate) + "B/s")};
  for (const auto& grid : kGrids) {
    const std::int32_t unknowns = grid[0] * grid[1] * grid[2];
    if (unknowns > settings.largest) break;
    const Figures row = measure_bicgstab(seven_point_system(grid, kCellPeclet), target, copy_rate);
    figures.json["systems"].push_back(row.json);
    figures.text += labelled(readable_count(unknowns), row.text);
  }
  return figures;
}

}  // namespace cleave::bench
