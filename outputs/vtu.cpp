#include "outputs/vtu.hpp"

#include <fmt/core.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkCellType.h>
#include <vtkCellTypes.h>
#include <vtkDoubleArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkSmartPointer.h>
#include <vtkTypeInt32Array.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <algorithm>
#include <exception>
#include <limits>
#include <numeric>
#include <ostream>
#include <streambuf>
#include <utility>

#include "outputs/disk.hpp"
#include "outputs/frame_fields.hpp"
#include "outputs/padded_array.hpp"
#include "topology/core/errors.hpp"

namespace cleave {
namespace {

// An older VTK with expat 2.6 or later, as in many packaged ParaViews, parses one 4096-byte chunk too far past
// this tag, and rejects the file if it finds data there. The format allows blanks before the data.
constexpr std::string_view kDataTag = "<AppendedData encoding=\"raw\">\n";
constexpr std::size_t kBlanksAfterDataTag = 2 * 4096;

/// Lets VTK write to a DraftFile. It keeps a failure to itself until `finish`: VTK would lose the cause, and print
/// its own message.
class DraftBuffer final : public std::streambuf {
 public:
  explicit DraftBuffer(DraftFile& draft) : draft_(draft) {}

  void finish() {
    write_pending();
    if (failure_) std::rethrow_exception(failure_);
  }

 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    constexpr std::streamsize kWorthOneWrite = 4096;
    if (count < kWorthOneWrite) {
      pending_.append(bytes, count);
      if (pending_.ends_with(kDataTag)) pending_.append(kBlanksAfterDataTag, ' ');
    } else {
      write_pending();
      write({bytes, static_cast<std::size_t>(count)});
    }
    return count;
  }
  int_type overflow(int_type byte) override {
    if (byte != traits_type::eof()) pending_ += traits_type::to_char_type(byte);
    return traits_type::not_eof(byte);
  }
  pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override {
    CLEAVE_EXPECT(from != std::ios::end);
    return seekpos(from == std::ios::cur ? position() + offset : offset, mode);
  }
  pos_type seekpos(pos_type target, std::ios::openmode /*mode*/) override {
    if (target != pos_type(position())) {
      write_pending();
      offset_ = target;
    }
    return target;
  }

 private:
  [[nodiscard]] std::int64_t position() const { return offset_ + std::ssize(pending_); }
  void write_pending() {
    write(pending_);
    pending_.clear();
  }
  void write(std::string_view bytes) {
    try {
      if (!failure_) draft_.write_at(offset_, bytes);
    } catch (const RunError&) {
      failure_ = std::current_exception();
    }
    offset_ += std::ssize(bytes);
  }

