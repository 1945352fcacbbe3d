#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <vector>

#include "kernels/materials/bulk_parameters.hpp"
#include "kernels/materials/cohesive_parameters.hpp"
#include "kernels/materials/stiffness.hpp"
#include "kernels/math/mat3.hpp"
#include "topology/facets.hpp"
#include "topology/solid/tet_mesh.hpp"

namespace cleave {

enum class Plane { kStrain, kStress };
enum class Kinematics { kSmall, kFinite };
enum class CohesiveStep { kDamped, kConserving };

/// Where its constants vary or are orthotropic, `young`, `poisson` and `density` are typical values, for advice.
struct Material {
  double young = 0;
  double poisson = 0;
  double density = 0;
  double expansion = 0;  // strain per degree
  double angle = 0;      // of an orthotropic one's first axis, in degrees
  std::optional<Orthotropy> orthotropy{};
  BulkLaw law{};
  double tilt = 0, spin = 0;  // in a solid, Bunge's second and third Euler angles. `angle` is his first
};

/// What may vary within a material.
struct LocalConstants {
  double young, poisson, density, angle;
  double tilt = 0, spin = 0;
};

/// An element's stress at no displacement, at each of its stress points.
struct InitialStress {
  std::array<PlaneTensor, 3> at;
  bool has_across;  // else `zz` is what goes with no strain across the plane
};

/// Values of `Problem::facet_to_law` that name no law.
inline constexpr std::int16_t kUnbreakable = -1;
inline constexpr std::int16_t kNotch = -2;
inline constexpr std::int16_t kEndOfPart = -3;  // its other element is beyond a rank's part

/// One node of one element. What acts on it follows that element's copy when the node splits.
struct ElementNode {
  ElementId element;
  int node;  // see Mesh::node_position
};

/// A vector field of the undeformed position, on some of the elements.
struct InitialField {
  std::function<Vec3(Vec3)> value;  // each thread calls a copy of its own
  std::vector<bool> on_element;     // empty: on all of them
};

/// When, and how strongly, a boundary or an obstacle acts.
struct Drive {
  std::function<double(double)> amplitude;  // of time; empty: always 1
  double begin = 0;
  double end = std::numeric_limits<double>::infinity();
};

/// Prescribes one component of a node's displacement or velocity: `value` times the boundary's amplitude.
/// Where several act on one component at once they agree, and the reaction counts for the first boundary.
struct Support {
  ElementNode at;
  int boundary;
  int component;
  bool is_displacement;
  double value;
};

/// A force of fixed direction, times the boundary's amplitude.
struct NodalLoad {
  ElementNode at;
  int boundary;
  Vec3 force;
};

/// A pressure on one side of an element, times the boundary's amplitude. Positive pushes on the body.
struct PressureLoad {
  ElementId element;
  int side;
  int boundary;
  std::array<double, 6> pressure;  // at the side's points: in the plane, its start, end and middle
};

/// A dashpot on a node of an absorbing edge. Each such node has one, and never splits.
struct Dashpot {
  ElementNode at;
  int boundary;
  Symmetric3 resistance;  // force for each unit of velocity
};

/// A boundary whose pressure enters the cracks that reach its facets.
struct CrackPressure {
  int boundary;
  double pressure;
};

struct Obstacle {
  /// A round one is a circle in the plane, and a sphere or a cylinder in space.
  enum class Shape { kWall, kRound };
  Shape shape = Shape::kWall;
  Vec3 point{};   // on the wall or a cylinder's axis, or the center
  Vec3 normal{};  // a wall's, toward the body, or a cylinder's axis. Of unit length, or else zero
  double radius = 0;
  Vec3 velocity{};  // times the amplitude; with a mass, only at the start
  std::function<double(double)> amplitude;
  double mass = 0;  // 0: its motion is prescribed
  double friction = 0;
};
inline constexpr int kMaxObstacles = 64;

struct Probe {
  ElementId element;
  std::array<double, 3> barycentric;  // in a solid, the fourth is what they leave of 1
};

/// A notch or a seam whose faces touch.
struct ClosedNotch {
  FacetId facet;
  double friction;
};

/// A bit for each of Contact::rules that has an element among its first groups, and among its second.
struct ContactRoles {
  std::uint64_t first = 0, second = 0;
};
inline constexpr int kMaxContactRules = 64;

struct ContactRule {
  double friction = 0;
  bool is_reported = false;  // the force of its second groups on its first is measured
};

/// Which faces touch, beyond the two of one crack.
struct Contact {
  bool is_general = false;                     // any two free faces do
  std::vector<ClosedNotch> closed_notches;     // in facet order; these touch even if it is not
  std::vector<ContactRule> rules;              // the last that fits a pair of elements gives its friction
  std::vector<ContactRoles> element_to_roles;  // empty if every rule is for all elements
  bool is_on_elsewhere = false;                // in another rank's part

  [[nodiscard]] bool is_on() const { return is_general || !closed_notches.empty() || is_on_elsewhere; }
  [[nodiscard]] bool closes(FacetId notch) const {
    return std::ranges::binary_search(closed_notches, notch, {}, &ClosedNotch::facet);
  }
  [[nodiscard]] std::size_t reported_rules() const {
    return static_cast<std::size_t>(
        std::count_if(rules.begin(), rules.end(), [](ContactRule rule) { return rule.is_reported; }));
  }
};

/// The temperature over the stress-free one, through a dynamic run. It is linear in time between its `times`, and held
/// before the first and after the last. With none, there is no heat.
struct Heating {
  std::vector<double> times;                            // rising, on the run's clock
  std::vector<std::vector<double>> temperature_change;  // at each time, for each site; in a solid, each corner

