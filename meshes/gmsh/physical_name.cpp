#include "meshes/gmsh/physical_name.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "meshes/reading/text.hpp"

namespace cleave::gmsh {
namespace {

/// The longest name that Gmsh itself reads whole.
constexpr std::size_t kMaxNameBytes = 128;

/// Removes the number that starts `text`, if there is one.
std::optional<int> take_number(std::string_view& text) {
  const std::size_t end = std::min(text.find_first_of(" \t\""), text.size());
  const auto number = whole_number_in(text.substr(0, end));
  if (!number) return std::nullopt;
  text = trimmed(text.substr(end));
  return static_cast<int>(*number);
}

}  // namespace

PhysicalName parse_physical_name(std::string_view line, const Location& where) {
  std::string_view name = line;
  const auto first = take_number(name);
  const auto second = take_number(name);
  const bool is_quoted = name.size() >= 2 && name.starts_with('"') && name.ends_with('"');
  if (is_quoted) name = trimmed(name.substr(1, name.size() - 2));  // those from MED are padded
  if (!first || (!is_quoted && (!second || name.empty())) || name.find('"') != std::string_view::npos) {
    throw InputError(where, "", fmt::format("{} should be a dimension, a tag and a name", excerpt(line)),
                     "Correct the line or the count of names, or export the file again");
  }
  if (name.size() > kMaxNameBytes) {
    throw InputError(where, "", fmt::format("this name is over the limit of {} bytes", kMaxNameBytes), "Shorten it");
  }
  return {second ? first : std::nullopt, second.value_or(*first), std::string(name)};
}

}  // namespace cleave::gmsh
