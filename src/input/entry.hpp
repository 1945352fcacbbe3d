#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "src/input/document.hpp"
#include "src/input/range.hpp"
#include "topology/core/vec2.hpp"

namespace cleave {

/// A value of the case under its full key. Each way to read it checks it, and leaves its resolved form in the tree.
class Entry {
 public:
  Entry(Value& value, std::string key);

  [[nodiscard]] Value& value() const { return *value_; }
  [[nodiscard]] const std::string& key() const { return key_; }
  [[noreturn]] void refuse(const std::string& cause, const std::string& cure) const;
  /// "file:line: key: text", for a warning or a note.
  [[nodiscard]] std::string remark(const std::string& text) const;
  /// The value as typed, for a message.
  [[nodiscard]] std::string shown() const;

  // Of a table.
  [[nodiscard]] bool has(std::string_view name) const { return value_->find(name) != nullptr; }
  [[nodiscard]] std::optional<Entry> find(std::string_view name) const;
  /// `example` is a value to show if the key is missing.
  [[nodiscard]] Entry require(std::string_view name, std::string_view example) const;
  [[nodiscard]] Entry get_or(std::string_view name, Value::Content fallback) const;
  /// The tables headed [[name]]; none if there is no such key.
  [[nodiscard]] std::vector<Entry> tables(std::string_view name) const;
  /// Which of these rival keys is given, or "". One from an override displaces one from the file.
  [[nodiscard]] std::string_view one_of(std::initializer_list<std::string_view> names) const;
  /// Refuses a key that nothing has asked for, since it would have no effect on `subject`.
  void refuse_unread(std::string_view subject) const;

  // Of a list.
  [[nodiscard]] std::vector<Entry> items() const;
  [[nodiscard]] std::array<Entry, 2> pair(std::string_view example) const;
  [[nodiscard]] Vec2 vector(const Range& range = kAnyNumber) const;

  /// A number, or a string that works out to one, such as "2 * pi".
  [[nodiscard]] double number(const Range& range = kAnyNumber) const;
  [[nodiscard]] std::int64_t integer(std::int64_t low, std::int64_t high) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string text() const;
  /// Which of these words it is, in any letter case.
  [[nodiscard]] std::string choice(const std::vector<std::string>& words) const;
  [[nodiscard]] bool is_word(std::string_view word) const;

 private:
  [[nodiscard]] std::string key_of(std::string_view name) const;

  Value* value_;
  std::string key_;
};

}  // namespace cleave
