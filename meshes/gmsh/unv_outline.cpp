#include "meshes/gmsh/unv_outline.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "meshes/reading/text.hpp"
#include "topology/core/errors.hpp"

namespace cleave::gmsh {
namespace {

/// Each reads a data set's records up to its end. False if one of them is incomplete.
bool count_unv_elements(std::istream& records, std::int64_t& count) {
  for (; !(records >> std::ws).eof(); ++count) {
    std::array<std::int64_t, 6> header{};  // the number, the type, two tables, a color, and how many nodes
    for (std::int64_t& value : header) records >> value;
    const bool is_beam = header[1] >= 11 && header[1] <= 32;  // which has three more numbers
    std::int64_t skipped = 0;
    for (std::int64_t i = is_beam ? -3 : 0; records && i < header[5]; ++i) records >> skipped;
    if (!records) return false;
  }
  return true;
}

bool read_unv_groups(std::istream& records, std::vector<UnvGroup>& groups) {
  constexpr int kNode = 7;
  constexpr int kElement = 8;
  while (!(records >> std::ws).eof()) {
    std::array<int, 8> header{};  // the number first, and how many members last
    for (int& value : header) records >> value;
    std::string name;
    std::getline(records, name);  // the rest of the header's line
    std::getline(records, name);
    UnvGroup& group = groups.emplace_back(UnvGroup{header[0], std::string(trimmed(name))});
    for (int i = 0; records && i < header[7]; ++i) {
      std::array<std::int64_t, 4> member{};  // its type and number come first
      for (std::int64_t& value : member) records >> value;
      if (member[0] == kNode) group.nodes.push_back(member[1]);
      if (member[0] == kElement) group.elements.push_back(member[1]);
    }
    if (!records) return false;
  }
  return true;
}

}  // namespace

UnvOutline outline_unv(std::string_view text, const std::string& file) {
  constexpr std::string_view kClosing = "\n    -1";
  constexpr std::string_view kDelimiter = kClosing.substr(1);  // on a line before each data set, and on one after it
  constexpr int kElements = 2412;
  constexpr std::array kGroups{2435, 2452, 2467, 2477};
  UnvOutline outline;
  for (std::size_t start = text.find(kDelimiter); start != std::string_view::npos;) {
    const std::size_t end = text.find(kClosing, start);
    bool is_whole = end != std::string_view::npos;
    std::istringstream records{std::string(text.substr(start, end - start).substr(kDelimiter.size()))};
    int data_set = 0;
    records >> data_set;
    if (is_whole && data_set == kElements) is_whole = count_unv_elements(records, outline.elements);
    if (is_whole && std::ranges::count(kGroups, data_set) > 0) is_whole = read_unv_groups(records, outline.groups);
    if (!is_whole) {
      throw InputError({file, line_at(text, start)}, "", "the data set that starts here is incomplete",
                       "The file is truncated or damaged: copy or export it again");
    }
    start = text.find(kDelimiter, end + kClosing.size());
  }
  if (outline.elements > 0) return outline;
  throw InputError({file}, "", "the file is empty, or is not a universal file with elements in data set 2412",
                   "Export the mesh again");
}

}  // namespace cleave::gmsh
