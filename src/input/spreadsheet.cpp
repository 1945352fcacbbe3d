#include "src/input/spreadsheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "src/input/limits.hpp"
#include "src/input/text.hpp"

namespace cleave {
namespace {

using Row = Spreadsheet::Row;
constexpr auto kNowhere = std::string_view::npos;
constexpr int kMaxTitleRows = 100;

}  // namespace

/// Cuts text into rows. A cell in double quotes may hold delimiters, line ends and doubled quotes.
class Spreadsheet::RowReader {
 public:
  RowReader(std::string_view text, char delimiter) : text_(text), delimiter_(delimiter) {}

  [[nodiscard]] bool done() const { return text_.empty(); }
  [[nodiscard]] bool has_open_quote() const { return has_open_quote_; }

  Row next() {
    Row row{.line = line_};
    for (bool more = true; more && row.cells.size() <= kMaxTableColumns;) {
      std::string cell = quoted_part();
      const std::size_t end = std::min(text_.find_first_of(std::string{delimiter_, '\n'}), text_.size());
      cell += text_.substr(0, end);
      more = end < text_.size() && text_[end] == delimiter_;
      text_.remove_prefix(std::min(end + 1, text_.size()));
      row.cells.emplace_back(trimmed(replace_all(replace_all(cell, "\u00A0", " "), "\u202F", " ")));
    }
    ++line_;
    return row;
  }

 private:
  std::string quoted_part() {
    const std::size_t start = text_.find_first_not_of(' ');
    if (start == kNowhere || text_[start] != '"') return {};
    std::size_t end = text_.find('"', start + 1);
    while (end != kNowhere && text_.substr(end).starts_with("\"\"")) end = text_.find('"', end + 2);
    has_open_quote_ = end == kNowhere;
    const std::string_view inside = text_.substr(start + 1, end - start - 1);
    line_ += static_cast<int>(std::ranges::count(inside, '\n'));
    text_.remove_prefix(has_open_quote_ ? text_.size() : end + 1);
    return replace_all(inside, "\"\"", "\"");
  }

