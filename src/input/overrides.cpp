#include <fmt/format.h>

#include <algorithm>

#include "src/input/document.hpp"
#include "src/input/limits.hpp"
#include "src/input/text.hpp"

namespace cleave {
namespace {

Location flag_location() { return {std::string(kOverrideFlag)}; }

[[noreturn]] void refuse(const std::string& key, const std::string& cause, const std::string& cure) {
  throw InputError(flag_location(), key, cause, cure);
}

void mark_as_override(Value& value) {
  value.where = flag_location();
  for (Value& item : value.items) mark_as_override(item);
}

/// TOML if it is that, else plain text: a shell has already taken the quotes from plane="stress".
Value parse_value(const std::string& key, const std::string& text) {
  Value value{.content = text};
  try {
    Value parsed = parse_toml("value = " + text, "");
    // A # would start a comment, and cut "run #2" or "3 #4" short.
    const bool is_whole = text.find('#') == std::string::npos || text.find_first_of("[{\"'") == 0;
    if (parsed.items.size() == 1 && is_whole) value = std::move(parsed.items.front());
  } catch (const InputError&) {
    if (text.find_first_of("[{\"'") == 0) {
      refuse(
          key, fmt::format("{} is not a valid value", in_quotes(text)),
          R"(Write it as in a case file, inside single quotes for the shell: --set 'boundary.0.on=["top", "left"]')");
    }
  }
  mark_as_override(value);
  return value;
}

std::vector<std::string> split_key(const std::string& key) {
  std::vector<std::string> parts(1);
  for (const char c : replace_all(replace_all(key, "[", "."), "]", "")) {
    if (c == '.') {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  if (std::ssize(parts) > kMaxCaseNesting || std::ranges::any_of(parts, &std::string::empty)) {
    refuse("", fmt::format("{} is not a key", in_quotes(key)), "Write one such as time.end or cohesive.0.strength");
  }
  return parts;
}

bool is_index(const std::string& part) { return part.size() < 10 && std::ranges::all_of(part, is_digit); }

/// A place in the tree: an item and what holds it.
struct Place {
  Value* holder;
  std::list<Value>::iterator item;
  bool is_new;
};

Place add_item(Value& holder, const std::string& name) {
  return {&holder, holder.items.insert(holder.items.end(), {.name = name, .where = flag_location()}), true};
}

Place step_to_index(Value& holder, std::size_t index, const std::string& key) {
  if (holder.is<Value::Table>() && holder.items.empty()) holder.content = Value::List{};
  if (!holder.is<Value::List>()) wrap_in_list(holder);
  if (index > holder.items.size()) {
    refuse(key, fmt::format("there is no entry {}", index),
           fmt::format("Entries count from 0; use {} to add one", holder.items.size()));
  }
  if (index == holder.items.size()) return add_item(holder, "");
  return {&holder, std::next(holder.items.begin(), static_cast<std::ptrdiff_t>(index)), false};
}

Place step_to_name(Value& holder, const std::string& name, const std::string& key) {
  Value* table = &holder;
  if (holder.is<Value::List>() && holder.items.empty()) holder.content = Value::Table{};
  if (holder.is<Value::List>() && holder.items.size() == 1) table = &holder.items.front();
  if (table->is<Value::List>()) {
    refuse(key, fmt::format("{} has {} entries", holder.name, holder.items.size()),
           fmt::format("Say which, counting from 0, as in {}.0.{}", holder.name, name));
  }
  if (!table->is<Value::Table>()) refuse(key, fmt::format("{} holds no keys", holder.name), "Set it as a whole");
  const auto found = std::ranges::find(table->items, name, &Value::name);
  return found == table->items.end() ? add_item(*table, name) : Place{table, found, false};
}

}  // namespace

void apply_override(Value& root, const std::string& assignment) {
  const std::string text = decode_text(assignment);
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    refuse("", fmt::format("{} has no =", in_quotes(text)), "Write KEY=VALUE, as in --set time.end=8e-6");
  }
  const std::string key(trimmed(std::string_view(text).substr(0, equals)));
  const std::string value(trimmed(std::string_view(text).substr(equals + 1)));

  const auto parts = split_key(key);
  Place place = step_to_name(root, parts.front(), key);
  for (std::size_t k = 1; k < parts.size(); ++k) {
    place = is_index(parts[k]) ? step_to_index(*place.item, std::stoul(parts[k]), key)
                               : step_to_name(*place.item, parts[k], key);
  }
  if (value.empty()) {
    if (place.is_new) refuse(key, "the case has no such key to remove", "Check its spelling, or give a value after =");
    place.holder->items.erase(place.item);
    return;
  }
  Value replacement = parse_value(key, value);
  replacement.name = place.item->name;
  *place.item = std::move(replacement);
}

}  // namespace cleave
