#include "src/bench/contact.hpp"

#include <fmt/core.h>

#include "outputs/readable.hpp"
#include "src/bench/catalog.hpp"

namespace cleave::bench {

Figures measure_contact(const Settings& settings, const Target& target) {
  const ContactBenchmark result = benchmark_contact(target, settings.scale * settings.scale);
  const auto json_of = [](const ContactRates& rates) {
    return nlohmann::ordered_json{{"element_steps_per_second", rates.with_contact}, {"without_contact", rates.without}};
  };
  const auto text_of = [](const ContactRates& rates) {
    return fmt::format("{} element-steps/s, {:.0f}% of the {} without contact", readable_magnitude(rates.with_contact),
                       100 * rates.with_contact / rates.without, readable_magnitude(rates.without));
  };
  return {.json = {{"elements", result.elements},
                   {"intact", json_of(result.intact)},
                   {"crushed", json_of(result.crushed)},
                   {"cut_share", result.cut_share},
                   {"free_share", result.free_share},
                   {"added_bytes_per_element", {{"crushed", result.crushed_bytes}, {"loose", result.loose_bytes}}}},
          .text = labelled("elements", readable_count(result.elements)) + labelled("intact", text_of(result.intact)) +
                  labelled("crushed", text_of(result.crushed)) +
                  labelled("facets",
                           fmt::format("{:.0f}% cut, {:.0f}% free", 100 * result.cut_share, 100 * result.free_share)) +
                  labelled("memory", fmt::format("{:.0f} more bytes an element; {:.0f} with every facet free and flush",
                                                 result.crushed_bytes, result.loose_bytes))};
}

}  // namespace cleave::bench
