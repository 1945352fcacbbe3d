#include "kernels/statics/static_body.hpp"

#include <algorithm>
#include <limits>

#include "kernels/dynamics/engine/state.hpp"
#include "kernels/dynamics/heating.hpp"
#include "kernels/elements/lumped_mass.hpp"

namespace cleave::statics {
namespace {

template <class F>
NodalVectors<F::kOrder> values_at(const StaticBody& body, const NodeField& field, ElementId element) {
  NodalVectors<F::kOrder> values;
  for (int k = 0; k < F::kNodes; ++k) values[k] = field[body.node_of({element, k})];
  return values;
}

}  // namespace

double norm(const NodeField& field) {
  double sum = 0;
  for (const Vec2 value : field) sum += dot(value, value);
  return std::sqrt(sum);
}

double distance(const NodeField& a, const NodeField& b) {
  double sum = 0;
  for (std::size_t node = 0; node < a.size(); ++node) sum += dot(a[node] - b[node], a[node] - b[node]);
  return std::sqrt(sum);
}

double stiffness_density(const StaticElement& element) {
  return squared_gradients(element.shape) * (element.lame.lambda + 2 * element.lame.mu);
}

StaticBody::StaticBody(const Problem& frozen)
    : problem(frozen),
      nodes(label_nodes(frozen.facets, frozen.order, notched_facets(frozen))),
      position(nodes.count),
      start(dynamics::evaluate_fields(frozen, nodes, frozen.initial_displacement)),
      dead_loads(nodes.count),
      mass(nodes.count),
      held(2 * position.size()),
      bulk_(frozen),
      stiffness_(nodes.count) {
  add_elements();
  add_pressures();
  for (NodeId node = 0; node < nodes.count; ++node) dead_loads[node] = mass[node] * xy_of(problem.gravity);
  for (const NodalLoad& load : problem.loads) dead_loads[node_of(load.at)] += xy_of(load.force);
  NodeField support_forces(nodes.count);
  for (const Support& support : problem.supports) {
    const NodeId node = node_of(support.at);
    held[2 * node + support.component] = 1;
    support_forces[node][support.component] = stiffness_[node] * support.value;
  }
  least_forces_ = larger(norm(element_forces(start, 1)), 1e-6 * norm(support_forces));
}

void StaticBody::add_elements() {
  const std::vector<double> temperature_change = temperature_change_at(problem.heating, 0);
  elements.reserve(problem.mesh.element_count());
  for (ElementId id = 0; id < problem.mesh.element_count(); ++id) {
    elements.push_back(
        {shape_of(problem.mesh, id), lame_of(problem, id), thermal_strain_of(problem, temperature_change, id), kNone});
    const double volume = problem.thickness * problem.mesh.area(id);
    for (int k = 0; k < nodes_per_element(problem.order); ++k) {
      const NodeId node = node_of({id, k});
      position[node] = problem.mesh.node_position(id, k);
      mass[node] += problem.inertial_density(id) * volume * mass_share(problem.order, k);
      stiffness_[node] += volume * stiffness_density(elements.back());
    }
  }
}

void StaticBody::add_pressures() {
  for (const PressureLoad& load : problem.pressures) {
    std::int32_t& index = elements[load.element].pressures;
    if (index == kNone) {
      index = static_cast<std::int32_t>(pressures.size());
      pressures.emplace_back();
    }
    for (int point = 0; point < points_per_facet(problem.order); ++point) {
      pressures[index][load.side][point] +=
          load.pressure[point] * problem.thickness * facet_point_weight(problem.order, point);
    }
  }
}

void StaticBody::hold(NodeField& u, double share) const {
  for (const Support& support : problem.supports) {
    const NodeId node = node_of(support.at);
    u[node][support.component] = share * support.value + (1 - share) * start[node][support.component];
  }
}

NodeField StaticBody::loads(const NodeField& u) const {
  NodeField forces = dead_loads;
  for (ElementId id = 0; id < problem.mesh.element_count(); ++id) {
    for (int side = 0; side < 3 && elements[id].pressures != kNone; ++side) {
      const auto node = [&](int point) { return node_of({id, facet_node(side, 0, point)}); };
      for (int point = 0; point < points_per_facet(problem.order); ++point) {
        Vec2 run = position[node(1)] - position[node(0)];
        if (is_finite()) run += side_stretch(problem.order, point, [&](int at) { return u[node(at)]; });
        forces[node(point)] += pressure_force(pressures[elements[id].pressures][side][point], run);
      }
    }
  }
  return forces;
}

NodeField StaticBody::element_forces(const NodeField& u, double share) const {
  NodeField forces(nodes.count);
  visit_formulation(problem.order, is_finite(), [&]<class F>(F /*formulation*/) {
    for (ElementId id = 0; id < problem.mesh.element_count(); ++id) {
      const StaticElement& element = elements[id];
      const auto own = values_at<F>(*this, u, id);
      const auto force =
          bulk_.materials.empty()
              ? triangle_forces<F::kOrder, F::kFinite>(element.shape, element.lame, problem.thickness, own,
                                                       share_of<double>(element.thermal_strain, share))
                    .force
              : bulk_forces<F>(element, bulk_.setting_of(id), bulk_.state_of(id), problem.thickness, own, share);
      for (int k = 0; k < F::kNodes; ++k) forces[node_of({id, k})] += force[k];
    }
  });
  return forces;
}

NodeField StaticBody::unbalanced_forces(const NodeField& u, double share, Imbalance& imbalance) const {
  const NodeField applied = loads(u);
  NodeField left = element_forces(u, share);
  double reactions = 0;
  double rounding = 0;
  for (NodeId node = 0; node < nodes.count; ++node) {
    left[node] += share * applied[node];
    rounding += dot(stiffness_[node] * u[node], stiffness_[node] * u[node]);
    for (int axis = 0; axis < 2; ++axis) {
      if (!is_held(node, axis)) continue;
      reactions += left[node][axis] * left[node][axis];
      left[node][axis] = 0;
    }
  }
  imbalance.forces = std::max({share * norm(applied), std::sqrt(reactions), least_forces_});
  imbalance.round_off = std::numeric_limits<double>::epsilon() * (std::sqrt(rounding) + 8 * imbalance.forces);
  return left;
}

ElementId StaticBody::inverted_element(const NodeField& u) const {
  if (!is_finite()) return kNone;
  return visit_formulation(problem.order, true, [&]<class F>(F /*formulation*/) {
    for (ElementId id = 0; id < problem.mesh.element_count(); ++id) {
      for (const Mat2& h : side_gradients<F::kOrder>(elements[id].shape, values_at<F>(*this, u, id))) {
        if (!(cross(Vec2{1, 0} + h.x, Vec2{0, 1} + h.y) > 0)) return id;
      }
    }
    return ElementId{kNone};
  });
}

}  // namespace cleave::statics
