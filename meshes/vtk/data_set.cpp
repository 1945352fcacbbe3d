#include "meshes/vtk/data_set.hpp"

#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkCellType.h>
#include <vtkDataArraySelection.h>
#include <vtkDataSetReader.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkStringOutputWindow.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <algorithm>
#include <utility>

#include "meshes/limits.hpp"
#include "meshes/reading/text.hpp"
#include "meshes/vtk/labels.hpp"
#include "topology/core/text_encoding.hpp"

namespace cleave::vtk {
namespace {

constexpr int kHighestOrder = 10;

[[noreturn]] void refuse_damaged(const Location& file, const std::string& cause) {
  throw InputError(file, "", cause, "The file is truncated or damaged: copy or export it again");
}

/// VTK goes on after most faults, some of which it calls mere warnings, and returns what it has.
void check_messages(std::string_view messages, const ChildTask& task) {
  // Each is a line that names VTK's own source file, then "vtkClass (0x...): cause", then an empty line.
  while (!(messages = trimmed(messages)).empty()) {
    std::string_view cause = messages.substr(0, messages.find("\n\n"));
    messages.remove_prefix(cause.size());
    cause.remove_prefix(cause.find('\n') + 1);
    cause = cause.substr(0, std::min<std::size_t>(cause.find('\n'), 400));
    if (const auto object = cause.find("): "); object != std::string_view::npos) cause.remove_prefix(object + 3);
    // ParaView attaches remarks to arrays, under keys that only it knows.
    if (cause.starts_with("Could not locate key") || cause.starts_with("Ignoring line in INFORMATION")) continue;
    refuse_damaged({task.file}, "VTK cannot read it: " + task.naming_users_file(decode_name(trimmed(cause))));
  }
}

/// The kind of a complete Lagrange or Bezier cell with this many nodes.
std::optional<CellKind> kind_of_any_order(CellShape shape, vtkIdType nodes) {
  if (shape == CellShape::kTriangle && nodes == 7) return CellKind{shape, 2, 7};
  for (std::uint8_t order = 1; order <= kHighestOrder; ++order) {
    const int complete = shape == CellShape::kQuad ? (order + 1) * (order + 1) : (order + 1) * (order + 2) / 2;
    if (nodes == complete) return CellKind{shape, order, static_cast<std::uint8_t>(nodes)};
  }
  return std::nullopt;
}

std::optional<CellKind> face_kind(int type, vtkIdType nodes) {
  switch (type) {
    case VTK_TRIANGLE:
      return CellKind{CellShape::kTriangle, 1, 3};
    case VTK_QUADRATIC_TRIANGLE:
      return CellKind{CellShape::kTriangle, 2, 6};
    case VTK_BIQUADRATIC_TRIANGLE:
      return CellKind{CellShape::kTriangle, 2, 7};
    case VTK_LAGRANGE_TRIANGLE:
    case VTK_BEZIER_TRIANGLE:
      return kind_of_any_order(CellShape::kTriangle, nodes);
    case VTK_QUAD:
    case VTK_PIXEL:
      return CellKind{CellShape::kQuad, 1, 4};
    case VTK_QUADRATIC_QUAD:
      return CellKind{CellShape::kQuad, 2, 8};
    case VTK_BIQUADRATIC_QUAD:
      return CellKind{CellShape::kQuad, 2, 9};
    case VTK_LAGRANGE_QUADRILATERAL:
    case VTK_BEZIER_QUADRILATERAL:
      return kind_of_any_order(CellShape::kQuad, nodes);
    case VTK_POLYGON:
      return nodes == 3 ? CellKind{CellShape::kTriangle, 1, 3} : CellKind{CellShape::kQuad, 1, 4};
    default:
      return std::nullopt;
  }
}

/// The cells that only a solid or a structure takes.
std::optional<CellKind> spatial_kind(int type, vtkIdType nodes, MeshKind mesh_kind) {
  if (mesh_kind == MeshKind::kSolid) {
    const bool has_any_order = type == VTK_LAGRANGE_TETRAHEDRON || type == VTK_BEZIER_TETRAHEDRON;
    if (type == VTK_TETRA || (has_any_order && nodes == 4)) return CellKind{CellShape::kTetrahedron, 1, 4};
    if (type == VTK_QUADRATIC_TETRA || (has_any_order && nodes == 10)) return CellKind{CellShape::kTetrahedron, 2, 10};
    if (type == VTK_WEDGE) return CellKind{CellShape::kPrism, 1, 6};
    if (type == VTK_QUADRATIC_WEDGE) return CellKind{CellShape::kPrism, 2, 15};
  } else if (mesh_kind == MeshKind::kStructure) {
    if (type == VTK_LINE) return CellKind{CellShape::kLine, 1, 2};
    if (type == VTK_QUADRATIC_EDGE) return CellKind{CellShape::kLine, 2, 3};
  }
  return std::nullopt;
}

void refuse_solid_cell(int type, MeshKind mesh_kind, const Location& file) {
  const auto among = [&](std::initializer_list<int> types) { return std::ranges::count(types, type) > 0; };
  if (among({VTK_TETRA, VTK_QUADRATIC_TETRA, VTK_LAGRANGE_TETRAHEDRON, VTK_BEZIER_TETRAHEDRON})) {
    refuse_solids(file, "tetrahedra", mesh_kind);
  }
  if (among({VTK_VOXEL, VTK_HEXAHEDRON, VTK_QUADRATIC_HEXAHEDRON, VTK_TRIQUADRATIC_HEXAHEDRON, VTK_LAGRANGE_HEXAHEDRON,
             VTK_BEZIER_HEXAHEDRON, VTK_BIQUADRATIC_QUADRATIC_HEXAHEDRON})) {
    refuse_solids(file, "hexahedra", mesh_kind);
  }
  if (among({VTK_WEDGE, VTK_PYRAMID, VTK_PENTAGONAL_PRISM, VTK_HEXAGONAL_PRISM, VTK_QUADRATIC_WEDGE,
             VTK_QUADRATIC_PYRAMID, VTK_QUADRATIC_LINEAR_WEDGE, VTK_BIQUADRATIC_QUADRATIC_WEDGE, VTK_LAGRANGE_WEDGE,
             VTK_BEZIER_WEDGE, VTK_CONVEX_POINT_SET, VTK_POLYHEDRON})) {
    refuse_solids(file, "prisms, pyramids or polyhedra", mesh_kind);
  }
}

/// Lists points, chains of lines, and the ends of lines that only define groups. False for any other cell.
bool list_points_or_lines(int type, vtkIdType id, std::span<const std::int32_t> nodes, MeshKind mesh_kind,
                          Listing& listing) {
  constexpr std::array kCurves{VTK_LINE, VTK_QUADRATIC_EDGE, VTK_CUBIC_LINE, VTK_LAGRANGE_CURVE, VTK_BEZIER_CURVE};
  if (type == VTK_VERTEX || type == VTK_POLY_VERTEX) {
    for (std::size_t k = 0; k < nodes.size(); ++k)
      listing.add_cell({CellShape::kPoint, 1, 1}, {id}, nodes.subspan(k, 1));
  } else if (type == VTK_POLY_LINE) {
    for (std::size_t k = 0; k + 2 <= nodes.size(); ++k)
      listing.add_cell({CellShape::kLine, 1, 2}, {id}, nodes.subspan(k, 2));
  } else if (mesh_kind != MeshKind::kStructure && std::ranges::count(kCurves, type) > 0) {
    if (nodes.size() >= 2) listing.add_cell({CellShape::kLine, 1, 2}, {id}, nodes.first(2));
  } else {
    return false;
  }
  return true;
}

/// A cell's tag is its index in the data set.
void list_cell(int type, vtkIdType id, std::vector<std::int32_t>& nodes, MeshKind mesh_kind, const Location& file,
               Listing& listing) {
  if (type == VTK_EMPTY_CELL && nodes.empty()) return;
  if (type == VTK_TRIANGLE_STRIP) {
    for (std::size_t first = 0; first + 3 <= nodes.size(); ++first) {
      const auto corners = std::span(nodes).subspan(first, 3);
      const bool joint = corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
      if (!joint) listing.add_cell({CellShape::kTriangle, 1, 3}, {id}, corners);
    }
    return;
  }
  if (list_points_or_lines(type, id, nodes, mesh_kind, listing)) return;
  auto kind = spatial_kind(type, std::ssize(nodes), mesh_kind);
  if (!kind) kind = face_kind(type, std::ssize(nodes));
  if (!kind) refuse_solid_cell(type, mesh_kind, file);
  if (!kind || kind->nodes != nodes.size()) {
    throw InputError(file, "",
                     fmt::format("cell {} is a polygon or other cell that is not supported: VTK type {}, with {}", id,
                                 type, count_of(std::ssize(nodes), "node")),
                     "Use triangles; in ParaView, apply Triangulate");
  }
  if (type == VTK_PIXEL) std::swap(nodes[2], nodes[3]);
  if (kind->shape == CellShape::kQuad && kind->order > 2) {
    // VTK runs the last two sides along the cell's axes, not around it.
    const std::size_t per_side = kind->order - 1;
    for (const std::size_t side : {2, 3}) std::ranges::reverse(std::span(nodes).subspan(4 + side * per_side, per_side));
  }
  listing.add_cell(*kind, {id}, nodes);
}

void list_cells(vtkDataSet& data, MeshKind kind, const Location& file, Listing& listing) {
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(&data); grid != nullptr && grid->GetNumberOfCells() > 0) {
    vtkDataArray* types = grid->GetCellTypesArray();
    if (!grid->GetCells()->IsValid() || types == nullptr || types->GetNumberOfTuples() != grid->GetNumberOfCells()) {
      refuse_damaged(file, "the cells' offsets, nodes and types do not agree");
    }
  }
  const vtkNew<vtkIdList> ids;
  std::vector<std::int32_t> nodes;
  for (vtkIdType id = 0; id < data.GetNumberOfCells(); ++id) {
    data.GetCellPoints(id, ids);
    nodes.clear();
    for (const vtkIdType node : *ids) {
      if (node < 0 || node >= std::ssize(listing.nodes)) refuse_missing_node(file, id, node);
      nodes.push_back(static_cast<std::int32_t>(node));
    }
    list_cell(data.GetCellType(id), id, nodes, kind, file, listing);
    check_listed_count(listing.cell_count(), kMaxListedCells, "cells", file);
  }
}

Listing list_data_set(vtkDataSet& data, MeshKind kind, const Location& file) {
  check_listed_count(data.GetNumberOfPoints(), kMaxListedNodes, "points", file);
  check_listed_count(data.GetNumberOfCells(), kMaxListedCells, "cells", file);
  Listing listing{.files = {file.file}, .nodes = std::vector<Point3>(data.GetNumberOfPoints())};
  for (vtkIdType id = 0; id < std::ssize(listing.nodes); ++id) data.GetPoint(id, listing.nodes[id].data());
  list_cells(data, kind, file, listing);
  list_labels(data, kind, listing);
  return listing;
}

}  // namespace

