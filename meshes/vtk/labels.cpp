#include "meshes/vtk/labels.hpp"

#include <fmt/format.h>
#include <vtkCellData.h>
#include <vtkDataArray.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "meshes/cell_labels.hpp"
#include "meshes/reading/text.hpp"
#include "topology/core/text_encoding.hpp"

namespace cleave::vtk {
namespace {

/// One for each listed cell. Writers fill the cells that have no label with NaN.
using Labels = std::vector<std::optional<std::int64_t>>;

/// With more cells than this and a new value on each, an array numbers the cells, and is not worth a group for each.
constexpr std::size_t kMostSingleCellGroups = 1000;

bool holds_reals(vtkDataArray& array) { return array.GetDataType() == VTK_FLOAT || array.GetDataType() == VTK_DOUBLE; }

/// Empty if the array holds a quantity that is not a whole number.
Labels labels_in(vtkDataArray& array, const Listing& listing) {
  // Past these, every value is whole.
  const double largest = array.GetDataType() == VTK_FLOAT ? 0x1p24 : 0x1p53;
  Labels labels;
  for (const ListedCell& cell : listing.cells) {
    if (!holds_reals(array)) {
      labels.emplace_back(array.GetVariantValue(cell.origin.tag).ToLongLong());
    } else if (const double value = array.GetComponent(cell.origin.tag, 0); std::isnan(value)) {
      labels.emplace_back();
    } else if (std::abs(value) <= largest && value == std::trunc(value)) {
      labels.emplace_back(static_cast<std::int64_t>(value));
    } else {
      return {};
    }
  }
  return labels;
}

using CellsByValue = std::map<std::int64_t, std::vector<std::int32_t>>;

/// A value that the body has belongs to the body, so the other cells that have it go by their qualified name.
void add_label_groups(const std::string& array, const CellsByValue& value_to_cells,
                      const std::set<std::int64_t>& values_in_body, int body, Listing& listing) {
  bool is_noted = false;
  for (const auto& [value, cells] : value_to_cells) {
    const std::string plain = fmt::format("{}={}", array, value);
    std::map<int, std::vector<std::int32_t>> dimension_to_cells;
    for (const std::int32_t cell : cells) dimension_to_cells[listing.cells[cell].kind.dimension()].push_back(cell);
    for (auto& [dimension, members] : dimension_to_cells) {
      const bool yields = dimension != body && values_in_body.contains(value);
      listing.groups.push_back(
          {.name = yields ? qualified_label(plain, dimension) : plain, .cells = std::move(members)});
      if (!yields || std::exchange(is_noted, true)) continue;
      listing.notes.push_back(
          fmt::format("{} means the elements with that value. Name the other cells that have it as in {}.",
                      excerpt(plain), excerpt(listing.groups.back().name)));
    }
  }
}

/// `body` is the dimension of the cells that take a CellArray.
void add_labels(const std::string& name, const Labels& labels, int body, Listing& listing) {
  const auto in_body = [&](std::size_t cell) { return listing.cells[cell].kind.dimension() == body; };
  CellArray array{.name = name};
  bool covers_body = body != kNone;
  for (std::size_t cell = 0; cell < labels.size(); ++cell) {
    array.values.push_back(labels[cell].value_or(0));
    covers_body = covers_body && (labels[cell] || !in_body(cell));
  }
  if (covers_body) listing.cell_arrays.push_back(std::move(array));
  // One value on every cell, such as a thickness, sets no line or point apart.
  if (covers_body && std::ranges::count(labels, labels[0]) == std::ssize(labels)) return;

  CellsByValue value_to_cells;
  std::set<std::int64_t> values_in_body;
  std::size_t members = 0;
  for (std::int32_t cell = 0; cell < listing.cell_count(); ++cell) {
    const auto label = labels[cell];
    if (label && in_body(cell)) values_in_body.insert(*label);
    if (!label || (covers_body && in_body(cell))) continue;
    value_to_cells[*label].push_back(cell);
    ++members;
  }
  if (members > kMostSingleCellGroups && members == value_to_cells.size()) return;
  add_label_groups(name, value_to_cells, values_in_body, body, listing);
}

}  // namespace

void list_labels(vtkDataSet& data, MeshKind kind, Listing& listing) {
  const int body = kind == MeshKind::kStructure ? kNone : listing.has_volumes() ? 3 : 2;
  vtkCellData& arrays = *data.GetCellData();
  for (int i = 0; i < arrays.GetNumberOfArrays(); ++i) {
    vtkDataArray* array = arrays.GetArray(i);
    if (array == nullptr || array->GetName() == nullptr || array->GetNumberOfComponents() != 1) continue;
    const std::string name = decode_name(array->GetName());
    // Names such as vtkGhostType and vtkOriginalCellIds are VTK's own bookkeeping.
    if (name.starts_with("vtk")) continue;
    if (array->GetNumberOfTuples() != data.GetNumberOfCells()) {
      if (holds_reals(*array)) continue;
      throw InputError({listing.files[0]}, "",
                       fmt::format("the cell array {} does not have a value for each cell", excerpt(name)),
                       "The file is truncated or damaged: copy or export it again");
    }
    const Labels labels = labels_in(*array, listing);
    if (labels.empty()) continue;
    add_labels(name, labels, body, listing);
    if (holds_reals(*array)) listing.arrays_of_reals.push_back(name);
  }
}

}  // namespace cleave::vtk
