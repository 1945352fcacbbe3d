#pragma once

#include <span>
#include <vector>

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/geometry.hpp"
#include "kernels/elements/cohesive_triangle.hpp"
#include "kernels/elements/tet_stress.hpp"

// A solid's bulk laws on the host, in the input's numbering.

namespace cleave::solids {

/// Calls `visit` with the order as a constant.
template <class Visit>
auto visit_order(int order, const Visit& visit) {
  return order == 1 ? visit(std::integral_constant<int, 1>{}) : visit(std::integral_constant<int, 2>{});
}

/// Whether isotropic Hooke's law is all that it has, with no heat.
inline bool is_merely_elastic(const Problem& problem) { return !has_stress_pass(problem) && problem.heating.empty(); }

/// How many numbers each element stores.
inline int stored_width(const Problem& problem) { return StoredPoints::width(state_fields(problem), problem.order); }

/// `index` is as Problem::constants_index gives it.
SolidStiffness stiffness_of(const Problem& problem, std::size_t index);

/// Of each index. For an orthotropic material they are its isotropic_bound.
std::vector<Lame<double>> tabulate_lame(const Problem& problem);

/// The displacements of a body, and what else its stresses depend on.
struct Deformation {
  std::span<const NodeId> element_to_nodes;
  std::span<const Vec3> displacement;
  std::span<const double> temperature_change{};  // at each corner point, or empty
  std::span<const double> stored{};              // as in State::bulk; if empty, the state at the start
  int substeps = 1;
};

/// The tables that a device takes, and the same stresses as it finds from them. `problem` must outlive it.
class Bulk {
 public:
  explicit Bulk(const Problem& problem);

  /// Sets an element's stored numbers to those at the start. They must be zero.
  void start(ElementId element, const StoredPoints& stored) const;

  [[nodiscard]] TetStress stress(ElementId element, const Deformation& body) const;

  /// What that stress puts on each of its nodes, and on each side.
  [[nodiscard]] NodeVectors<2> forces(ElementId element, const TetStress& stress) const;
  [[nodiscard]] std::array<Vec3, kSides> side_forces(ElementId element, const TetStress& stress) const;

  std::vector<SolidMaterial> materials;  // by Problem::constants_index
  std::vector<StoredLaw> laws;
  std::vector<Vec2> curves;
  std::vector<SolidStiffness> stiffnesses;

 private:
  [[nodiscard]] LawSetting setting_of(ElementId element) const;
  [[nodiscard]] Symmetric3 offset_for(ElementId element, const Symmetric3& stress) const;

  const Problem& problem_;
  StateFields fields_;
};

/// The elements that would flow at once.
std::vector<ElementId> yielding_elements(const Problem& problem, const Deformation& body);

CrackPose pose_in(const Problem& problem, const Deformation& body, const Facet& facet);

/// For each facet, its mean traction over its strength, by the criterion that inserts cohesive elements. It is 0 for
/// one that cannot crack, and the list is empty if there are no laws.
std::vector<float> shares_of_strength(const Problem& problem, const Deformation& body);

}  // namespace cleave::solids
