#pragma once

#include <array>
#include <string>
#include <string_view>

namespace cleave::abaqus {

/// Without blanks around it, or any quotes.
std::string unquoted(std::string_view typed);

/// In lower case, without any blanks or quotes.
std::string folded(std::string_view typed);

/// What tells one name from another. Abaqus ignores letter case, and blanks that are not within quotes.
std::string name_key(std::string_view typed);

/// The keys to look a name up by: its own, and then those that it would have with and without quotes.
std::array<std::string, 3> keys_to_try(std::string_view typed);

/// The entry of a map by name_key, or its end.
template <class Map>
auto find_named(Map& map, std::string_view typed) {
  for (const std::string& key : keys_to_try(typed)) {
    if (const auto found = map.find(key); found != map.end()) return found;
  }
  return map.end();
}

}  // namespace cleave::abaqus
