#pragma once

#include <memory>
#include <optional>

#include "kernels/dynamics/geometry.hpp"
#include "meshes/spatial_mesh.hpp"
#include "src/input/expression.hpp"
#include "src/input/input_files.hpp"
#include "src/input/names.hpp"
#include "src/model/group_index.hpp"
#include "src/model/model.hpp"
#include "topology/connectivity.hpp"
#include "topology/element_search.hpp"

namespace cleave {

/// A model in the making, with what one stage of reading leaves for the next.
struct Draft {
  Entry root;
  InputFiles files;
  Model model;
  Problem& problem = model.problem;

  std::optional<Listing> given_mesh;  // CaseSource::mesh, until it is read
  std::unique_ptr<SolidMesh> solid;   // for [heat], if the mesh is one
  std::optional<GroupIndex> groups;
  std::vector<Edge> pinned;                  // notches and interfaces, which jitter must not move
  std::vector<std::string> arrays_of_reals;  // as in MeshFile
  bool spans_node_sets = false;  // a solid's were made for linear elements, and stand for the edges between their nodes
  bool thickness_given = false;
  bool is_meant_elastic = false;  // the case says cohesive = []
  double end_time = 0;
  double shortest_coarse_zone = 0;         // the least cohesive zone among the facets that are too long for theirs
  Labels nodes;                            // after the notches are cut
  std::vector<Vec3> initial_displacement;  // of each of those, before supports; empty if the case gives none
  bool has_initial_field = false;          // a displacement, a velocity or a stress that is not zero
  Names names;

  // For the boundaries' selections, which come after any jitter.
  ElementSearch element_search{problem.mesh};
  std::vector<ElementId> rim_elements;  // those with a side on the mesh's boundary, once they are needed

  void warn(const Entry& about, const std::string& text) { model.advice.warnings.push_back(about.remark(text)); }
  void note(const Entry& about, const std::string& text) { model.advice.notes.push_back(about.remark(text)); }

  [[nodiscard]] NodeId node_of(ElementNode at) const { return nodes.of[place_of(problem, at)]; }
  [[nodiscard]] Vec3 displacement_of(ElementNode at) const {
    return initial_displacement.empty() ? Vec3{} : initial_displacement[node_of(at)];
  }

  [[nodiscard]] int dimension() const { return solid ? 3 : problem.dimension(); }
  [[nodiscard]] Variables facet_variables() const {
    return dimension() == 3 ? Variables::kSolidFace : Variables::kFacet;
  }
  /// "(1, 2)", or with its z on a solid.
  [[nodiscard]] std::string place(Vec3 point) const;

  /// The two or three of a vector. `example` is for the plane.
  [[nodiscard]] std::vector<Entry> components(const Entry& entry, std::string_view example = "[x, y]") const;
  [[nodiscard]] Vec3 vector(const Entry& entry) const;
  /// The vector under that key, which is required. `example` is for the plane, and gains a z of 0 in a solid.
  [[nodiscard]] Vec3 vector(const Entry& table, std::string_view key, std::string example) const;
  [[nodiscard]] Vec3 vector_or_zero(const Entry& table, std::string_view key) const;

  /// Keeps jitter from moving it.
  void pin(FacetId id);

  /// What one element gives to one of its nodes.
  [[nodiscard]] double lumped_mass(ElementNode at) const;
  /// The diagonal of the box around the mesh.
  [[nodiscard]] double body_size() const;

  [[nodiscard]] bool is_strained_by_heat() const;

  /// Refuses a force or a mass in a model whose thickness is the default.
  void require_thickness(const Entry& needing) const;
};

inline Sample sample_at(Vec3 position, Vec3 normal = {}) {
  return {.position = xy_of(position), .normal = xy_of(normal), .z = position.z, .normal_z = normal.z};
}

/// Refuses anything but a list of three.
std::vector<Entry> three_items(const Entry& entry, const std::string& cure);

/// A vector whose components are formulas.
class VectorFormula {
 public:
  VectorFormula(const std::vector<Entry>& components, Variables variables);
  /// Each copy may be used by another thread.
  VectorFormula(const VectorFormula& other);
  VectorFormula(VectorFormula&&) = default;
  VectorFormula& operator=(const VectorFormula&) = delete;
  ~VectorFormula() = default;

  Vec3 operator()(Vec3 position, Vec3 normal = {}) const;

 private:
  std::vector<Expression> components_;
};

/// Whether a [[boundary]] has keys for heat, and no support or load.
bool is_for_heat_alone(const Entry& table);

/// Refuses a mesh that could not even be set up, before the attempt gets the process killed. The solver has its own,
/// closer check for the run.
void check_mesh_size(double elements, int dimension, const Entry& cause, double bytes_each);

/// The generators know no case file, so their errors get its line and key here.
template <class Generator, class... Arguments>
auto generate(const Entry& table, Generator generator, const Arguments&... arguments) {
  try {
    return generator(arguments...);
  } catch (const InputError& error) {
    table.refuse(error.what(), "");
  }
}

double read_scale(const Entry& scale);
std::uint64_t read_mesh_seed(const Entry& table);

/// Of the facets that are too long for the cohesive zone. There must be some.
void warn_of_coarse_zone(Draft& draft, const std::string& cure);

// The stages, in the order that they run.
void read_mesh_table(Draft& draft);
/// Refuses the keys that only the other kind of body takes.
void check_keys_of_body(Draft& draft);
void read_heat_table(Draft& draft);
void read_model_table(Draft& draft);
void read_materials(Draft& draft);
void read_notches(Draft& draft);
void read_cohesive_laws(Draft& draft);
/// After the selections above, so that they pick the facets that the user drew.
void jitter_mesh(Draft& draft);
void draw_strengths(Draft& draft);
void read_time(Draft& draft);
void read_output(Draft& draft);
void read_initial_fields(Draft& draft);
void name_boundaries(Draft& draft);
/// Also names them.
void read_boundaries(Draft& draft);
void read_obstacles(Draft& draft);
/// Also refuses bodies that overlap at the start.
void read_contact(Draft& draft);
void read_probes(Draft& draft);
/// Lays the heat problem on the mesh, with its boundaries.
void place_heat(Draft& draft);
void read_static(Draft& draft);
/// With [time] it calls `advise`.
void advise_on_stages(Draft& draft);
void advise(Draft& draft);
/// Takes the weight off the mass that time.least_step adds, by a boundary after those of the case.
void lift_added_mass(Draft& draft);
/// Warns of loads that move nothing, and of a body that nothing loads.
void check_loading(Draft& draft);
/// Warns of a few elements that shorten the step for all, and of an endless run. It needs the wave speeds.
void check_step_count(Draft& draft);

}  // namespace cleave
