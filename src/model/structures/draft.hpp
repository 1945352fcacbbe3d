#pragma once

#include <optional>

#include "meshes/reading/listing.hpp"
#include "meshes/spatial_mesh.hpp"
#include "src/input/expression.hpp"
#include "src/input/input_files.hpp"
#include "src/input/names.hpp"
#include "src/model/group_index.hpp"
#include "src/model/structures/structure_model.hpp"
#include "topology/core/buckets.hpp"

namespace cleave::structures {

/// A model in the making, with what one stage of reading leaves for the next.
struct Draft {
  enum class Source { kTyped, kGenerated, kFile };

  Entry root;
  InputFiles files;
  StructureModel model;
  Structure& structure = model.structure;

  std::optional<Listing> given_mesh;
  StructureMesh mesh;  // its groups move to `grouped`
  Source source = Source::kTyped;
  int order = 0;  // 0: as the mesh has it
  // The index looks for groups in a plane mesh, and needs nothing else of it.
  Mesh grouped;
  Facets no_facets;
  std::optional<GroupIndex> groups;

  // The members made from each line and triangle of the mesh.
  Buckets<std::int32_t> line_to_members;
  std::vector<std::int32_t> triangle_to_member;  // or kNone
  Names names;

  void warn(const Entry& about, const std::string& text) { model.warnings.push_back(about.remark(text)); }
  void note(const Entry& about, const std::string& text) { model.notes.push_back(about.remark(text)); }

  /// A line's or a triangle's nodes in the mesh.
  [[nodiscard]] std::span<const NodeId> nodes_of(int dimension, std::int32_t item) const;
  /// The mesh's lines or triangles that a table's `on` and `where` pick, in rising order. Refuses to pick none.
  std::vector<std::int32_t> select(const Entry& table, int dimension);
  [[noreturn]] void refuse_empty_selection(const Entry& table, std::string_view items) const;
  /// Adds a `line_load` to these lines of the structure, and returns its resultant about `center`.
  Six add_line_loads(const Entry& entry, const std::vector<std::int32_t>& members, Vec3 center = {});
  void add_line_load(std::int32_t member, const LineLoad& load);
};

inline Sample sample_at(Vec3 point) { return {.position = {point.x, point.y}, .z = point.z}; }

/// The three items of a list. With two, the third is zero.
std::array<Entry, 3> components_of(const Entry& list, std::string_view example);
Vec3 read_vector(const Entry& list, std::string_view example);
/// Three expressions in x, y and z.
std::function<Vec3(Vec3)> read_vector_field(const Entry& list, std::string_view example);

// The stages, in the order that they run.
void read_geometry(Draft& draft);
void read_members(Draft& draft);
/// Warns of a node that lies on a member's span and is not joined to it.
void check_joints(Draft& draft);
void read_solver(Draft& draft);
void read_supports_and_loads(Draft& draft);
void check_supports(Draft& draft);
void check_loads(Draft& draft);
/// Takes the motion out of its plane from a plane structure that nothing loads that way.
void confine_to_plane(Draft& draft);
void read_probes(Draft& draft);

}  // namespace cleave::structures
