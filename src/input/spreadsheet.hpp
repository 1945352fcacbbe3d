#pragma once

#include <string>
#include <vector>

#include "topology/core/errors.hpp"

namespace cleave {

/// A table as a spreadsheet saves it: with commas, semicolons, tabs or bars between cells, titles above the header,
/// empty rows and columns, and numbers in any country's spelling.
class Spreadsheet {
 public:
  struct Row {
    int line = 0;
    std::vector<std::string> cells;  // trimmed

    [[nodiscard]] std::string_view cell(std::size_t column) const {
      return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
    }
  };

  /// The header is the first row with a cell `key_column`. Throws InputError.
  Spreadsheet(std::string_view text, std::string file, const std::string& key_column);
  /// A table of numbers, which needs no header and may be parted by blanks. It starts at the first row with two
  /// numbers, and its columns are named by their places. Throws InputError.
  Spreadsheet(std::string_view text, std::string file);

  /// Of a table of numbers: the rows above it, in lower case.
  [[nodiscard]] const std::vector<Row>& titles() const { return titles_; }
  /// Its cells are in lower case.
  [[nodiscard]] const Row& header() const { return header_; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] Location location(const Row& row) const { return {file_, row.line}; }

  /// Settles from these columns whether the table writes decimals with a point or a comma.
  void learn_decimal_mark(const std::vector<std::size_t>& columns);
  /// Throws InputError for what is no number, or could be two, as "7,850" where nothing settles the decimal mark.
  [[nodiscard]] double number(const Row& row, std::size_t column) const;

 private:
  class RowReader;
  void read_rows(RowReader& reader);
  void check_row(const Row& row) const;

  std::string file_;
  char delimiter_ = ',';
  char decimal_mark_ = 0;  // 0: not known
  Row header_;
  std::vector<Row> titles_;
  std::vector<Row> rows_;
};

}  // namespace cleave