  std::string_view text_;
  char delimiter_;
  int line_ = 1;
  bool has_open_quote_ = false;
};

namespace {

std::ptrdiff_t filled_cells(const Row& row) { return std::ssize(row.cells) - std::ranges::count(row.cells, ""); }

Row in_lower_case(Row row) {
  for (std::string& cell : row.cells) cell = lowercased(cell);
  return row;
}

Row as_heading(Row row) {
  if (row.cells[0].starts_with('#')) row.cells[0] = std::string(trimmed(row.cells[0].substr(1)));  // NumPy's header
  return in_lower_case(std::move(row));
}

/// Leaves the reader after the header.
std::optional<Row> find_header(auto& reader, const std::string& key_column) {
  for (int k = 0; k < kMaxTitleRows && !reader.done(); ++k) {
    Row row = as_heading(reader.next());
    if (filled_cells(row) > 1 && std::ranges::count(row.cells, key_column) > 0) return row;
  }
  return std::nullopt;
}

/// The decimal mark that this number shows, or 0 if it reads both ways or has none.
char evident_decimal_mark(std::string_view cell) {
  const std::size_t first = cell.find_first_of(".,");
  if (first == kNowhere) return 0;
  const std::size_t last = cell.find_last_of(".,");
  if (cell[first] != cell[last]) return cell[last];
  if (first != last) return cell[first] == ',' ? '.' : ',';
  const std::size_t start = cell.find_first_not_of("+-");
  const bool may_group_thousands = first > start && first <= start + 3 && cell[start] != '0' &&
                                   cell.size() == first + 4 && std::ranges::all_of(cell.substr(first + 1), is_digit);
  return may_group_thousands ? '\0' : cell[first];
}

/// Any other mark must stand between groups of three digits.
std::optional<double> parse_with_mark(std::string_view cell, char decimal_mark) {
  std::string plain;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    if (cell[at] == decimal_mark || std::string_view(".,' ").find(cell[at]) == kNowhere) {
      plain += cell[at] == decimal_mark ? '.' : cell[at];
      continue;
    }
    const std::size_t digits = std::min(cell.find_first_not_of("0123456789", at + 1), cell.size()) - at - 1;
    if (digits != 3 || at == 0 || !is_digit(cell[at - 1]) || plain.find_first_of(".eE") != kNowhere)
      return std::nullopt;
  }
  return real_number_in(plain);
}

std::string with_plain_signs(std::string_view cell) {
  return replace_all(replace_all(cell, "\u2212", "-"), "\u2019", "'");
}

bool is_number(const std::string& cell) {
  return parse_with_mark(with_plain_signs(cell), '.') || parse_with_mark(with_plain_signs(cell), ',');
}

/// A spreadsheet's errors, such as #DIV/0!, start as a comment does.
bool is_remark(const std::string& cell) {
  return cell.starts_with('#') && !cell.ends_with('!') && !cell.ends_with('?') && cell != "#N/A";
}

bool starts_with_number(const Row& row) {
  const auto first = std::ranges::find_if(row.cells, [](const std::string& cell) { return !cell.empty(); });
  return first != row.cells.end() && is_number(*first);
}

/// The rows above the first with two numbers, where it leaves the reader.
std::optional<std::vector<Row>> skip_titles(auto& reader) {
  std::vector<Row> titles;
  for (int k = 0; k < kMaxTitleRows && !reader.done(); ++k) {
    auto ahead = reader;
    const Row row = ahead.next();
    if (starts_with_number(row) && std::ranges::count_if(row.cells, is_number) > 1) return titles;
    titles.push_back(row);
    reader = ahead;
  }
  return std::nullopt;
}

/// Each run of blanks within a line becomes one tab.
std::string with_tabs_for_blanks(std::string_view text) {
  std::string tabbed;
  for (const char letter : text) {
    if (letter != ' ' && letter != '\t') {
      tabbed += letter;
    } else if (!tabbed.empty() && std::string_view("\t\n#").find(tabbed.back()) == kNowhere) {
      tabbed += '\t';
    }
  }
  return tabbed;
}

void refuse_workbook(std::string_view text, const std::string& file) {
  if (text.starts_with("PK\x03\x04") || text.starts_with("ÐÏ")) {
    throw InputError({file}, "", "this is a workbook, not a CSV file", "Save its sheet as CSV");
  }
}

}  // namespace

Spreadsheet::Spreadsheet(std::string_view text, std::string file, const std::string& key_column)
    : file_(std::move(file)) {
  refuse_workbook(text, file_);
  std::optional<RowReader> reader;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    RowReader trial(text, delimiter);
    auto header = find_header(trial, key_column);
    if (!header || (reader && header->line >= header_.line)) continue;
    header_ = std::move(*header);
    delimiter_ = delimiter;
    reader = trial;
  }
  if (!reader) {
    throw InputError({file_}, "", fmt::format("no row names a column {}", in_quotes(key_column)),
                     fmt::format("Start the table with a header such as {},young,poisson,density", key_column));
  }
  std::set<std::string_view> names;
  for (const std::string& name : header_.cells) {
    if (name.empty() || names.insert(name).second) continue;
    throw InputError(location(header_), "", fmt::format("two columns are named {}", in_quotes(name)), "Remove one");
  }
  check_row(header_);
  read_rows(*reader);
}

