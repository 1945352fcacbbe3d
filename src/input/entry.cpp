#include "src/input/entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/input/expression.hpp"
#include "src/input/text.hpp"

namespace cleave {

Entry::Entry(Value& value, std::string key) : value_(&value), key_(std::move(key)) { value.was_read = true; }

void Entry::refuse(const std::string& cause, const std::string& cure) const {
  throw InputError(value_->where, key_, cause, cure);
}

std::string Entry::remark(const std::string& text) const { return InputError(value_->where, key_, text, "").what(); }

std::string Entry::shown() const {
  if (const auto* text = std::get_if<std::string>(&value_->content)) return in_quotes(*text);
  if (const auto* real = std::get_if<double>(&value_->content); real != nullptr && std::abs(*real) < 1e6) {
    return fmt::format("{}", *real);
  }
  if (value_->is<Value::Table>()) return "a table";
  std::string text = inline_toml(*value_);
  return text.size() <= 100 ? text : fmt::format("a list of {} values", value_->items.size());
}

std::string Entry::key_of(std::string_view name) const {
  return key_.empty() ? std::string(name) : fmt::format("{}.{}", key_, name);
}

std::optional<Entry> Entry::find(std::string_view name) const {
  Value* item = value_->find(name);
  if (item == nullptr) return std::nullopt;
  return Entry(*item, key_of(name));
}

Entry Entry::require(std::string_view name, std::string_view example) const {
  if (auto found = find(name)) return *found;
  throw InputError(value_->where, key_of(name), "this key is missing",
                   fmt::format("Add it, as in {} = {}", name, example));
}

Entry Entry::get_or(std::string_view name, Value::Content fallback) const {
  if (auto found = find(name)) return *found;
  value_->items.push_back({.content = std::move(fallback), .name = std::string(name), .where = value_->where});
  return {value_->items.back(), key_of(name)};
}

std::vector<Entry> Entry::tables(std::string_view name) const {
  std::vector<Entry> tables;
  const auto list = find(name);
  if (!list) return tables;
  for (Value& item : list->value().items) {
    const bool is_only = list->value().items.size() == 1;
    tables.emplace_back(item, is_only ? list->key() : list->key_of(std::to_string(tables.size())));
  }
  return tables;
}

std::string_view Entry::one_of(std::initializer_list<std::string_view> names) const {
  const auto is_rival = [&](const Value& item) { return std::ranges::find(names, item.name) != names.end(); };
  if (std::ranges::any_of(value_->items, [&](const Value& item) { return is_rival(item) && item.is_override(); })) {
    value_->items.remove_if([&](const Value& item) { return is_rival(item) && !item.is_override(); });
  }
  std::string_view given;
  for (const std::string_view name : names) {
    if (!has(name)) continue;
    if (!given.empty()) find(name)->refuse(fmt::format("it cannot be given with {}", given), "Keep one of the two");
    given = name;
  }
  return given;
}

void Entry::refuse_unread(std::string_view subject) const {
  for (const Value& item : value_->items) {
    if (item.was_read) continue;
    throw InputError(item.where, key_of(item.name), fmt::format("this key has no effect on {}", subject), "Remove it");
  }
}

std::vector<Entry> Entry::items() const {
  std::vector<Entry> items;
  items.reserve(value_->items.size());
  for (Value& item : value_->items) items.emplace_back(item, key_);
  return items;
}

std::array<Entry, 2> Entry::pair(std::string_view example) const {
  if (!value_->is<Value::List>() || value_->items.size() != 2) {
    refuse(fmt::format("{} is not a list of two values", shown()), fmt::format("Write it as {}", example));
  }
  return {Entry(value_->items.front(), key_), Entry(value_->items.back(), key_)};
}

Vec2 Entry::vector(const Range& range) const {
  const auto [x, y] = pair("[x, y]");
  return {x.number(range), y.number(range)};
}

double Entry::number(const Range& range) const {
  if (value_->is<std::string>()) {
    value_->content = Expression(*this, Variables::kNothing, range).at({});
  } else if (const auto* integer = std::get_if<std::int64_t>(&value_->content)) {
    value_->content = static_cast<double>(*integer);
  }
  const auto* real = std::get_if<double>(&value_->content);
  if (real == nullptr) refuse(fmt::format("{} is not a number", shown()), range.cure);
  if (!range.holds(*real)) refuse(fmt::format("{} is out of range", shown()), range.cure);
  return *real;
}

std::int64_t Entry::integer(std::int64_t low, std::int64_t high) const {
  const std::string cure = fmt::format("Use a whole number from {} to {}", low, high);
  if (!value_->is<std::int64_t>()) {
    const double real = number({-0x1p53, 0x1p53, cure.c_str()});
    if (real != std::floor(real)) refuse(fmt::format("{} is not a whole number", real), cure);
    value_->content = static_cast<std::int64_t>(real);
  }
  const std::int64_t integer = std::get<std::int64_t>(value_->content);
  if (integer < low || integer > high) refuse(fmt::format("{} is out of range", integer), cure);
  return integer;
}

bool Entry::flag() const {
  if (is_word("true") || is_word("false")) value_->content = is_word("true");
  if (!value_->is<bool>()) refuse(fmt::format("{} is neither true nor false", shown()), "Write true or false");
  return std::get<bool>(value_->content);
}

std::string Entry::text() const {
  if (value_->is<std::int64_t>()) value_->content = inline_toml(*value_);
  if (!value_->is<std::string>()) refuse(fmt::format("{} is not text", shown()), "Write one string, in \"quotes\"");
  return std::get<std::string>(value_->content);
}

std::string Entry::choice(const std::vector<std::string>& words) const {
  std::vector<std::string> shown_words;
  for (const std::string& word : words) {
    if (is_word(word)) {
      value_->content = word;
      return word;
    }
    shown_words.push_back(in_quotes(word));
  }
  refuse(fmt::format("{} is not one of its values", shown()),
         fmt::format("{}Use {}", value_->is<std::string>() ? suggestion(text(), words) : "", listed(shown_words)));
}

bool Entry::is_word(std::string_view word) const {
  const auto* text = std::get_if<std::string>(&value_->content);
  return text != nullptr && lowercased(trimmed(*text)) == word;
}

}  // namespace cleave
