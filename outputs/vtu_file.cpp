#include "outputs/vtu_file.hpp"

#include <fmt/format.h>

#include <bit>
#include <optional>

#include "outputs/disk.hpp"
#include "outputs/report/html.hpp"

namespace cleave {
namespace {

static_assert(std::endian::native == std::endian::little);

std::uint64_t bytes_of(const VtuArray& array) { return array.row_bytes * array.rows.whole_count(); }

/// The XML that comes before the data, and the arrays in the order in which it lists them.
class VtuHead {
 public:
  void add(std::string_view line) { text_ += fmt::format("{}\n", line); }

  void add(const VtuArray& array, std::string_view more = "") {
    const std::string components =
        array.components > 1 ? fmt::format(R"( NumberOfComponents="{}")", array.components) : "";
    add(fmt::format(R"(<DataArray type="{}" Name="{}"{}{} format="appended" offset="{}"/>)", array.type,
                    html_text(array.name), components, more, offset_));
    offset_ += sizeof(std::uint64_t) + bytes_of(array);
    arrays_.push_back(&array);
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<const VtuArray*>& arrays() const { return arrays_; }

 private:
  std::string text_;
  std::uint64_t offset_ = 0;
  std::vector<const VtuArray*> arrays_;
};

void add_piece(const VtuFile& file, VtuHead& head) {
  const auto pick = [](const char* kind, const std::string& name) {
    return name.empty() ? "" : fmt::format(R"( {}="{}")", kind, html_text(name));
  };
  head.add(fmt::format(R"(<Piece NumberOfPoints="{}" NumberOfCells="{}">)",
                       bytes_of(file.points) / (3 * sizeof(double)), bytes_of(file.types)));
  head.add(fmt::format("<PointData{}{}>", pick("Scalars", file.scalars), pick("Vectors", file.vectors)));
  for (const VtuArray& array : file.at_points) head.add(array);
  head.add("</PointData>\n<CellData>");
  for (const VtuArray& array : file.at_cells) head.add(array);
  head.add("</CellData>\n<Points>");
  head.add(file.points);
  head.add("</Points>\n<Cells>");
  for (const VtuArray* array : {&file.connectivity, &file.offsets, &file.types}) head.add(*array);
  head.add("</Cells>\n</Piece>");
}

}  // namespace

void VtuFile::write(const std::filesystem::path& path, Peers peers) const {
  // One byte ahead of all other arrays puts them at odd offsets. meshio renumbers offsets to multiples of four as it
  // reads, and mixes two arrays up if a new offset equals an old one.
  const std::array fields{
      vtu_array<std::uint8_t>("order", 1, Spread(1), [&](auto) { return static_cast<std::uint8_t>(element_order); }),
      vtu_array<double>("time", 1, Spread(1), [&](auto) { return time; })};
  VtuHead head;
  head.add(R"(<?xml version="1.0"?>)");
  head.add(R"(<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">)");
  head.add("<UnstructuredGrid>\n<FieldData>");
  for (const VtuArray& array : fields) head.add(array, R"( NumberOfTuples="1")");
  head.add("</FieldData>");
  add_piece(*this, head);
  // Raw: doubles barely compress, and either zlib or base64 would take several times as long as the write.
  head.add("</UnstructuredGrid>\n<AppendedData encoding=\"raw\">");

  std::optional<DraftFile> draft;
  if (peers.is_first()) draft.emplace(path);
  const auto put = [&](const auto& values) {
    const auto bytes = std::as_bytes(std::span(values));
    if (draft) draft->append({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  };
  // An older VTK with expat 2.6 or later, as in many packaged ParaViews, parses one 4096-byte chunk too far past the
  // last tag, and rejects the file if it finds data there. The format allows blanks before the data.
  put(head.text() + std::string(2 * 4096, ' ') + '_');
  for (const VtuArray* array : head.arrays()) {
    if (!draft && array->rows.peers().is_alone()) continue;
    put(std::array{bytes_of(*array)});
    array->rows.stream(array->row_bytes, array->fill,
                       [&](auto /*keys*/, std::span<const std::byte> rows) { put(rows); });
  }
  put(std::string_view("\n</AppendedData>\n</VTKFile>\n"));
  if (draft) draft->commit();
}

}  // namespace cleave
