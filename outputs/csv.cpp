#include "outputs/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "outputs/crack_catalog.hpp"
#include "outputs/file_names.hpp"
#include "outputs/text_fields.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

void add_cell(std::string& text, std::int64_t count) { fmt::format_to(std::back_inserter(text), "{},", count); }

void add_cell(std::string& text, double value) {
  fmt::format_to(std::back_inserter(text), "{},", std::isnan(value) ? kNone : value);  // never "-nan"
}

template <class... Numbers>
void add_cells(std::string& text, Numbers... numbers) {
  (add_cell(text, numbers), ...);
}

void end_row(std::string& text) { text.back() = '\n'; }

void add_crack_row(std::string& text, const Crack& crack) {
  const auto [start, end] = crack.ends;
  const Vec2 middle = 0.5 * (start + end);
  const double length = norm(end - start);
  Vec2 normal = turn_right(end - start);
  if (normal.y < 0 || (normal.y == 0 && normal.x < 0)) normal = -normal;
  add_cells(text, crack.inserted_at, crack.broken_at, middle.x, middle.y, normal.x / length + 0.0,
            normal.y / length + 0.0,  // never "-0"
            length, crack.strength, crack.energy, crack.mode, std::int64_t{is_shear(crack) ? 1 : 0});
  end_row(text);
}

}  // namespace

/// Spreadsheets run a cell that starts like a formula, even in quotes; an apostrophe makes it text.
std::string text_cell(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool like_formula =
      first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  std::string cell = like_formula || text.starts_with('\t') || text.starts_with('\r') ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

std::string history_csv_header(std::span<const std::string> named_columns, std::span<const EnergyTerm> extra) {
  std::string text = "time,";
  for (const EnergyTerm& term : kEnergyTerms) text.append(term.name).append(",");
  text += "cohesive_inserted,cohesive_broken,crack_length,crack_xmin,crack_xmax,crack_ymin,crack_ymax,fragments,";
  for (const std::string& name : named_columns) text.append(text_cell(name)).append(",");
  for (const EnergyTerm& term : extra) text.append(term.name).append(",");
  end_row(text);
  return text;
}

std::string history_csv_rows(std::span<const HistoryRow> rows, std::span<const EnergyTerm> extra) {
  std::string text;
  for (const HistoryRow& row : rows) {
    add_cell(text, row.time);
    for (const EnergyTerm& term : kEnergyTerms) add_cell(text, row.energy.*term.value);
    add_cells(text, row.cracks.inserted, row.cracks.broken, row.cracks.length);
    for (const double bound : row.cracks.extent.value_or(std::array{kNone, kNone, kNone, kNone})) add_cell(text, bound);
    add_cell(text, row.cracks.fragments);
    for (const double value : row.named) add_cell(text, value);
    for (const EnergyTerm& term : extra) add_cell(text, row.energy.*term.value);
    end_row(text);
  }
  return text;
}

std::optional<HistoryRow> parse_history_csv_row(std::string_view line, std::size_t named_columns,
                                                std::span<const EnergyTerm> extra) {
  bool whole = true;
  const auto take = [&](auto&... numbers) { whole = whole && (take_number(line, ',', numbers) && ...); };
  HistoryRow row{.named = std::vector<double>(named_columns)};
  std::array<double, 4> extent{};
  take(row.time);
  for (const EnergyTerm& term : kEnergyTerms) take(row.energy.*term.value);
  take(row.cracks.inserted, row.cracks.broken, row.cracks.length);
  for (double& bound : extent) take(bound);
  take(row.cracks.fragments);
  for (double& value : row.named) take(value);
  for (const EnergyTerm& term : extra) take(row.energy.*term.value);
  if (!whole || !line.empty()) return std::nullopt;
  if (!std::isnan(extent[0])) row.cracks.extent = extent;
  return row;
}

std::string cracks_csv(std::span<const Crack> cracks) {
  std::string text = "inserted_at,broken_at,x,y,nx,ny,length,strength,energy,mode,shear\n";
  const std::vector<const Crack*> broken = broken_in_order(cracks);
  const auto pieces = in_pieces(broken.size(), 1024, [&](std::size_t first, std::size_t end) {
    std::string rows;
    for (std::size_t k = first; k < end; ++k) add_crack_row(rows, *broken[k]);
    return rows;
  });
  for (const std::string& rows : pieces) text += rows;
  return text;
}

std::string fragments_csv(std::span<const Fragment> fragments) {
  std::string text = "id,elements,area,diameter,mass,centroid_x,centroid_y,velocity_x,velocity_y,spin\n";
  for (const Fragment& fragment : fragments) {
    add_cells(text, std::int64_t{fragment.id}, fragment.elements, fragment.area, fragment_diameter(fragment),
              fragment.mass, fragment.centroid.x, fragment.centroid.y, fragment.velocity.x, fragment.velocity.y,
              fragment.spin);
    end_row(text);
  }
  return text;
}

std::string fragment_sizes_csv(std::span<const SizeClass> classes) {
  std::string text = "diameter_from,diameter_to,count,mass,count_passing,mass_passing\n";
  for (const SizeClass& size : classes) {
    add_cells(text, size.from, size.to, size.count, size.mass, size.count_passing, size.mass_passing);
    end_row(text);
  }
  return text;
}

FileTexts fracture_tables(std::span<const Crack> cracks, std::span<const Fragment> fragments) {
  FileTexts texts;
  texts[file_names::kCracks] = cracks_csv(cracks);
  texts[file_names::kFragments] = fragments_csv(fragments);
  texts[file_names::kFragmentSizes] = fragment_sizes_csv(size_distribution(fragments));
  return texts;
}

}  // namespace cleave