  std::vector<double> initial{};  // the stress-free temperature there, which only files need

  [[nodiscard]] bool empty() const { return times.empty(); }
};

struct Part;

/// A checked explicit-dynamics problem in the input's numbering, with no names and no text left in it. A plane
/// body's vectors have a z of zero. geometry.hpp measures either kind of body.
struct Problem {
  Mesh mesh;              // of a solid, only the groups
  solids::TetMesh solid;  // empty in the plane
  Facets facets;          // of a solid, only the list
  int order = 2;
  Plane plane = Plane::kStrain;
  Kinematics kinematics = Kinematics::kFinite;
  double thickness = 1;  // and 1 in a solid
  Vec3 gravity{};
  double damping = 0;        // mass-proportional, 1/s
  double local_damping = 0;  // a share of each node's unbalanced force
  BulkViscosity viscosity;

  std::vector<Material> materials;
  std::vector<std::int32_t> element_to_material;
  std::vector<LocalConstants> graded;                   // for each element; empty if no material varies
  std::vector<double> scaled_density;                   // for each element, with the mass that is added to it; or empty
  std::vector<InitialStress> initial_stress;            // for each element, or empty
  std::vector<std::array<Symmetric3, 4>> solid_stress;  // likewise, at the corners of a solid's elements
  bool may_yield = true;                                // a static stage holds the plastic laws to their elastic part

  CohesiveStep cohesive_step = CohesiveStep::kDamped;
  std::vector<CohesiveLaw> laws;
  std::vector<std::int16_t> facet_to_law;     // kUnbreakable on the boundary; Mesh::seams are kNotch here
  std::vector<FacetStrength> facet_strength;  // for each facet; may be empty if there are no laws

  /// A node takes the last field that is on any of its elements, else zero. Supports then overrule it.
  std::vector<InitialField> initial_displacement;
  std::vector<InitialField> initial_velocity;

  std::vector<Drive> boundaries;
  std::vector<Support> supports;
  std::vector<NodalLoad> loads;
  std::vector<PressureLoad> pressures;
  std::vector<Dashpot> dashpots;
  std::vector<CrackPressure> crack_pressures;
  std::vector<Obstacle> obstacles;
  std::vector<Probe> probes;
  Contact contact;
  Heating heating;

  double time_step = 0;
  int check_every = 1;

  const Part* part = nullptr;  // null unless this is one rank's part of a larger problem

  /// One whose tables have gone to the ranks still has its count of sites.
  [[nodiscard]] bool is_solid() const { return !solid.tetrahedra.empty() || solid.site_count > 0; }
  [[nodiscard]] int dimension() const { return is_solid() ? 3 : 2; }
  [[nodiscard]] ElementId element_count() const { return is_solid() ? solid.element_count() : mesh.element_count(); }
  [[nodiscard]] bool has_initial_stress() const { return !initial_stress.empty() || !solid_stress.empty(); }

  [[nodiscard]] const Material& material_of(ElementId element) const { return materials[element_to_material[element]]; }
  [[nodiscard]] LocalConstants constants_of(ElementId element) const { return constants_at(constants_index(element)); }
  /// What resists acceleration.
  [[nodiscard]] double inertial_density(ElementId element) const {
    return scaled_density.empty() ? constants_of(element).density : scaled_density[element];
  }

  /// Tables of constants have an entry for each material, or where one is graded, for each element.
  [[nodiscard]] std::size_t constants_count() const { return graded.empty() ? materials.size() : graded.size(); }
  [[nodiscard]] std::int32_t constants_index(ElementId element) const {
    return graded.empty() ? element_to_material[element] : element;
  }
  [[nodiscard]] std::int32_t material_at(std::size_t index) const {
    return graded.empty() ? static_cast<std::int32_t>(index) : element_to_material[index];
  }
  [[nodiscard]] LocalConstants constants_at(std::size_t index) const {
    if (!graded.empty()) return graded[index];
    const Material& material = materials[index];
    return {material.young, material.poisson, material.density, material.angle, material.tilt, material.spin};
  }
};

/// The nodes of the uncut mesh: its corner points, and in quadratic elements one for each edge.
inline std::int64_t count_sites(const Problem& problem) {
  if (problem.is_solid()) return problem.solid.site_count;
  return std::ssize(problem.mesh.points) + (problem.order == 2 ? problem.facets.count() : 0);
}

/// Whether it has cracks that take the conserving step.
inline bool conserves(const Problem& problem) {
  return problem.cohesive_step == CohesiveStep::kConserving && !problem.laws.empty();
}

/// Whether heat would strain any of its materials.
inline bool expands(const Problem& problem) {
  return std::ranges::any_of(problem.materials, [](const Material& material) { return material.expansion != 0; });
}

/// A flag for each facet, as label_nodes and label_pieces take them.
inline std::vector<bool> notched_facets(const Problem& problem) {
  std::vector<bool> notched(problem.facet_to_law.size());
  for (std::size_t facet = 0; facet < notched.size(); ++facet) notched[facet] = problem.facet_to_law[facet] == kNotch;
  return notched;
}

}  // namespace cleave