Listing read_and_list(const ChildTask& task) {
  const Location file{task.file};
  const bool is_xml = task.format == ChildTask::Format::kVtkXml;
  const vtkNew<vtkStringOutputWindow> messages;
  vtkOutputWindow::SetInstance(messages);
  vtkObject::GlobalWarningDisplayOn();
  vtkSmartPointer<vtkDataSet> data;
  if (is_xml) {
    const vtkNew<vtkXMLUnstructuredGridReader> reader;
    reader->SetFileName(task.copy.c_str());
    reader->UpdateInformation();
    reader->GetPointDataArraySelection()->DisableAllArrays();
    reader->Update();
    data = reader->GetOutput();
  } else {
    const vtkNew<vtkDataSetReader> reader;
    reader->SetFileName(task.copy.c_str());
    reader->ReadAllScalarsOn();
    reader->ReadAllFieldsOn();
    reader->Update();
    data = reader->GetOutput();
  }
  check_messages(messages->GetOutput(), task);
  if (data == nullptr) refuse_damaged(file, "VTK finds no data set in it");
  if (is_xml && data->GetNumberOfCells() != task.announced_cells) {
    refuse_damaged(file,
                   fmt::format("VTK read {} of the file's {} cells", data->GetNumberOfCells(), task.announced_cells));
  }
  return list_data_set(*data, task.kind, file);
}

}  // namespace cleave::vtk
