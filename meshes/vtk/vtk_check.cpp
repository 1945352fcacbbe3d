#include "meshes/vtk/vtk_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "meshes/limits.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::vtk {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;
/// zlib, the best of VTK's compressors on its small blocks, cannot do better than 1,032 to 1.
constexpr std::size_t kBestCompression = 1100;

std::string_view attribute(std::string_view tag, std::string_view name) {
  for (std::size_t at = tag.find(name); at != kAbsent; at = tag.find(name, at + 1)) {
    std::string_view rest = trimmed(tag.substr(at + name.size()));
    if (at == 0 || !is_blank(tag[at - 1]) || !rest.starts_with('=')) continue;
    rest = trimmed(rest.substr(1));
    if (!rest.empty()) return trimmed(rest.substr(1, rest.find(rest[0], 1) - 1));
  }
  return {};
}

class XmlChecker {
 public:
  XmlChecker(std::string_view bytes, const std::string& file) : bytes_(bytes), file_{file}, room_(bytes.size()) {}

  CheckedFile check() {
    if (bytes_.rfind("</VTKFile") == kAbsent) {
      throw InputError(file_, "", "the file is truncated: it ends before </VTKFile>", "Copy or export it again");
    }
    for (std::size_t at = bytes_.find('<'); at != kAbsent;) {
      const std::size_t end = bytes_.substr(at).starts_with("<!--") ? bytes_.find("-->", at) : bytes_.find('>', at);
      const std::string_view tag = bytes_.substr(at, end - at);
      if (tag.starts_with("<AppendedData")) break;  // what follows is not XML
      check_tag(tag, at);
      at = bytes_.find('<', end);
    }
    return {.xml = true, .cells = cells_};
  }

 private:
  void check_tag(std::string_view tag, std::size_t offset) {
    const auto here = [&] { return Location{file_.file, line_at(bytes_, offset)}; };
    if (tag.starts_with("<!DOCTYPE")) {
      throw InputError(here(), "", "a VTK file has no use for a DOCTYPE", "Remove it, or export the file again");
    }
    if (tag.starts_with("<!") || tag.starts_with("<?")) return;
    depth_ += tag.starts_with("</") ? -1 : tag.ends_with('/') ? 0 : 1;
    if (depth_ > kMaxXmlDepth) {
      throw InputError(here(), "", fmt::format("the XML is nested deeper than the limit of {}", kMaxXmlDepth),
                       "Export the file again");
    }
    if (tag.starts_with("<VTKFile")) {
      if (attribute(tag, "type") != "UnstructuredGrid") {
        throw InputError(here(), "", fmt::format("this VTK file is of type {}", excerpt(attribute(tag, "type"))),
                         "Save the mesh as one UnstructuredGrid; in ParaView, apply Merge Blocks first");
      }
      if (!attribute(tag, "compressor").empty()) room_ = bytes_.size() * kBestCompression;
    }
    if (tag.starts_with("<Piece")) {
      points_ += announced(tag, "NumberOfPoints", "points");
      cells_ += announced(tag, "NumberOfCells", "cells");
      check_announced_count(points_, 3, room_, "points", file_);
      check_announced_count(cells_, 3, room_, "cells", file_);
      check_listed_count(points_, kMaxListedNodes, "points", file_);
      check_listed_count(cells_, kMaxListedCells, "cells", file_);
    }
    if (tag.starts_with("<DataArray")) {
      const std::int64_t components = std::max<std::int64_t>(announced(tag, "NumberOfComponents", "components"), 1);
      check_announced_count(announced(tag, "NumberOfTuples", "values"), components, room_, "values", file_);
    }
  }

  std::int64_t announced(std::string_view tag, std::string_view name, const char* items) const {
    const std::string_view text = attribute(tag, name);
    const auto count = whole_number_in(text);
    if (!count && !text.empty()) {
      throw InputError(file_, std::string(name), excerpt(text) + " is not a count", "Export the file again");
    }
    check_announced_count(count.value_or(0), 1, room_, items, file_);
    return count.value_or(0);
  }

  std::string_view bytes_;
  Location file_;
  std::size_t room_;
  int depth_ = 0;
  std::int64_t points_ = 0;
  std::int64_t cells_ = 0;
};

std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_blank));
  text.remove_prefix(word.size());
  return word;
}

/// Checks the counts on a line such as "CELLS 20 80", against the bytes that follow it.
void check_legacy_line(std::string_view line, std::size_t room, const Location& where) {
  constexpr std::array kCounted{"points", "cells", "cell_types", "vertices", "lines", "polygons", "triangle_strips"};
  const std::string keyword = lowercased(take_word(line));
  if (std::ranges::count(kCounted, keyword) == 0) return;
  while (const auto count = whole_number_in(take_word(line))) {
    check_announced_count(*count, keyword == "points" ? 3 : 1, room, ("entries under " + keyword).c_str(), where);
  }
}

void check_legacy(std::string_view bytes, const std::string& file) {
  constexpr std::size_t kLongestKeywordLine = 256;
  Location where{file, 1};
  for (std::size_t at = 0; at < bytes.size(); ++where.line) {
    const std::size_t end = std::min(bytes.find('\n', at), bytes.size());
    const bool title = where.line == 2;
    if (!title && end - at < kLongestKeywordLine && bytes[at] >= 'A') {
      check_legacy_line(bytes.substr(at, end - at), bytes.size() - end, where);
    }
    at = end + 1;
  }
}

}  // namespace

CheckedFile check_vtk(std::string_view bytes, const std::string& file) {
  if (trimmed(bytes).empty()) throw InputError({file}, "", "the file is empty", "Export the mesh again");
  if (bytes.starts_with("# vtk DataFile")) {
    check_legacy(bytes, file);
    return {};
  }
  if (trimmed(bytes).starts_with('<') && bytes.find("<VTKFile") != kAbsent) return XmlChecker(bytes, file).check();
  throw InputError({file}, "", "this is not a VTK file: it starts with neither <VTKFile nor \"# vtk DataFile\"",
                   "Give the file the extension of its format");
}

}  // namespace cleave::vtk
