#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/input/text.hpp"
#include "src/model/amplitude.hpp"
#include "src/model/heat/parts.hpp"
#include "topology/core/distinct.hpp"

namespace cleave {
namespace {

constexpr const char* kFilmExample = "{ coefficient = 5e4, ambient = 20 }";

void require_surface(const Draft& draft, const Entry& key, const HeatPart& part) {
  if (part.faces.empty()) {
    key.refuse("it acts on a surface, and the selection has only nodes",
               draft.solid ? "Select a group of faces" : "Select a group of lines");
  }
  if (!part.buried) return;
  key.refuse(
      fmt::format("the selected facet at {} lies inside the body", draft.place(*part.buried)),
      draft.solid ? "Select the outer surface, or use heat.source" : "Cut it with a [[notch]], or use heat.source");
}

void read_film(const Entry& film, Variables of_face, heat::Boundary& boundary) {
  if (!film.value().is<Value::Table>()) {
    film.refuse(fmt::format("{} is not a table", film.shown()), fmt::format("Write film = {}", kFilmExample));
  }
  for (const Value& item : film.value().items) {
    if (item.name == "coefficient" || item.name == "ambient") continue;
    film.find(item.name)->refuse(
        "unknown key",
        fmt::format("{}Write film = {}", suggestion(item.name, {"coefficient", "ambient"}), kFilmExample));
  }
  boundary.film = read_coefficient(film.require("coefficient", "5e4"), Variables::kProperty, kNotNegative);
  boundary.ambient = read_coefficient(film.require("ambient", "20"), of_face);
}

Drive read_heat_drive(Draft& draft, const Entry& table, const heat::Problem& heat) {
  const auto during = table.find("during");
  const bool names_a_stage = during && during->value().is<std::string>();
  if (names_a_stage && is_for_heat_alone(table)) {
    during->refuse("a heat boundary follows the heat's own clock", "Write [begin, end], within 0 to heat.end");
  }
  std::vector<std::string> warnings;
  Drive drive = read_drive(table, draft.files, {heat.is_steady() ? 0 : heat.time_at(1), heat.end}, warnings);
  if (names_a_stage) drive = {.amplitude = drive.amplitude};  // that limits the table's supports and loads
  for (std::string& warning : warnings) {
    warning = replace_all(replace_all(warning, "time.step", "heat.step"), "its impulse", "its heat");
    warning = replace_all(warning, "time.end", "heat.end");
    draft.model.advice.warnings.push_back(replace_all(warning, "the run ends", "heat.end comes"));
  }
  if (heat.is_steady() && drive.amplitude && drive.amplitude(0) != 1) {
    draft.warn(*table.find("amplitude"),
               fmt::format("steady heat takes its value at t = 0, which is {:g}. To follow it, give heat.end",
                           drive.amplitude(0)));
  }
  return drive;
}

/// Two edges at different temperatures usually meet at a corner, so this is no error.
void note_rival_temperatures(Draft& draft, const heat::Problem& heat) {
  const auto tables = draft.root.tables("boundary");
  std::map<SiteId, std::pair<const heat::Boundary*, double>> holders;
  for (const heat::Boundary& boundary : heat.boundaries) {
    std::vector<SiteId> contested;
    int rival = kNone;
    for (const auto [site, value] : boundary.held) {
      const auto [other, other_value] = std::exchange(holders[site], {&boundary, value});
      if (other == nullptr || other->drive.end <= boundary.drive.begin || boundary.drive.end <= other->drive.begin)
        continue;
      const bool alike = amplitude_signature(tables[other->boundary]) == amplitude_signature(tables[boundary.boundary]);
      const double size = larger(std::abs(value), std::abs(other_value));
      if (size < 1e-12 || (alike && std::abs(value - other_value) <= 1e-9 * size)) continue;
      if (contested.empty()) rival = other->boundary;
      contested.push_back(site);
    }
    if (contested.empty()) continue;
    draft.note(*tables[boundary.boundary].find("temperature"),
               fmt::format("it overrules {} at {}, the first at {}", in_quotes(draft.model.boundary_names[rival]),
                           count_of(std::ssize(contested), "node"), draft.place(heat.points[contested[0]])));
  }
}

}  // namespace

void read_heat_boundaries(Draft& draft, heat::Problem& heat) {
  const Variables of_face = draft.facet_variables();
  for (int index = -1; const Entry& table : draft.root.tables("boundary")) {
    ++index;
    const auto temperature = table.find("temperature");
    const auto flux = table.find("flux");
    const auto film = table.find("film");
    if (!temperature && !flux && !film) {
      if (!draft.model.stages.mechanics())
        draft.warn(table, "it has no temperature, flux or film, and so no effect on heat alone");
      continue;
    }
    if (!draft.model.stages.mechanics() && !is_for_heat_alone(table)) {
      draft.warn(table, "its supports and loads have no effect on heat alone");
    }
    heat::Boundary& boundary = heat.boundaries.emplace_back(heat::Boundary{index, read_heat_drive(draft, table, heat)});
    HeatPart part =
        draft.solid && !draft.problem.is_solid() ? select_on_solid(draft, table) : select_as_mechanics(draft, table);
    if (temperature) {
      if (const auto rival = flux ? flux : film) {
        rival->refuse("it has no effect where the temperature is given", "Keep one of the two");
      }
      const Expression value(*temperature, Variables::kPosition);
      make_distinct(part.sites);
      for (const SiteId site : part.sites) boundary.held.push_back({site, value.at(sample_at(heat.points[site]))});
      continue;
    }
    require_surface(draft, flux ? *flux : *film, part);
    boundary.faces = std::move(part.faces);
    if (flux) boundary.flux = read_coefficient(*flux, of_face);
    if (film) read_film(*film, of_face, boundary);
  }
  note_rival_temperatures(draft, heat);
}

}  // namespace cleave
