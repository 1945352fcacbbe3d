#pragma once

#include "kernels/dynamics/engine/engine.hpp"
#include "topology/core/permutation.hpp"
#include "topology/layout/layout.hpp"

// Between the solver's ids and the canonical ones, on the host.
namespace cleave::dynamics {

/// The nodes in use on a device. Values that come with it are the sites' own, then the copies'.
struct DeviceNodes {
  SiteId site_count = 0;
  std::vector<NodeId> element_to_nodes;
  std::vector<NodeId> copies;  // rising
};

/// A state as the device holds it.
struct DeviceState {
  DeviceNodes nodes;
  std::vector<Vec2> displacement, velocity;
  std::vector<Vec2> unbalanced;
  // These three are in the input's order already, but have the solver's ids.
  std::vector<CohesiveElement> cohesive;
  std::vector<FacetHalfSteps> half_steps;
  std::vector<WorkRecord> work;
  contact::State contact;
  State canonical;  // has the parts that are already in the input's numbering
};

class NodeRenumbering {
 public:
  NodeRenumbering(const Numbering& numbering, const DeviceNodes& nodes);

  /// Of doubles or Vec2.
  template <class T>
  [[nodiscard]] std::vector<T> to_canonical(const std::vector<T>& values) const;
  [[nodiscard]] std::vector<Vec2> to_device(const std::vector<Vec2>& values) const;

  Labels labels;

 private:
  std::vector<NodeId> place_to_node_;
};

/// Places in a list of facets or sites, in the order of the input's ids for those.
using InputOrder = std::vector<std::int32_t>;

/// Each id occurs at most once.
InputOrder input_order(std::span<const std::int32_t> ids, const std::vector<std::int32_t>& to_input);
std::vector<std::int32_t> in_input_order(const std::vector<std::int32_t>& ids,
                                         const std::vector<std::int32_t>& to_input);

State canonical_state(const std::shared_ptr<const Numbering>& numbering, DeviceState state);

/// `next_velocity` and `traction` are what the step from `state` found, in its order.
Observation canonical_observation(const std::shared_ptr<const Numbering>& numbering, DeviceState state,
                                  std::vector<Vec2> next_velocity, std::vector<std::array<float, 3>> traction);

/// In order of step, with the input's facets.
std::vector<CrackEvent> canonical_events(const std::vector<FacetId>& facet_to_input, std::vector<CrackEvent> events);

template <class Entry>
std::vector<Entry> with_solver_facets(const Numbering& numbering, std::vector<Entry> entries) {
  if (entries.empty()) return entries;
  const auto input_to_facet = inverse_permutation(numbering.facet_to_input);
  for (Entry& entry : entries) entry.facet = input_to_facet[entry.facet];
  return entries;
}

std::vector<WorkRecord> with_solver_sites(const Numbering& numbering, std::vector<WorkRecord> work);

}  // namespace cleave::dynamics
