#include <fmt/core.h>

#include "outputs/readable.hpp"
#include "src/bench/assembly.hpp"
#include "src/bench/catalog.hpp"

namespace cleave::bench {

Figures measure_assembly(const Settings& settings, const Target& target) {
  int side = 100;
  while (side > 1 && (side + 1) * (side + 1) * (side + 1) > settings.largest) --side;
  Figures figures;
  for (const bool convective : {false, true}) {
    const AssemblyBenchmark result = benchmark_assembly(target, side, convective);
    if (!convective) {
      figures.json = {{"elements", result.elements},
                      {"unknowns", result.unknowns},
                      {"entries", result.entries},
                      {"colors", result.colors}};
      figures.text = labelled(
          "mesh", fmt::format("{} in {}, {}", readable_count(result.elements, "prism"),
                              readable_count(result.colors, "color"), readable_count(result.unknowns, "unknown")));
    }
    const char* name = convective ? "convection" : "poisson";
    const double rate = static_cast<double>(result.elements) / result.seconds;
    figures.json[name] = {{"seconds", result.seconds},
                          {"elements_per_second", rate},
                          {"setup_seconds", result.setup_seconds},
                          {"matrix_hash", result.hash}};
    figures.text +=
        labelled(name, fmt::format("{}, or {} elements/s, after {} of set-up", readable_duration(result.seconds),
                                   readable_magnitude(rate), readable_duration(result.setup_seconds)));
  }
  return figures;
}

}  // namespace cleave::bench
