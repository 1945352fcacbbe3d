#include <fmt/core.h>

#include "outputs/readable.hpp"
#include "src/bench/catalog.hpp"
#include "src/bench/structures.hpp"

namespace cleave::bench {

Figures measure_relaxation(const Settings& settings, const Target& target) {
  const auto duration = [](const RelaxationTiming& timing) {
    return readable_duration(timing.seconds) + (timing.iterations < kBenchmarkIterations ? "*" : " ");
  };
  constexpr const char* kRow = "{:>12} {:>10} {:>13} {:>13} {:>14} {:>9} {:>10}\n";
  Figures figures{.json = {{"iterations", kBenchmarkIterations}, {"nets", nlohmann::ordered_json::array()}},
                  .text = fmt::format(fmt::runtime(kRow), "lines", "cables", "time ", "an iteration", "one CPU core ",
                                      "speed-up", "same bits")};
  for (const int lines : {100, 250, 500, 1000}) {
    const int unknowns = 3 * (lines - 2) * (lines - 2);
    if (unknowns > settings.largest) break;
    const auto [cables, timing, on_core] = benchmark_net(lines, target);
    const double speedup = on_core.seconds / timing.seconds;
    const bool same_bits = timing.early_hash == on_core.early_hash;
    figures.json["nets"].push_back({{"lines", lines},
                                    {"cables", cables},
                                    {"unknowns", unknowns},
                                    {"seconds", timing.seconds},
                                    {"iterations_timed", timing.iterations},
                                    {"one_core_seconds", on_core.seconds},
                                    {"one_core_iterations_timed", on_core.iterations},
                                    {"speedup", speedup},
                                    {"same_bits", same_bits}});
    figures.text += fmt::format(fmt::runtime(kRow), fmt::format("{0} x {0}", lines), readable_count(cables),
                                duration(timing), readable_duration(timing.seconds / kBenchmarkIterations),
                                duration(on_core), fmt::format("{:.1f}", speedup), same_bits ? "yes" : "NO");
  }
  figures.text += "Times are for 10,000 iterations; * marks those scaled up from fewer.\n";
  return figures;
}

}  // namespace cleave::bench
