#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <string>
#include <string_view>
#include <variant>

#include "topology/core/errors.hpp"

namespace cleave {

/// The Location::file of a value that an override gave.
inline constexpr std::string_view kOverrideFlag = "--set";

/// A case as a tree. Reading it fills in defaults and one spelling for each value, which leaves the resolved case.
struct Value {
  struct List {};
  struct Table {};
  using Content = std::variant<Table, List, bool, std::int64_t, double, std::string>;

  Content content;
  std::string name;  // its key in the table that holds it
  Location where;
  std::list<Value> items;  // of a list or table; a std::list, so that adding a default moves none of them
  bool was_read = false;
  std::string fingerprint;  // of a path: stands for what the file holds

  template <class Kind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Kind>(content);
  }
  [[nodiscard]] bool is_override() const { return where.file == kOverrideFlag; }
  Value* find(std::string_view key);
};

/// Parses UTF-8 text into a table whose keys are in the order of the text. Throws InputError.
Value parse_toml(const std::string& text, const std::string& file);

/// Applies `KEY=VALUE`: replaces or adds that key, or removes it if VALUE is empty. Throws InputError.
void apply_override(Value& root, const std::string& assignment);

/// Turns a value into a list that holds it.
void wrap_in_list(Value& value);

/// A value as it would stand after `=`. Reals keep every bit.
std::string inline_toml(const Value& value);

/// A whole case, whose root holds plain keys, tables and lists of tables.
std::string to_toml(const Value& root);

/// Every key of a case, as in "cohesive.0.strength", with its value or its file's fingerprint.
std::map<std::string, std::string> flatten(const Value& root);

}  // namespace cleave