  DraftFile& draft_;
  std::string pending_;
  std::int64_t offset_ = 0;  // of `pending_` in the file
  std::exception_ptr failure_;
};

class StreamWriter final : public vtkXMLUnstructuredGridWriter {
 public:
  static StreamWriter* New() { VTK_STANDARD_NEW_BODY(StreamWriter); }  // NOLINT(readability-identifier-naming)
  void write_to(std::ostream& stream) { Stream = &stream; }
};

template <class Array, class Value>
vtkSmartPointer<Array> view_scalars(const char* name, const std::vector<Value>& values) {
  auto array = vtkSmartPointer<Array>::New();
  array->SetName(name);
  // VTK has no read-only arrays, but a writer only reads. The 1 tells it not to free them.
  array->SetArray(const_cast<Value*>(values.data()), std::ssize(values), 1);
  return array;
}

/// `Tuple` holds doubles only, in VTK's order.
template <class Tuple>
vtkSmartPointer<PaddedArray> view_tuples(const char* name, const std::vector<Tuple>& tuples, int components) {
  auto array = vtkSmartPointer<PaddedArray>::New();
  array->SetName(name);
  array->view({tuples.data(), sizeof(Tuple), sizeof(Tuple) / sizeof(double)}, std::ssize(tuples), components);
  return array;
}

auto view_field(const char* name, const std::vector<double>& values) {
  return view_scalars<vtkDoubleArray>(name, values);
}
auto view_field(const char* name, const std::vector<Vec2>& vectors) { return view_tuples(name, vectors, 3); }
auto view_field(const char* name, const std::vector<Vec3>& vectors) { return view_tuples(name, vectors, 3); }
auto view_field(const char* name, const std::vector<Stress>& tensors) { return view_tuples(name, tensors, 6); }
auto view_field(const char* name, const std::vector<SolidStress>& tensors) { return view_tuples(name, tensors, 6); }

/// `Member` is a number for each crack, or a vector for each of its ends.
template <class Member>
vtkSmartPointer<PaddedArray> view_cracks(const char* name, const std::vector<Crack>& cracks, Member Crack::*member) {
  auto array = vtkSmartPointer<PaddedArray>::New();
  array->SetName(name);
  const void* const first = cracks.empty() ? nullptr : &(cracks.front().*member);
  if constexpr (std::is_same_v<Member, double>) {
    array->view({first, sizeof(Crack), 1}, std::ssize(cracks), 1);
  } else {
    array->view({.first = first, .record_bytes = sizeof(Crack), .components = 2, .has_pairs = true},
                2 * std::ssize(cracks), 3);
  }
  return array;
}

void set_mesh(vtkUnstructuredGrid& grid, vtkDataArray* points, const std::vector<std::int32_t>& cell_to_nodes,
              int nodes_per_cell, int type) {
  CLEAVE_EXPECT(std::ssize(cell_to_nodes) <= std::numeric_limits<std::int32_t>::max());
  const vtkNew<vtkPoints> grid_points;
  grid_points->SetData(points);
  grid.SetPoints(grid_points);

  const int count = static_cast<int>(cell_to_nodes.size()) / nodes_per_cell;
  const vtkNew<vtkTypeInt32Array> offsets;
  offsets->SetNumberOfValues(count + 1);
  for (int cell = 0; cell <= count; ++cell) offsets->SetValue(cell, cell * nodes_per_cell);
  const vtkNew<vtkCellArray> cells;
  cells->SetData(offsets.Get(), view_scalars<vtkTypeInt32Array>("connectivity", cell_to_nodes).Get());
  grid.SetCells(type, cells);
}

void write_grid(const std::filesystem::path& path, vtkUnstructuredGrid& grid, int element_order, double at_time) {
  // One byte ahead of all other arrays puts them at odd offsets. meshio renumbers offsets to multiples of four as it
  // reads, and mixes two arrays up if a new offset equals an old one.
  const std::vector<unsigned char> order{static_cast<unsigned char>(element_order)};
  const std::vector<double> time{at_time};
  grid.GetFieldData()->AddArray(view_scalars<vtkUnsignedCharArray>("order", order));
  grid.GetFieldData()->AddArray(view_scalars<vtkDoubleArray>("time", time));

  DraftFile draft(path);
  DraftBuffer buffer(draft);
  std::ostream stream(&buffer);
  const vtkNew<StreamWriter> writer;
  writer->write_to(stream);
  writer->SetInputData(&grid);
  // Raw: doubles barely compress, and either zlib or base64 would take several times as long as the write.
  writer->SetDataModeToAppended();
  writer->EncodeAppendedDataOff();
  writer->SetCompressorTypeToNone();
  writer->SetHeaderTypeToUInt64();
  constexpr std::size_t kBlockBytes = 1 << 18;  // few system calls, yet it stays in the cache
  writer->SetBlockSize(kBlockBytes);
  const bool written = writer->Write() == 1 && writer->GetErrorCode() == 0 && stream.good();
  buffer.finish();
  if (!written) {
    throw RunError(fmt::format("cannot write {}: VTK failed", path.string()), "Check that there is memory to spare");
  }
  draft.commit();
}

void add_arrays(vtkDataSetAttributes& fields, const std::vector<GridArray>& arrays, std::size_t tuples) {
  for (const GridArray& array : arrays) {
    CLEAVE_EXPECT(array.components > 0 && array.values.size() == tuples * array.components);
    const auto view = view_scalars<vtkDoubleArray>(array.name.c_str(), array.values);
    view->SetNumberOfComponents(array.components);
    fields.AddArray(view);
  }
}

void write_grid(const std::filesystem::path& path, const Grid& grid, int element_order) {
  CLEAVE_EXPECT(grid.offsets.size() == grid.cell_types.size() + 1);
  CLEAVE_EXPECT(grid.offsets.front() == 0 && grid.offsets.back() == std::ssize(grid.connectivity));
  const vtkNew<vtkPoints> points;
  points->SetData(view_tuples("Points", grid.points, 3));
  const vtkNew<vtkCellArray> cells;
  cells->SetData(view_scalars<vtkTypeInt32Array>("offsets", grid.offsets).Get(),
                 view_scalars<vtkTypeInt32Array>("connectivity", grid.connectivity).Get());
  const vtkNew<vtkUnstructuredGrid> data;
  data->SetPoints(points);
  data->SetCells(view_scalars<vtkUnsignedCharArray>("types", grid.cell_types), cells);
  vtkPointData& at_points = *data->GetPointData();
  add_arrays(at_points, grid.point_arrays, grid.points.size());
  add_arrays(*data->GetCellData(), grid.cell_arrays, grid.cell_types.size());
  for (const GridArray& array : grid.point_arrays) {
    if (array.components == 1 && at_points.GetScalars() == nullptr) at_points.SetActiveScalars(array.name.c_str());
    if (array.components == 3 && at_points.GetVectors() == nullptr) at_points.SetActiveVectors(array.name.c_str());
  }
  write_grid(path, *data, element_order, grid.time);
}

}  // namespace

