#include "src/input/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/input/text.hpp"

namespace cleave {
namespace {

std::string toml_string(const std::string& text) {
  std::string escaped = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += is_control(c) ? fmt::format("\\u{:04X}", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped + '"';
}

/// With the fewest digits that give the number back, and always as a real, so that -0 keeps its sign.
std::string toml_real(double number) {
  std::string text = fmt::format("{}", number);
  if (std::isfinite(number) && std::abs(number) >= 1e6) {
    for (int digits = 0; digits <= 16; ++digits) {
      text = fmt::format("{:.{}e}", number, digits);
      if (real_number_in(text) == number) break;
    }
  }
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

bool is_list_of_tables(const Value& value) {
  return value.is<Value::List>() && !value.items.empty() && value.items.front().is<Value::Table>();
}

bool has_heading(const Value& value) { return value.is<Value::Table>() || is_list_of_tables(value); }

/// A table within a table, such as a film, is written inline.
std::string plain_keys(const Value& table, bool is_root = false) {
  std::string text;
  for (const Value& item : table.items) {
    if (!is_root || !has_heading(item)) text += fmt::format("{} = {}\n", item.name, inline_toml(item));
  }
  return text;
}

void flatten_into(std::map<std::string, std::string>& settings, const Value& value, const std::string& key) {
  if (!has_heading(value)) {
    settings[key] = value.fingerprint.empty() ? inline_toml(value) : value.fingerprint;
    return;
  }
  int index = 0;
  for (const Value& item : value.items) {
    const std::string part = value.is<Value::Table>() ? item.name : std::to_string(index++);
    flatten_into(settings, item, key.empty() ? part : fmt::format("{}.{}", key, part));
  }
}

}  // namespace

Value* Value::find(std::string_view key) {
  const auto found = std::ranges::find(items, key, &Value::name);
  return found == items.end() ? nullptr : &*found;
}

void wrap_in_list(Value& value) {
  Value list{.content = Value::List{}, .name = value.name, .where = value.where, .was_read = value.was_read};
  list.items.push_back(std::move(value));
  value = std::move(list);
}

std::string inline_toml(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value.content)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&value.content)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value.content)) return toml_real(*real);
  if (const auto* text = std::get_if<std::string>(&value.content)) return toml_string(*text);
  const bool is_table = value.is<Value::Table>();
  std::string text;
  for (const Value& item : value.items) {
    if (!text.empty()) text += ", ";
    if (is_table) text += item.name + " = ";
    text += inline_toml(item);
  }
  return is_table ? fmt::format("{{ {} }}", text) : fmt::format("[{}]", text);
}

std::string to_toml(const Value& root) {
  std::string text = plain_keys(root, true);
  for (const Value& item : root.items) {
    if (item.is<Value::Table>()) text += fmt::format("\n[{}]\n{}", item.name, plain_keys(item));
    if (!is_list_of_tables(item)) continue;
    for (const Value& table : item.items) text += fmt::format("\n[[{}]]\n{}", item.name, plain_keys(table));
  }
  return text;
}

std::map<std::string, std::string> flatten(const Value& root) {
  std::map<std::string, std::string> settings;
  flatten_into(settings, root, "");
  return settings;
}

}  // namespace cleave
