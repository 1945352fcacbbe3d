#include <fmt/core.h>

#include "outputs/readable.hpp"
#include "src/bench/catalog.hpp"
#include "src/bench/dynamics.hpp"

namespace cleave::bench {

Figures measure_insertion(const Settings& settings, const Target& target) {
  const InsertionBenchmark result = benchmark_insertion(target, settings.scale);
  return {.json = {{"elements", result.elements},
                   {"nodes_initial", result.nodes_initial},
                   {"nodes", result.nodes},
                   {"cohesive_inserted", result.cohesive_inserted},
                   {"facets_per_second", result.facets_per_second},
                   {"topology_hash", result.topology_hash}},
          .text = labelled("elements", readable_count(result.elements)) +
                  labelled("nodes", fmt::format("{} before, {} after", readable_count(result.nodes_initial),
                                                readable_count(result.nodes))) +
                  labelled("inserted", readable_count(result.cohesive_inserted, "cohesive element")) +
                  labelled("speed", readable_magnitude(result.facets_per_second) + " facets/s") +
                  labelled("topology hash", result.topology_hash)};
}

}  // namespace cleave::bench
