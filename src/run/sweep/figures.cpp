#include "src/run/sweep/figures.hpp"

#include <array>
#include <limits>
#include <nlohmann/json.hpp>

#include "outputs/disk.hpp"
#include "outputs/energy_terms.hpp"
#include "outputs/file_names.hpp"

namespace cleave::sweeps {
namespace {

using SummaryJson = nlohmann::ordered_json;

double number_or_nan(const SummaryJson& json) {
  return json.is_number() ? json.get<double>() : std::numeric_limits<double>::quiet_NaN();
}

/// By the names that history.csv gives them.
std::string component_name(const std::string& quantity, std::size_t component, std::size_t components) {
  constexpr std::array kPlaneStresses{"sxx", "syy", "sxy"};
  constexpr std::array kSolidStresses{"sxx", "syy", "szz", "sxy", "syz", "sxz"};
  if (quantity == "stress") return components > 3 ? kSolidStresses.at(component) : kPlaneStresses.at(component);
  return {quantity == "displacement" ? 'u' : quantity.front(), std::string_view("xyz").at(component)};
}

void add_named(const SummaryJson& things, std::vector<Figure>& figures) {
  for (const auto& thing : things.items()) {
    for (const auto& quantity : thing.value().items()) {
      const SummaryJson& value = quantity.value();
      const std::size_t most = quantity.key() == "stress" ? 6 : 3;
      if (!value.is_array()) figures.push_back({thing.key() + '.' + quantity.key(), number_or_nan(value)});
      for (std::size_t k = 0; value.is_array() && k < std::min(value.size(), most); ++k)
        figures.push_back(
            {thing.key() + '.' + component_name(quantity.key(), k, value.size()), number_or_nan(value[k])});
    }
  }
}

RunFigures figures_in(const SummaryJson& json) {
  RunFigures found;
  Summary& summary = found.summary;
  summary.title = json.at("title");
  summary.version = json.at("version");
  summary.device = json.at("device");
  summary.status = json.at("status");
  summary.state_hash = json.at("state_hash");
  summary.warnings = json.at("warnings");
  summary.elements = json.at("elements");
  summary.steps = json.value("steps", std::int64_t{0});
  summary.time = json.value("time", 0.0);
  summary.cracks = {.inserted = json.value("cohesive_inserted", std::int64_t{0}),
                    .broken = json.value("cohesive_broken", std::int64_t{0}),
                    .length = json.value("crack_length", 0.0),
                    .fragments = json.value("fragments", std::int64_t{0}),
                    .area = json.value("crack_area", 0.0)};
  if (const SummaryJson shares = json.value("unconverged", SummaryJson()); shares.is_object())
    summary.unconverged = Unconverged{shares.at("sites"), shares.at("contact")};
  const auto add = [&](const SummaryJson& holder, const char* name) {
    if (holder.contains(name)) found.figures.push_back({name, number_or_nan(holder[name])});
  };
  for (const char* name : {"cohesive_inserted", "cohesive_broken", "fragments"}) add(json, name);
  for (const auto& [name, term] : kAllEnergyTerms) {
    if (!json.contains("energy")) break;
    summary.energy.*term = number_or_nan(json["energy"].at(name));
    add(json["energy"], name);
  }
  for (const char* name : {"crack_length", "crack_area", "largest_displacement"}) add(json, name);
  for (const char* kind : {"boundaries", "probes", "gauges"}) {
    if (json.contains(kind)) add_named(json[kind], found.figures);
  }
  return found;
}

}  // namespace

std::optional<RunFigures> read_figures(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / file_names::kSummary;
  if (!is_present(file)) return std::nullopt;
  try {
    return figures_in(SummaryJson::parse(read_whole_file(file).value_or("")));
  } catch (const SummaryJson::exception&) {
    return std::nullopt;
  }
}

}  // namespace cleave::sweeps
