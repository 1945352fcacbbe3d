#pragma once

#include "kernels/dynamics/bulk.hpp"
#include "kernels/statics/element_tangent.hpp"
#include "topology/connectivity.hpp"

namespace cleave::statics {

/// A vector for each node, in the canonical numbering.
using NodeField = std::vector<Vec2>;

double norm(const NodeField& field);
double distance(const NodeField& a, const NodeField& b);

/// How far a state is from equilibrium, in 2-norms of nodal forces.
struct Imbalance {
  double residual = 0;
  double forces = 0;     // that act: loads, reactions or those of heat
  double round_off = 0;  // the residual that the rounding of the displacements may leave

  [[nodiscard]] double goal(double tolerance) const { return larger(tolerance * forces, round_off); }
  [[nodiscard]] double fraction() const { return residual == 0 ? 0 : residual / forces; }
};

/// A frozen problem by node, on the host. Its sums run in the input's order, so they are the same for every device.
class StaticBody {
 public:
  /// `frozen` must outlive it.
  explicit StaticBody(const Problem& frozen);

  [[nodiscard]] NodeId node_of(ElementNode at) const {
    return nodes.of[static_cast<std::size_t>(nodes_per_element(problem.order)) * at.element + at.node];
  }
  [[nodiscard]] bool is_finite() const { return problem.kinematics == Kinematics::kFinite; }
  [[nodiscard]] bool is_held(NodeId node, int axis) const { return held[2 * node + axis] != 0; }
  /// Where forces have their levers: in small kinematics, the undeformed place.
  [[nodiscard]] Vec2 place(NodeId node, const NodeField& u) const {
    return is_finite() ? position[node] + u[node] : position[node];
  }

  /// Puts the held components `share` of the way from the start to their values.
  void hold(NodeField& u, double share) const;
  /// Forces, pressures and weight.
  [[nodiscard]] NodeField loads(const NodeField& u) const;
  /// What the elements put on the nodes, with `share` of the heat and of the initial stress.
  [[nodiscard]] NodeField element_forces(const NodeField& u, double share) const;
  /// The force that is left on each free component under `share` of the loads. It also sets all of `imbalance` but
  /// its residual.
  NodeField unbalanced_forces(const NodeField& u, double share, Imbalance& imbalance) const;
  /// An element that is turned inside out, or kNone. Small kinematics has none.
  [[nodiscard]] ElementId inverted_element(const NodeField& u) const;

  const Problem& problem;
  Labels nodes;
  std::vector<StaticElement> elements;
  std::vector<SidePressures> pressures;
  NodeField position;  // undeformed
  NodeField start;     // the initial displacement
  NodeField dead_loads;
  std::vector<double> mass;
  std::vector<std::uint8_t> held;  // x and y of each node

 private:
  void add_elements();
  void add_pressures();

  Bulk bulk_;
  std::vector<double> stiffness_;  // of each node, roughly
  double least_forces_ = 0;        // for a body that is only heated, released or moved
};

/// How stiff an element is at a node, roughly, for each unit of its volume.
double stiffness_density(const StaticElement& element);

}  // namespace cleave::statics
