#include "meshes/vtk/vtk_file.hpp"

#include <utility>

#include "meshes/child/child_process.hpp"
#include "meshes/reading/files.hpp"
#include "meshes/vtk/vtk_check.hpp"

namespace cleave::vtk {
namespace {

/// meshio names the narrower integer types in a way that VTK 9.1's legacy reader does not know.
void respell_integer_types(std::string& bytes) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSpellings{
      {{" vtktypeint8", " char"},
       {" vtktypeuint8", " unsigned_char"},
       {" vtktypeint16", " short"},
       {" vtktypeuint16", " unsigned_short"},
       {" vtktypeint32", " int"},
       {" vtktypeuint32", " unsigned_int"}}};
  std::string respelt;
  std::size_t done = 0;
  for (auto at = bytes.find("vtktype", 1); at != std::string::npos; at = bytes.find("vtktype", at + 1)) {
    for (const auto& [from, to] : kSpellings) {
      if (!std::string_view(bytes).substr(at - 1).starts_with(from)) continue;
      respelt.append(bytes, done, at - 1 - done).append(to);
      done = at - 1 + from.size();
    }
  }
  if (done > 0) bytes = std::move(respelt.append(bytes, done));
}

}  // namespace

Listing list_vtk_file(const std::filesystem::path& path, MeshKind kind) {
  const Location file{path.string()};
  std::string bytes = load_file(path);
  const CheckedFile checked = check_vtk(bytes, file.file);
  const std::size_t seconds = seconds_to_read(bytes.size());
  if (!checked.xml) respell_integer_types(bytes);
  bytes += '\n';  // VTK's legacy reader takes a number at the very end for a failure
  const PrivateCopy copy(std::exchange(bytes, {}), "mesh");
  return list_in_child({.format = checked.xml ? ChildTask::Format::kVtkXml : ChildTask::Format::kVtkLegacy,
                        .kind = kind,
                        .file = file.file,
                        .copy = copy.path(),
                        .announced_cells = checked.cells,
                        .cpu_seconds = seconds});
}

}  // namespace cleave::vtk
