#include "meshes/formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "meshes/reading/text.hpp"

namespace cleave {
namespace {

bool ends_in(const std::filesystem::path& path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, lowercased(path.extension().string())) > 0;
}

}  // namespace

MeshFormat format_of(const std::filesystem::path& path) {
  using enum MeshFormat;
  if (lowercased(path.extension().string()).starts_with(".msh")) return kGmsh;  // Gmsh also writes .msh2 and .msh4
  if (ends_in(path, {".inp"})) return kAbaqus;
  if (ends_in(path, {".vtu", ".vtk"})) return kVtk;
  if (ends_in(path, {".exo", ".e", ".ex2", ".exii", ".g", ".gen"})) return kExodus;
  if (ends_in(path, {".bdf", ".nas"})) return kNastran;
  if (ends_in(path, {".unv"})) return kUnv;
  if (ends_in(path, {".med", ".mmed", ".rmed"})) return kMed;
  return ends_in(path, {".geo", ".step", ".stp", ".brep"}) ? kGeometry : kOther;
}

bool has_node_sets(MeshFormat format) {
  using enum MeshFormat;
  return format == kAbaqus || format == kExodus || format == kUnv || format == kMed;
}

std::string conversion_advice(const std::filesystem::path& path) {
  const auto as = [&](const char* extension) {
    return shell_word(std::filesystem::path(path).replace_extension(extension).string());
  };
  const std::string given = shell_word(path.string());
  if (format_of(path) == MeshFormat::kMed || ends_in(path, {".cgns", ".diff", ".p3d", ".wrl", ".vrml"})) {
    return fmt::format("Convert it with `gmsh {} -save -save_all -o {}`, after `pip install gmsh`", given, as(".msh"));
  }
  if (ends_in(path, {".vtp", ".vts", ".vtr", ".vti", ".vtm", ".pvtu", ".pvd", ".vtkhdf", ".case", ".foam"})) {
    return "Open it in ParaView, apply Merge Blocks or Append Datasets, and save it as a .vtu file";
  }
  if (ends_in(path, {".cae", ".odb", ".cdb", ".k", ".key", ".dyn", ".hm", ".cub", ".cub5", ".mph", ".mphtxt"})) {
    return "Export the mesh from the program that made it, as an Abaqus .inp, Nastran .bdf or Exodus .exo file";
  }
  if (ends_in(path, {".iges", ".igs", ".x_t", ".sat", ".dxf"})) {
    return "This is a geometry: export it as a .step file, and give that as `geometry` under [mesh]";
  }
  return fmt::format(
      "Use a .msh, .inp, .vtu, .vtk, .exo, .bdf, .unv or .med file. Most other formats convert with `meshio convert {} "
      "{}`, after `pip install 'meshio[all]'`",
      given, as(".vtu"));
}

}  // namespace cleave
