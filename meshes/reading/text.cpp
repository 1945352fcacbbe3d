#include "meshes/reading/text.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "topology/core/text_encoding.hpp"

namespace cleave {
namespace {

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lowercased(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::optional<std::int64_t> whole_number_in(std::string_view text) { return number_in<std::int64_t>(text); }

std::optional<double> real_number_in(std::string_view text) {
  if (const auto value = number_in<double>(text)) return value;
  std::string respelt = lowercased(text);
  std::ranges::replace(respelt, 'd', 'e');
  return number_in<double>(respelt);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLength = 60;
  std::string start = decode_name(text.substr(0, kLength));
  std::ranges::replace_if(
      start, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  for (auto at = start.find("\u00A0"); at != std::string::npos; at = start.find("\u00A0", at))
    start.replace(at, 2, "<no-break space>");
  return '"' + start + (text.size() > kLength ? "...\"" : "\"");
}

std::string shell_word(std::string_view file) {
  std::string word = file.starts_with('-') ? "'./" : "'";
  for (const char c : file) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return word + '\'';
}

std::string count_of(std::int64_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

int line_at(std::string_view text, std::size_t offset) {
  const auto breaks = std::ranges::count(text.substr(0, offset), '\n');
  return static_cast<int>(std::min<std::ptrdiff_t>(breaks + 1, std::numeric_limits<int>::max()));
}

}  // namespace cleave