void write_grid_vtu(const std::filesystem::path& path, const Grid& grid) {
  write_grid(path, grid, std::ranges::all_of(grid.cell_types, vtkCellTypes::IsLinear) ? 1 : 2);
}

void write_bulk_vtu(const std::filesystem::path& path, const Frame& frame) {
  CLEAVE_EXPECT(frame.nodes_per_element > 0);
  const vtkNew<vtkUnstructuredGrid> grid;
  set_mesh(*grid, frame.solid ? view_field("Points", frame.solid->points) : view_field("Points", frame.points),
           frame.element_to_nodes, frame.nodes_per_element, cell_type_of(frame));

  vtkPointData& at_nodes = *grid->GetPointData();
  for_each_node_field(frame, [&](const char* name, const auto& values) {
    CLEAVE_EXPECT(values.size() == frame.node_count());
    at_nodes.AddArray(view_field(name, values));
  });
  at_nodes.SetActiveVectors("displacement");
  at_nodes.SetActiveScalars("principal_stress");
  for (const auto& [name, member] : kElementFields) {
    CLEAVE_EXPECT((frame.*member).size() * frame.nodes_per_element == frame.element_to_nodes.size());
    grid->GetCellData()->AddArray(view_scalars<vtkTypeInt32Array>(name, frame.*member));
  }
  write_grid(path, *grid, order_of(frame), frame.time);
}

void write_cracks_vtu(const std::filesystem::path& path, const Frame& frame) {
  if (frame.solid) {
    write_grid(path, crack_grid(frame), order_of(frame));
    return;
  }
  std::vector<std::int32_t> line_to_ends(2 * frame.cracks.size());
  std::iota(line_to_ends.begin(), line_to_ends.end(), 0);
  const vtkNew<vtkUnstructuredGrid> grid;
  set_mesh(*grid, view_cracks("Points", frame.cracks, &Crack::ends), line_to_ends, 2, VTK_LINE);
  grid->GetPointData()->SetVectors(view_cracks("displacement", frame.cracks, &Crack::displacement));
  for (const auto& [name, member] : kCrackFields)
    grid->GetCellData()->AddArray(view_cracks(name, frame.cracks, member));
  write_grid(path, *grid, order_of(frame), frame.time);
}

}  // namespace cleave
