#pragma once

#include <filesystem>
#include <string>

#include "topology/exec/spread.hpp"

// VTK's XML format for unstructured grids. VTK's own writer wants whole arrays, which no rank has.
namespace cleave {

struct VtuArray {
  std::string name;
  const char* type;
  int components;
  Spread rows;
  std::size_t row_bytes;
  Spread::Fill fill;
};

/// `value_of(place)` gives a row, which holds nothing but `Number`s: one tuple, or several.
template <class Number, class ValueOf>
VtuArray vtu_array(std::string name, int components, const Spread& rows, const ValueOf& value_of) {
  static_assert(std::is_same_v<Number, double> || std::is_same_v<Number, std::int32_t> ||
                std::is_same_v<Number, std::uint8_t>);
  const char* const type = sizeof(Number) == 8 ? "Float64" : sizeof(Number) == 4 ? "Int32" : "UInt8";
  return {std::move(name), type, components, rows, sizeof value_of(0), rows.filling(value_of)};
}

/// For rows of `width` numbers each, end to end. The table must outlive it.
template <class Number>
VtuArray vtu_table(std::string name, int components, const Spread& rows, const std::vector<Number>& table, int width) {
  VtuArray array = vtu_array<Number>(std::move(name), components, rows, [](std::int32_t) { return Number{}; });
  array.row_bytes *= width;
  array.fill = [rows, &table, width](std::int32_t first, std::int32_t end, std::byte* out) {
    for (std::int32_t k = first; k < end; ++k, out += width * sizeof(Number))
      std::memcpy(out, &table[std::size_t{1} * width * rows[k].place], width * sizeof(Number));
  };
  return array;
}

struct VtuFile {
  int element_order;
  double time;
  VtuArray points, connectivity;
  VtuArray offsets, types;  // where each cell ends in the connectivity, and VTK's number for it
  std::vector<VtuArray> at_points, at_cells;
  std::string scalars, vectors;  // the arrays at the points that a viewer picks, if any

  /// All ranks call it, and the first writes. The file appears whole or not at all.
  void write(const std::filesystem::path& path, Peers peers) const;
};

}  // namespace cleave
