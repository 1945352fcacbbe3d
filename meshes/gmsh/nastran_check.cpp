#include "meshes/gmsh/nastran_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "meshes/reading/text.hpp"
#include "topology/core/errors.hpp"

namespace cleave::gmsh {
namespace {

/// Field 0 is the card's name. Fields are parted by commas, or else are 8 columns wide, or 16 on a card with a star.
std::string_view nastran_field(std::string_view line, std::size_t field) {
  if (line.find(',') != std::string_view::npos) {
    for (; field > 0; --field) line.remove_prefix(std::min(line.find(','), line.size() - 1) + 1);
    return trimmed(line.substr(0, line.find(',')));
  }
  if (field == 0) return trimmed(line.substr(0, std::min<std::size_t>(line.find('\t'), 8)));
  const std::size_t width = line.substr(0, 8).find('*') == std::string_view::npos ? 8 : 16;
  return trimmed(line.substr(std::min(8 + (field - 1) * width, line.size()), width));
}

bool is_element_card(std::string_view name) {
  constexpr std::array kFamilies{"ctria", "ctrax",  "cquad",  "cplst", "cshear", "cbar",  "cbeam", "cbend",
                                 "crod",  "conrod", "ctetra", "chexa", "cpenta", "cpyra", "ctube"};
  return name != "cbarao" &&
         std::ranges::any_of(kFamilies, [&](const char* family) { return name.starts_with(family); });
}

void check_grid(std::string_view line, const Location& where) {
  const std::string_view system = nastran_field(line, 2);
  if (!system.empty() && whole_number_in(system) != 0) {
    throw InputError(where, "",
                     fmt::format("nodes in the local coordinate system {} are not supported", excerpt(system)),
                     "Export the mesh in the basic coordinate system");
  }
}

/// Gmsh takes "+1.5" for 0.
bool has_plus_sign(std::string_view line, std::size_t first, std::size_t last) {
  for (std::size_t field = first; field <= last; ++field) {
    if (nastran_field(line, field).starts_with('+')) return true;
  }
  return false;
}

}  // namespace

NastranCards check_nastran(std::string_view text, const std::string& file) {
  NastranCards cards;
  Location where{file, 0};
  const auto refuse = [&](const char* what) {
    throw InputError(where, "", fmt::format("{} not supported", what),
                     "Export the whole mesh again in one file, as a preprocessor writes it");
  };
  bool continues_grid = false;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    ++where.line;
    const std::string name = lowercased(nastran_field(line, 0));
    const bool is_grid = name == "grid" || name == "grid*";
    const bool is_element = is_element_card(name);
    if (name.starts_with("include")) refuse("INCLUDE is");
    if (name.starts_with('=')) refuse("cards that repeat others are");
    if ((is_grid || is_element) && line.find('\t') != std::string::npos) refuse("tabs between fields are");
    if (is_grid || name.starts_with("grdset")) check_grid(line, where);
    if ((is_grid && has_plus_sign(line, 3, name == "grid" ? 5 : 4)) || (continues_grid && has_plus_sign(line, 1, 1))) {
      refuse("a plus sign before a coordinate is");
    }
    continues_grid = name == "grid*";
    if (is_element) ++cards.elements;
    cards.has_end = cards.has_end || name == "enddata";
  }
  if (cards.elements > 0) return cards;
  throw InputError({file}, "", "the file is empty, or is not Nastran bulk data: it has no element cards",
                   "Export the mesh again");
}

}  // namespace cleave::gmsh
