#include "src/run/sweep/variation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "meshes/reading/text.hpp"
#include "src/input/text.hpp"

namespace cleave {
namespace {

constexpr const char* kHowToVary = "Write a list or a range, as in --vary 'time.end=[1e-6,2e-6]' or --vary seed=1..64";

std::vector<std::string> pieces_of(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.emplace_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::vector<std::string> range_values(const std::string& key, std::string_view text) {
  const std::size_t dots = text.find("..");
  const auto first = whole_number_in(trimmed(text.substr(0, dots)));
  const auto last = whole_number_in(trimmed(text.substr(dots + 2)));
  if (!first || !last) {
    throw InputError({kVaryFlag}, key, in_quotes(text) + " is not a range of whole numbers",
                     "Write one such as 1..64, or list the values, as in '[1e8,1.5e8,2e8]'");
  }
  if (*last < *first) {
    throw InputError({kVaryFlag}, key, fmt::format("the range {} is empty", text),
                     fmt::format("Put the lower end first: {}..{}", *last, *first));
  }
  const std::uint64_t span = static_cast<std::uint64_t>(*last) - static_cast<std::uint64_t>(*first);
  if (span >= kMostSweepRuns) {
    throw InputError({kVaryFlag}, key, fmt::format("the range {} has over {} values", text, kMostSweepRuns),
                     "A range takes every whole number in it, so list the values that you want");
  }
  std::vector<std::string> values;
  for (std::int64_t k = 0; k <= static_cast<std::int64_t>(span); ++k) values.push_back(std::to_string(*first + k));
  return values;
}

std::vector<std::string> list_values(const std::string& key, const std::string& text) {
  std::vector<std::string> values;
  try {
    Value parsed = parse_toml("values = " + text, "");
    for (const Value& item : parsed.find("values")->items) values.push_back(inline_toml(item));
    return values;
  } catch (const InputError&) {
    // A shell takes the quotes from ["strain","stress"].
    if (text.ends_with(']') && text.find_first_of("[]{}()\"'", 1) == text.size() - 1)
      values = pieces_of(std::string_view(text).substr(1, text.size() - 2), ',');
  }
  // TOML has no .5 or 4.e9, which would otherwise stand in the table and the charts as text.
  for (std::string& value : values) {
    if (const auto number = real_number_in(value); number && varied_value(value).is<std::string>())
      value = inline_toml({.content = *number});
  }
  if (!values.empty() && std::ranges::none_of(values, &std::string::empty)) return values;
  throw InputError({kVaryFlag}, key, in_quotes(text) + " is not a valid list",
                   R"(Write it as in a case file, inside single quotes for the shell: --vary 'title=["a", "b"]')");
}

}  // namespace

Variation parse_variation(const std::string& text) {
  const std::string decoded = decode_text(text);
  const std::size_t equals = decoded.find('=');
  if (equals == std::string::npos) throw InputError({kVaryFlag}, "", in_quotes(decoded) + " has no =", kHowToVary);
  const std::string key(trimmed(std::string_view(decoded).substr(0, equals)));
  const std::string values(trimmed(std::string_view(decoded).substr(equals + 1)));
  if (values.starts_with('[')) return {key, list_values(key, values)};
  if (values.find("..") != std::string::npos) return {key, range_values(key, values)};
  throw InputError({kVaryFlag}, key, in_quotes(values) + " is neither a list nor a range", kHowToVary);
}

Variation vary_meshes(std::vector<Listing> meshes) {
  // As text, since a resumed sweep looks for changed meshes among the runs that differ in a text.
  std::vector<std::string> names(meshes.size());
  for (std::size_t k = 0; k < names.size(); ++k) names[k] = fmt::format("\"{}\"", k);
  return {"mesh", std::move(names), std::move(meshes)};
}

Value varied_value(const std::string& text) {
  if (trimmed(text).empty()) return {.content = std::string()};
  Value table;
  apply_override(table, "value=" + text);
  return std::move(table.items.front());
}

bool keys_overlap(const std::string& first, const std::string& second) {
  const auto parts = [](const std::string& key) {
    return pieces_of(replace_all(replace_all(key, "[", "."), "]", ""), '.');
  };
  const std::vector<std::string> a = parts(first), b = parts(second);
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    // The 0 may be left out of a key where there is only one such table.
    if (a[i] == b[j]) {
      ++i;
      ++j;
    } else if (a[i] == "0" && !whole_number_in(b[j])) {
      ++i;
    } else if (b[j] == "0" && !whole_number_in(a[i])) {
      ++j;
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace cleave
