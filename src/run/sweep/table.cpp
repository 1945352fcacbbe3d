#include "src/run/sweep/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "outputs/csv.hpp"
#include "outputs/energy_terms.hpp"
#include "src/run/sweep/sweep_folder.hpp"

namespace cleave::sweeps {
namespace {

std::string value_cell(const std::string& typed) {
  const Value value = varied_value(typed);
  return value.is<double>() || value.is<std::int64_t>() ? inline_toml(value) : text_cell(shown_value(value));
}

std::string figure_cell(const std::optional<double>& value) { return value ? fmt::format("{}", *value) : ""; }

}  // namespace

std::vector<Column> columns_of(const std::vector<Row>& rows) {
  std::vector<Column> columns;
  std::map<std::string, std::size_t> places;
  const auto column = [&](const std::string& name) -> Column& {
    const auto [place, is_new] = places.emplace(name, columns.size());
    if (is_new) columns.push_back({name, std::vector<std::optional<double>>(rows.size())});
    return columns[place->second];
  };
  // Scripts find these even where no run has finished.
  for (const char* name : {"cohesive_inserted", "cohesive_broken", "fragments"}) column(name);
  for (const EnergyTerm& term : kAllEnergyTerms) column(term.name);
  for (std::size_t run = 0; run < rows.size(); ++run) {
    for (const auto& [name, value] : rows[run].figures) column(name).values[run] = value;
  }
  return columns;
}

std::vector<Column> unconverged_columns(const std::vector<Row>& rows) {
  Column sites{"unconverged.sites"}, contact{"unconverged.contact"};
  for (const Row& row : rows) {
    sites.values.push_back(row.unconverged ? std::optional(row.unconverged->sites) : std::nullopt);
    contact.values.push_back(row.unconverged ? std::optional(row.unconverged->contact) : std::nullopt);
  }
  return {sites, contact};
}

std::string shown_value(const Value& value) {
  return value.is<std::string>() ? std::get<std::string>(value.content) : inline_toml(value);
}

std::string sweep_csv(const Study& study, const std::vector<Row>& rows) {
  const std::vector<Column> columns = columns_of(rows);
  std::string text;
  std::vector<std::vector<std::string>> cells;
  for (const auto& [key, values, meshes] : study.variations()) {
    // Some tables of a case have the name of an energy.
    text += text_cell(std::ranges::count(columns, key, &Column::name) > 0 ? "case." + key : key) + ',';
    std::ranges::transform(values, std::back_inserter(cells.emplace_back()), value_cell);
  }
  text += "status,state_hash,";
  for (const Column& column : columns) text += text_cell(column.name) + ',';
  const std::vector<Column> last_columns = unconverged_columns(rows);
  text += "folder,message";
  for (const Column& column : last_columns) text += ',' + column.name;
  text += '\n';
  for (std::size_t run = 0; run < rows.size(); ++run) {
    for (std::size_t k = 0; k < cells.size(); ++k) text += cells[k][study.choice(run, k)] + ',';
    text += fmt::format("{},{},", rows[run].status, rows[run].state_hash);
    for (const Column& column : columns) text += figure_cell(column.values[run]) + ',';
    text += fmt::format("{}/{},{}", kRunsFolder, study.name(run), text_cell(rows[run].message));
    for (const Column& column : last_columns) text += ',' + figure_cell(column.values[run]);
    text += '\n';
  }
  return text;
}

}  // namespace cleave::sweeps
