#include "meshes/mesh_file.hpp"

#include <fmt/format.h>

#include "meshes/abaqus/inp_file.hpp"
#include "meshes/exodus/exodus_file.hpp"
#include "meshes/formats.hpp"
#include "meshes/gmsh/geometry.hpp"
#include "meshes/gmsh/med_file.hpp"
#include "meshes/gmsh/msh_file.hpp"
#include "meshes/ideas/unv_file.hpp"
#include "meshes/nastran/bulk_data.hpp"
#include "meshes/reading/assemble.hpp"
#include "meshes/reading/files.hpp"
#include "meshes/reading/spatial.hpp"
#include "meshes/reading/text.hpp"
#include "meshes/vtk/vtk_file.hpp"
#include "topology/core/text_encoding.hpp"

namespace cleave {
namespace {

Listing list_file(const std::filesystem::path& path, MeshKind kind) {
  switch (format_of(path)) {
    case MeshFormat::kGmsh:
      return gmsh::parse_msh(load_file(path), path.string(), kind);
    case MeshFormat::kAbaqus:
      return abaqus::list_inp_file(path, kind);
    case MeshFormat::kVtk:
      return vtk::list_vtk_file(path, kind);
    case MeshFormat::kExodus:
      return exodus::list_exodus_file(path, kind);
    case MeshFormat::kNastran:
      return nastran::parse_bulk_data(decode_text(load_bytes(path)), path.string(), kind);
    case MeshFormat::kUnv:
      return ideas::parse_unv(decode_text(load_bytes(path)), path.string(), kind);
    case MeshFormat::kMed:
      return gmsh::list_med_file(path, kind);
    case MeshFormat::kGeometry:
      throw InputError({path.string()}, "", "this is a geometry file, not a mesh",
                       "Give it as `geometry` under [mesh], and Gmsh will mesh it");
    case MeshFormat::kOther:
      break;
  }
  throw InputError({path.string()}, "",
                   fmt::format("{} is not the extension of a known mesh format", excerpt(path.extension().string())),
                   conversion_advice(path));
}

Listing list_geometry(const std::filesystem::path& path, std::optional<double> element_size, MeshKind kind,
                      MeshPattern pattern = MeshPattern::kGmsh) {
  if (format_of(path) != MeshFormat::kGeometry) {
    throw InputError({path.string()}, "", "this is not a .geo, .step or .brep file",
                     "If it is a mesh already, give it as `file` under [mesh]");
  }
  return gmsh::list_meshed_geometry(path, element_size, kind, pattern);
}

PlaneOrSolid assemble_either(const Listing& listing, ReadOptions options) {
  if (listing.has_volumes()) return assemble_solid(listing);
  return assemble_mesh(listing, options);
}

}  // namespace

MeshFile read_mesh(const std::filesystem::path& path, ReadOptions options) {
  return assemble_mesh(list_file(path, MeshKind::kPlane), options);
}

MeshFile mesh_geometry(const std::filesystem::path& path, std::optional<double> element_size, ReadOptions options) {
  return assemble_mesh(list_geometry(path, element_size, MeshKind::kPlane, options.pattern), options);
}

StructureMesh read_structure_mesh(const std::filesystem::path& path, ReadOptions options) {
  return assemble_structure(list_file(path, MeshKind::kStructure), options);
}

StructureMesh mesh_structure_geometry(const std::filesystem::path& path, std::optional<double> element_size,
                                      ReadOptions options) {
  return assemble_structure(list_geometry(path, element_size, MeshKind::kStructure), options);
}

SolidMesh read_solid_mesh(const std::filesystem::path& path) {
  return assemble_solid(list_file(path, MeshKind::kSolid));
}

PlaneOrSolid read_plane_or_solid(const std::filesystem::path& path, ReadOptions options) {
  return assemble_either(list_file(path, MeshKind::kSolid), options);
}

PlaneOrSolid mesh_plane_or_solid(const std::filesystem::path& path, std::optional<double> element_size,
                                 ReadOptions options) {
  return assemble_either(list_geometry(path, element_size, MeshKind::kSolid, options.pattern), options);
}

}  // namespace cleave