Spreadsheet::Spreadsheet(std::string_view text, std::string file) : file_(std::move(file)) {
  refuse_workbook(text, file_);
  std::optional<RowReader> reader;
  const auto try_delimiter = [&](std::string_view table, char delimiter) {
    RowReader trial(table, delimiter);
    auto titles = skip_titles(trial);
    if (!titles || (reader && titles->size() >= titles_.size())) return;
    titles_ = std::move(*titles);
    delimiter_ = delimiter;
    reader = trial;
  };
  // The comma comes last, since it may be a decimal mark.
  for (const char delimiter : {';', '\t', '|', ','}) try_delimiter(text, delimiter);
  const std::string tabbed = with_tabs_for_blanks(text);
  if (!reader) try_delimiter(tabbed, '\t');
  if (!reader)
    throw InputError({file_}, "", "no row holds two numbers", "Write a row for each point, such as 1e-6,0.5");

  header_ = RowReader(*reader).next();
  while (header_.cells.back().empty()) header_.cells.pop_back();
  for (std::size_t k = 0; k < header_.cells.size(); ++k) header_.cells[k] = fmt::format("column {}", k + 1);
  // A first point that is mistyped must not pass for a heading.
  bool is_nearest = true;
  for (auto title = titles_.rbegin(); title != titles_.rend(); ++title) {
    const bool is_blank = filled_cells(*title) == 0 || is_remark(title->cells[0]);
    if (!is_blank && (is_nearest ? std::ranges::any_of(title->cells, is_number) : starts_with_number(*title))) {
      throw InputError(location(*title), "", "this row is neither a heading nor a row of numbers",
                       "Correct it, or make it a comment with #");
    }
    is_nearest &= is_blank;
    *title = as_heading(std::move(*title));
  }
  read_rows(*reader);
}

void Spreadsheet::read_rows(RowReader& reader) {
  while (!reader.done()) {
    Row row = reader.next();
    if (reader.has_open_quote()) {
      throw InputError(location(row), "", "a quote opens here and never closes", "Close it, or remove it");
    }
    const bool is_comment = row.cells[0].starts_with('#') && filled_cells(row) < filled_cells(header_);
    const auto is_repeated = [cells = in_lower_case(row).cells](const Row& heading) { return heading.cells == cells; };
    if (filled_cells(row) == 0 || is_comment || is_repeated(header_) || std::ranges::any_of(titles_, is_repeated))
      continue;
    check_row(row);
    rows_.push_back(std::move(row));
  }
}

void Spreadsheet::check_row(const Row& row) const {
  if (row.cells.size() > kMaxTableColumns || rows_.size() >= kMaxTableRows) {
    throw InputError(location(row), "",
                     fmt::format("the table has over {} columns or {} rows", kMaxTableColumns, kMaxTableRows),
                     "Check that this is the right file");
  }
  const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
  const auto width = [&](const Row& of) {
    return of.cells.rend() - std::find_if(of.cells.rbegin(), of.cells.rend(), is_filled);
  };
  if (width(row) <= width(header_)) return;
  throw InputError(location(row), "",
                   fmt::format("the row has {} cells, and the header {}", width(row), width(header_)),
                   "Name every column, and put a number with a decimal comma in quotes");
}

void Spreadsheet::learn_decimal_mark(const std::vector<std::size_t>& columns) {
  std::set<char> marks;
  for (const Row& row : rows_) {
    for (const std::size_t column : columns) marks.insert(evident_decimal_mark(row.cell(column)));
  }
  marks.erase(0);
  if (marks.empty() && delimiter_ == ',') marks.insert('.');
  decimal_mark_ = marks.size() == 1 ? *marks.begin() : '\0';
}

double Spreadsheet::number(const Row& row, std::size_t column) const {
  const std::string cell = with_plain_signs(row.cell(column));
  const std::string& key = header_.cells[column];
  char mark = evident_decimal_mark(cell);
  if (mark == 0) mark = cell.find_first_of(".,") == kNowhere ? '.' : decimal_mark_;
  if (mark == 0) {
    throw InputError(location(row), key,
                     fmt::format("the mark in {} may be a decimal mark or set off thousands", in_quotes(cell)),
                     "Write it without a thousands mark, or with other than three decimals");
  }
  if (const auto value = parse_with_mark(cell, mark)) return *value;
  throw InputError(location(row), key, cell.empty() ? "the cell is empty" : in_quotes(cell) + " is not a number",
                   "Give a number with no unit, such as 2.1e11");
}

}  // namespace cleave
