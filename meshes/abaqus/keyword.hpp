#pragma once

#include <map>
#include <string>
#include <string_view>

#include "topology/core/errors.hpp"

namespace cleave::abaqus {

/// A line such as `*Element, type=CPS3`. Its name and keys are in lower case, without blanks. Abaqus takes any unique
/// prefix for either; on the keywords that affect the mesh, they are spelled out here.
struct Keyword {
  std::string name;
  std::map<std::string, std::string, std::less<>> parameters;  // each value as typed, with its quotes
  Location where;

  /// `typed` is what follows the star.
  Keyword(std::string_view typed, Location place);

  /// Takes `key` or `key=value`. Refuses a key that a keyword which affects the mesh does not have.
  void add_parameter(std::string_view field);
  /// Whether the field could be one of this keyword's parameters, rather than data.
  [[nodiscard]] bool takes(std::string_view field) const;

  [[nodiscard]] bool has(std::string_view key) const { return parameters.contains(key); }
  /// As typed, and empty if it is not given.
  [[nodiscard]] std::string value(std::string_view key) const;
  [[nodiscard]] std::string required(std::string_view key) const;
  /// Whether the parameter's value is `word`, which is in lower case, or the start of it.
  [[nodiscard]] bool chooses(std::string_view key, std::string_view word) const;
};

}  // namespace cleave::abaqus
