#include "src/bench/fragmentation.hpp"

#include <fmt/core.h>

#include "outputs/readable.hpp"
#include "src/bench/catalog.hpp"

namespace cleave::bench {

Figures measure_fragmentation(const Settings& settings, const Target& target) {
  const FragmentationBenchmark result = benchmark_fragmentation(target, settings.scale, settings.solid_order);
  Figures figures{{{"elements", result.elements}}, labelled("elements", readable_count(result.elements))};
  for (const FragmentationRun& run : result.runs) {
    figures.json[run.name] = {{"element_steps_per_second", run.element_steps_per_second},
                              {"cut_share", run.cut_share},
                              {"state_hash", run.state_hash}};
    figures.text +=
        labelled(run.name, fmt::format("{} element-steps/s, with {:.0f}% of the facets cut",
                                       readable_magnitude(run.element_steps_per_second), 100 * run.cut_share));
  }
  return figures;
}

}  // namespace cleave::bench
