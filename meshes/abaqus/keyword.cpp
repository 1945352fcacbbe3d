#include "meshes/abaqus/keyword.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "meshes/abaqus/names.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::abaqus {
namespace {

using Words = std::vector<std::string_view>;

/// Shorter words, as in a comment with one star, are not taken for abbreviations unless they must be.
constexpr std::size_t kShortestAbbreviation = 3;

/// The keywords that are followed, with all the parameters that Abaqus gives them.
const std::map<std::string_view, Words>& keyword_to_parameters() {
  static const std::map<std::string_view, Words> table{
      {"assembly", {"name"}},
      {"element", {"elset", "file", "input", "offset", "solidelementnumbering", "type"}},
      {"elgen", {"allnodes", "elset"}},
      {"elset", {"elset", "generate", "instance", "internal", "unsorted"}},
      {"include", {"input", "password"}},
      {"instance", {"instance", "library", "name", "part"}},
      {"nfill", {"bias", "nset", "singular", "twostep"}},
      {"ngen", {"line", "nset", "system"}},
      {"node", {"input", "nset", "system"}},
      {"nset", {"elset", "generate", "instance", "internal", "nset", "unsorted"}},
      {"part", {"name"}},
      {"surface",
       {"combine", "crop", "definition", "filletradius", "internal", "maxratio", "name", "nooffset", "nothick",
        "property", "regiontype", "scalethick", "trim", "type"}},
      {"system", {}}};
  return table;
}

/// These make or move nodes, so skipping them would give a wrong mesh.
constexpr std::array<std::string_view, 6> kUnsupported{"ncopy",  "nmap",         "elcopy",
                                                       "import", "imperfection", "symmetricmodelgeneration"};

Words starting_with(std::string_view start, Words words) {
  std::erase_if(words, [&](std::string_view word) { return !word.starts_with(start); });
  return words;
}

std::string full_keyword(const std::string& typed) {
  Words known{"endassembly", "endinstance", "endpart"};
  known.insert(known.end(), kUnsupported.begin(), kUnsupported.end());
  for (const auto& [name, parameters] : keyword_to_parameters()) known.push_back(name);
  const Words meant = starting_with(typed, known);
  return typed.size() >= kShortestAbbreviation && meant.size() == 1 ? std::string(meant[0]) : typed;
}

std::string full_parameter(const Keyword& keyword, std::string_view typed) {
  std::string key = folded(typed);
  const auto known = keyword_to_parameters().find(keyword.name);
  if (known == keyword_to_parameters().end()) return key;
  const Words meant = starting_with(key, known->second);
  if (meant.size() == 1) return std::string(meant[0]);
  if (meant.size() > 1) {
    throw InputError(keyword.where, "*" + keyword.name,
                     fmt::format("the parameter {} could be {}", excerpt(trimmed(typed)), fmt::join(meant, " or ")),
                     "Spell it out");
  }
  throw InputError(keyword.where, "*" + keyword.name,
                   fmt::format("the parameter {} is unknown, and might change the mesh", excerpt(trimmed(typed))),
                   known->second.empty()
                       ? "Remove it"
                       : fmt::format("Remove it, or use one of these: {}", fmt::join(known->second, ", ")));
}

}  // namespace

Keyword::Keyword(std::string_view typed, Location place) : name(full_keyword(folded(typed))), where(std::move(place)) {
  if (std::ranges::count(kUnsupported, name) == 0) return;
  throw InputError(where, "*" + name, "this way of making or moving nodes is not supported",
                   "List the nodes and elements in full, as Abaqus/CAE does when it writes the model");
}

void Keyword::add_parameter(std::string_view field) {
  if (field.empty()) return;
  const std::size_t equals = field.find('=');
  parameters[full_parameter(*this, field.substr(0, equals))] =
      equals == std::string_view::npos ? "" : trimmed(field.substr(equals + 1));
}

bool Keyword::takes(std::string_view field) const {
  if (field.find('=') != std::string_view::npos) return true;
  const std::string key = folded(field);
  const auto known = keyword_to_parameters().find(name);
  if (known == keyword_to_parameters().end() || key.size() < kShortestAbbreviation) return false;
  const Words flags{"allnodes", "generate", "internal", "nooffset", "nothick", "twostep", "unsorted"};
  return std::ranges::any_of(starting_with(key, flags),
                             [&](std::string_view flag) { return std::ranges::count(known->second, flag) > 0; });
}

std::string Keyword::value(std::string_view key) const {
  const auto found = parameters.find(key);
  return found == parameters.end() ? "" : found->second;
}

std::string Keyword::required(std::string_view key) const {
  std::string given = value(key);
  if (!unquoted(given).empty()) return given;
  throw InputError(where, "*" + name, fmt::format("it has no {}", key), fmt::format("Add {}=", key));
}

bool Keyword::chooses(std::string_view key, std::string_view word) const {
  const std::string given = folded(value(key));
  return !given.empty() && word.starts_with(given);
}

}  // namespace cleave::abaqus
