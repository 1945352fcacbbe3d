#include "src/input/time_series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "src/input/spreadsheet.hpp"
#include "src/input/text.hpp"

namespace cleave {
namespace {

/// Whether a heading such as "time (ms)" has one of these among its words.
bool has_word(std::string_view heading, std::initializer_list<std::string_view> words) {
  while (!heading.empty()) {
    const std::size_t end = std::min(heading.find_first_of(" _/()[]"), heading.size());
    if (std::ranges::count(words, heading.substr(0, end)) > 0) return true;
    heading.remove_prefix(std::min(end + 1, heading.size()));
  }
  return false;
}

struct SeriesColumns {
  std::size_t time, value;
};

/// Two columns need no names. Of more, the header must tell which.
SeriesColumns find_columns(const Spreadsheet& sheet, const Entry& entry) {
  std::vector<std::size_t> filled;
  for (std::size_t column = 0; column < sheet.header().cells.size(); ++column) {
    const auto has_cell = [&](const Spreadsheet::Row& row) { return !row.cell(column).empty(); };
    if (std::ranges::any_of(sheet.rows(), has_cell)) filled.push_back(column);
  }
  for (auto title = sheet.titles().rbegin(); title != sheet.titles().rend(); ++title) {
    std::vector<std::size_t> named, times, values;
    for (const std::size_t column : filled) {
      const std::string_view heading = title->cell(column);
      if (has_word(heading, {"time", "t"})) {
        times.push_back(column);
      } else if (!heading.empty()) {
        named.push_back(column);
        if (has_word(heading, {"value", "amplitude"})) values.push_back(column);
      }
    }
    if (values.empty()) values = named;
    if (times.size() == 1 && values.size() == 1) return {times[0], values[0]};
  }
  if (filled.size() != 2) {
    entry.refuse(fmt::format("the table has {} columns, and no header tells which two to take", filled.size()),
                 "Keep only the time and the value, or head them with time and value");
  }
  return {filled[0], filled[1]};
}

}  // namespace

void TimeSeries::add(double time, double value, const Location& where, const std::string& key) {
  if (!times.empty() && time <= times.back()) {
    throw InputError(where, key, fmt::format("time {:g} does not come after {:g}", time, times.back()),
                     "List the points by rising time; for a jump, use two close times");
  }
  times.push_back(time);
  values.push_back(value);
}

double TimeSeries::at(double time) const {
  if (time <= times.front()) return values.front();
  if (time >= times.back()) return values.back();
  const auto k = std::ranges::upper_bound(times, time) - times.begin();
  return values[k - 1] + (values[k] - values[k - 1]) * ((time - times[k - 1]) / (times[k] - times[k - 1]));
}

TimeSeries read_time_series(const Entry& entry, InputFiles& files, std::vector<std::string>& warnings) {
  const auto path = files.locate(entry);
  Spreadsheet sheet(read_text_file(path, kMaxTableBytes), entry.text());
  const SeriesColumns columns = find_columns(sheet, entry);
  sheet.learn_decimal_mark({columns.time, columns.value});
  for (const Spreadsheet::Row& title : sheet.titles()) {
    if (!has_word(title.cell(columns.time), {"ms", "us", "µs", "μs", "ns", "min"})) continue;
    warnings.push_back(entry.remark(
        fmt::format("its times are headed {}, and no unit is converted. Unless that is the case's unit of time, "
                    "convert them",
                    in_quotes(title.cell(columns.time)))));
  }

  TimeSeries series;
  Fingerprint hash;
  for (const Spreadsheet::Row& row : sheet.rows()) {
    const auto number = [&](std::size_t column) {
      const double value = sheet.number(row, column);
      if (!kAnyNumber.holds(value)) {
        throw InputError(sheet.location(row), sheet.header().cells[column], fmt::format("{} is out of range", value),
                         kAnyNumber.cure);
      }
      hash.add(std::bit_cast<std::uint64_t>(value));
      return value;
    };
    const double time = number(columns.time);
    series.add(time, number(columns.value), sheet.location(row), sheet.header().cells[columns.time]);
  }
  entry.value().fingerprint = hash.text();
  return series;
}

}  // namespace cleave
