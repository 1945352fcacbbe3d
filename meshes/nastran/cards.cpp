#include "meshes/nastran/cards.hpp"

#include <algorithm>

#include "meshes/reading/text.hpp"

namespace cleave::nastran {
namespace {

constexpr std::size_t kSmallField = 8;    // columns; the first field of a line is always small
constexpr std::size_t kDataColumns = 64;  // a mark that names the continuation may follow them

std::string with_tabs_expanded(std::string_view line) {
  std::string columns;
  for (const char c : line)
    columns.append(c == '\t' ? kSmallField - columns.size() % kSmallField : 1, c == '\t' ? ' ' : c);
  return columns;
}

/// The line's first field, and then its data. A star in the first makes the others twice as wide, and half as many.
std::vector<std::string> fields_of(std::string_view line) {
  const bool is_free = line.find(',') != std::string_view::npos;
  std::string columns = with_tabs_expanded(line);
  const std::string first = columns.substr(0, is_free ? columns.find(',') : kSmallField);
  const std::size_t width = first.find('*') == std::string::npos ? kSmallField : 2 * kSmallField;
  const std::size_t count = 1 + kDataColumns / width;
  std::vector<std::string> fields{std::string(trimmed(first))};
  if (is_free) {
    for (auto at = line.find(','); at != std::string_view::npos; at = line.find(',', at + 1))
      fields.emplace_back(trimmed(line.substr(at + 1, line.find(',', at + 1) - at - 1)));
    // Some programs put a whole card on one line, with no marks.
    const bool ends_in_data = whole_number_in(fields.back()) && !fields.back().starts_with('+');
    if (fields.size() < count || (fields.size() == count + 1 && !ends_in_data)) fields.resize(count);
    return fields;
  }
  columns.resize(kSmallField + kDataColumns, ' ');
  for (std::size_t at = kSmallField; at < columns.size(); at += width)
    fields.emplace_back(trimmed(std::string_view(columns).substr(at, width)));
  return fields;
}

/// Calls `visit(line)` with its comment cut off, unless that leaves nothing, until it gives false. True if it did.
template <class Visit>
bool visit_lines(std::string_view& text, Location& where, Visit visit) {
  while (!text.empty()) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    ++where.line;
    const std::string_view line = whole.substr(0, whole.find('$'));
    if (!trimmed(line).empty() && !visit(line)) return true;
  }
  return false;
}

bool starts_with_word(std::string_view line, std::string_view word) {
  return lowercased(trimmed(line).substr(0, word.size())) == word;
}

std::string name_of_card(const std::string& first_field, const Location& where) {
  std::string name = lowercased(trimmed(first_field.substr(0, first_field.find('*'))));
  const std::size_t blank = name.find(' ');
  if (blank == std::string::npos) return name;
  throw InputError(where, name.substr(0, blank), "its fields are parted by blanks",
                   "Make them 8 columns wide, or part them by commas");
}

/// In lower case.
std::string first_word(std::string_view text) {
  text = trimmed(text);
  return lowercased(text.substr(0, text.find_first_of(" \t,*")));
}

[[noreturn]] void refuse_field(const Card& card, std::size_t field, const char* expected) {
  throw InputError(card.where, card.name, excerpt(card.fields[field]) + " should be " + expected,
                   "Correct it. Fields are 8 columns wide, or 16 after a star, or are parted by commas");
}

}  // namespace

std::int32_t Card::whole(std::size_t field) const {
  if (field >= fields.size() || fields[field].empty()) return 0;
  const auto value = whole_number_in(fields[field]);
  if (!value || *value != static_cast<std::int32_t>(*value)) refuse_field(*this, field, "a whole number");
  return static_cast<std::int32_t>(*value);
}

double Card::real(std::size_t field) const {
  if (field >= fields.size() || fields[field].empty()) return 0.0;
  std::string text = fields[field];
  // 1.5-3 stands for 1.5E-3.
  const std::size_t sign = text.find_first_of("+-", 1);
  if (sign != std::string::npos && (is_digit(text[sign - 1]) || text[sign - 1] == '.')) text.insert(sign, "e");
  const auto value = real_number_in(text);
  if (!value) refuse_field(*this, field, "a number");
  return *value;
}

bool for_each_card(std::string_view text, const std::string& file, bool (*is_known)(std::string_view name),
                   const std::function<void(const Card&)>& visit) {
  Location where{file, 0};
  std::string_view bulk = text;
  if (!visit_lines(bulk, where, [](std::string_view line) { return !starts_with_word(line, "begin"); })) {
    bulk = text;
    where.line = 0;
  }
  Card card;
  const bool has_end = visit_lines(bulk, where, [&](std::string_view line) {
    if (starts_with_word(line, "enddata")) return false;
    if (starts_with_word(line, "include") || starts_with_word(line, "=")) {
      throw InputError(where, "", "INCLUDE, and cards that repeat others, are not supported",
                       "Export the whole mesh in one file, as a preprocessor writes it");
    }
    const std::vector<std::string> fields = fields_of(line);
    const std::string& first = fields[0];
    const bool continues = first.empty() || first[0] == '+' || first[0] == '*';
    for (const std::string& word : {first_word(line), continues ? first_word(fields[1]) : ""}) {
      if (word == first_word(first) || !is_known(word)) continue;
      throw InputError(where, word, "the card's name is not within the first field of its line",
                       "Start the line with the name");
    }
    if (!continues) {
      if (!card.name.empty()) visit(card);
      card = {.name = name_of_card(first, where), .where = where};
    }
    card.fields.insert(card.fields.end(), fields.begin() + 1, fields.end());
    return true;
  });
  if (!card.name.empty()) visit(card);
  return has_end;
}

}  // namespace cleave::nastran
