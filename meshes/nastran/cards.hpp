#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "topology/core/errors.hpp"

namespace cleave::nastran {

/// An entry of bulk data, joined with its continuation lines.
struct Card {
  std::string name;                 // in lower case, without the star of large fields
  std::vector<std::string> fields;  // those after the name
  Location where;

  /// Blank fields, and those past the end, are 0.
  [[nodiscard]] std::int32_t whole(std::size_t field) const;
  [[nodiscard]] double real(std::size_t field) const;
};

/// Visits the cards between BEGIN BULK, if there is one, and ENDDATA. False if there is no ENDDATA.
/// Refuses a line that is indented so far that a name which `is_known` would be taken for data.
bool for_each_card(std::string_view text, const std::string& file, bool (*is_known)(std::string_view name),
                   const std::function<void(const Card&)>& visit);

}  // namespace cleave::nastran
