#include "src/run/resaved_history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "src/input/spreadsheet.hpp"
#include "src/input/text.hpp"

namespace cleave {
namespace {

/// A spreadsheet may drop the apostrophe that keeps a name from being a formula.
std::string_view bare_heading(std::string_view cell) { return cell.substr(cell.starts_with('\'') ? 1 : 0); }

/// Nothing unless it is a table with the columns of `header`.
std::optional<Spreadsheet> sheet_headed_by(const std::string& header, std::string_view text, const std::string& file) {
  try {
    Spreadsheet sheet(text, file, "time");
    const Spreadsheet ours(header, file, "time");
    if (std::ranges::equal(sheet.header().cells, ours.header().cells, {}, bare_heading, bare_heading)) return sheet;
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;  // its cures are for a table of materials
  }
}

}  // namespace

std::string respell_history(std::string_view text, const std::string& file, const std::string& header) {
  std::string respelt = header;
  std::optional<Spreadsheet> sheet = sheet_headed_by(respelt, text, file);
  if (!sheet) return "";
  std::vector<std::size_t> columns(sheet->header().cells.size());
  std::iota(columns.begin(), columns.end(), 0);
  sheet->learn_decimal_mark(columns);
  for (const Spreadsheet::Row& row : sheet->rows()) {
    const bool is_cut_short =
        &row == &sheet->rows().back() && !text.ends_with('\n') && row.cell(columns.back()).empty();
    if (is_cut_short) break;
    for (const std::size_t column : columns) {
      const bool is_none = lowercased(row.cell(column)) == "nan";
      respelt += is_none ? "nan," : fmt::format("{},", sheet->number(row, column));
    }
    respelt.back() = '\n';
  }
  return respelt;
}

}  // namespace cleave
