#include <fmt/core.h>

#include <algorithm>

#include "kernels/algebra/direct/factors.hpp"
#include "outputs/readable.hpp"
#include "src/bench/catalog.hpp"
#include "src/bench/peers/peers.hpp"
#include "src/bench/sample_systems.hpp"
#include "src/bench/structures.hpp"

namespace cleave::bench {
namespace {

/// The quickest of a few trials, or of one if that takes long.
template <class Trial>
auto quickest(const Trial& trial) {
  constexpr int kMostTrials = 5;
  auto best = trial();
  double spent = best.seconds;
  for (int k = 1; k < kMostTrials && spent < 1; ++k) {
    auto next = trial();
    spent += next.seconds;
    if (next.seconds < best.seconds) best = std::move(next);
  }
  return best;
}

class DirectBenchmark {
 public:
  explicit DirectBenchmark(const Target& target) : target_(target) {
    const algebra::HostSystem small = axial_bar_system(300);
    const double start = algebra::solve_system(target, small, {.kind = algebra::SolverKind::kCholesky}).seconds +
                         algebra::solve_system(target, small, {.kind = algebra::SolverKind::kGauss}).seconds;
    figures_.json = {{"start_seconds", start}, {"systems", nlohmann::json::array()}};
    if (target.device == Target::Device::kCuda)
      figures_.text = labelled("libraries", readable_duration(start) + " to start, once");
  }

  void measure(const std::string& name, const algebra::HostSystem& system, algebra::SolverKind kind) {
    const bool is_dense = kind == algebra::SolverKind::kGauss;
    std::vector<std::uint8_t> held = system.held;
    held.resize(system.load.size());
    const algebra::FactorPlan as_numbered{.is_dense = is_dense, .order = algebra::given_order(system.pattern, held)};
    const std::int32_t unknowns = as_numbered.order.size();
    const algebra::HostSolution ours = quickest([&] { return algebra::solve_system(target_, system, {.kind = kind}); });
    Figures row{.json = {{"name", name},
                         {"solver", algebra::solver_name(kind)},
                         {"unknowns", unknowns},
                         {"half_band", is_dense ? unknowns : as_numbered.order.half_band},
                         {"seconds", ours.seconds},
                         {"residual", relative_residual(system, ours.x)}},
                .text = readable_count(unknowns, "unknown")};
    if (!is_dense) row.text += ", half-band " + readable_count(as_numbered.order.half_band);
    row.text += ": " + readable_duration(ours.seconds);
    if (target_.device != Target::Device::kCuda) compare(system, as_numbered, row);
    figures_.json["systems"].push_back(row.json);
    figures_.text += labelled(name, row.text);
  }

  [[nodiscard]] const Figures& figures() const { return figures_; }

 private:
  void compare(const algebra::HostSystem& system, const algebra::FactorPlan& plan, Figures& row) {
    const auto skip = [&](const std::string& why) {
      row.json["peer"] = {{"skipped", why}};
      row.text += "; " + why;
    };
    // The reference LAPACK, which many machines have, would take minutes.
    if (lapack_rate_ > 0 && plan.operations() / lapack_rate_ > 60) {
      skip("this LAPACK would take over a minute");
      return;
    }
    try {
      const PeerSolution peer = quickest([&] { return lapack_solve(system, plan.is_dense, target_.threads); });
      lapack_rate_ = std::max(lapack_rate_, plan.operations() / peer.seconds);
      row.json["peer"] = {{"name", peer.name},
                          {"seconds", peer.seconds},
                          {"setup_seconds", peer.setup_seconds},
                          {"residual", relative_residual(system, peer.x)}};
      row.text += fmt::format("; {} in {} of {}, after {} to set it up", readable_duration(peer.seconds),
                              plan.is_dense ? "dgesv" : "dpbsv", peer.name, readable_duration(peer.setup_seconds));
    } catch (const RunError& error) {
      skip(error.what());
    }
  }

  Target target_;
  Figures figures_;
  double lapack_rate_ = 0;  // operations a second
};

}  // namespace

Figures measure_direct(const Settings& settings, const Target& target) {
  DirectBenchmark benchmark(target);
  for (int bays = 50; bays <= 250 && 3 * (bays + 1) * bays <= settings.largest; bays += 50) {
    benchmark.measure(fmt::format("plane {0}x{0}", bays), plane_frame_system(bays, bays),
                      algebra::SolverKind::kCholesky);
  }
  if (6 * 21 * 21 * 20 <= settings.largest)
    benchmark.measure("space 20x20x20", space_frame_system(20, 20), algebra::SolverKind::kCholesky);
  for (const int unknowns : {101, 1001, 10'001}) {
    if (unknowns <= settings.largest)
      benchmark.measure("dense", axial_bar_system(unknowns / 2), algebra::SolverKind::kGauss);
  }
  return benchmark.figures();
}

}  // namespace cleave::bench
