#include "meshes/gmsh/imported_file.hpp"

#include <fmt/format.h>

#include "meshes/child/child_process.hpp"
#include "meshes/gmsh/nastran_check.hpp"
#include "meshes/gmsh/unv_outline.hpp"
#include "meshes/reading/files.hpp"
#include "meshes/reading/tag_index.hpp"
#include "meshes/reading/text.hpp"
#include "topology/core/text_encoding.hpp"

namespace cleave::gmsh {
namespace {

/// Gmsh picks its reader by the copy's `name`.
Listing import_copy(const std::filesystem::path& path, std::string_view bytes, const char* name, MeshKind kind) {
  const PrivateCopy copy(bytes, name);
  return list_in_child({.format = ChildTask::Format::kGmshImport,
                        .kind = kind,
                        .file = path.string(),
                        .copy = copy.path(),
                        .cpu_seconds = seconds_to_read(bytes.size())});
}

/// Gmsh skips what it does not understand, without a word.
void check_all_are_read(const Listing& listing, std::int64_t elements) {
  if (listing.cell_count() == elements) return;
  throw InputError({listing.files[0]}, "",
                   fmt::format("Gmsh read {} of the file's {}", listing.cell_count(), count_of(elements, "element")),
                   "Export the mesh again, with ordinary lines, triangles and solids only, or as an Abaqus .inp file");
}

void add_unv_groups(const std::vector<UnvGroup>& groups, Listing& listing) {
  TagIndex nodes;
  TagIndex cells;
  for (std::int32_t node = 0; node < std::ssize(listing.node_tags); ++node) nodes.add(listing.node_tags[node], node);
  for (std::int32_t cell = 0; cell < listing.cell_count(); ++cell) cells.add(listing.cells[cell].origin.tag, cell);
  for (const UnvGroup& given : groups) {
    ListedGroup& group = listing.groups.emplace_back(ListedGroup{.name = given.name, .number = given.number});
    for (const std::int64_t tag : given.nodes) group.nodes.push_back(nodes.find(tag));
    group.undefined_members[0] = static_cast<int>(std::erase(group.nodes, kNone));
    for (const std::int64_t tag : given.elements) group.cells.push_back(cells.find(tag));
    std::erase(group.cells, kNone);  // Gmsh lists point elements in groups, and does not save them
  }
}

}  // namespace

Listing list_nastran_file(const std::filesystem::path& path, MeshKind kind) {
  const std::string text = decode_text(load_file(path));
  const NastranCards cards = check_nastran(text, path.string());
  Listing listing = import_copy(path, text, "mesh.bdf", kind);
  check_all_are_read(listing, cards.elements);
  if (!cards.has_end) listing.notes.emplace_back("The file has no ENDDATA, so check that it is not truncated.");
  return listing;
}

Listing list_unv_file(const std::filesystem::path& path, MeshKind kind) {
  const std::string text = decode_text(load_file(path));
  const UnvOutline outline = outline_unv(text, path.string());
  Listing listing = import_copy(path, text, "mesh.unv", kind);
  check_all_are_read(listing, outline.elements);
  listing.groups.clear();  // Gmsh's stand for material tables
  add_unv_groups(outline.groups, listing);
  return listing;
}

Listing list_med_file(const std::filesystem::path& path, MeshKind kind) {
  return import_copy(path, load_file(path), "mesh.med", kind);
}

}  // namespace cleave::gmsh
