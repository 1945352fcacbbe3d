#include "kernels/dynamics/engine/renumbering.hpp"

#include <algorithm>
#include <utility>

#include "kernels/contact/tables.hpp"
#include "kernels/dynamics/step/views.hpp"
#include "topology/core/large_vector.hpp"
#include "topology/core/parallel.hpp"
#include "topology/core/reordered.hpp"

namespace cleave::dynamics {
namespace {

template <class Entry, class Id>
std::vector<Entry> with_input_ids(std::vector<Entry> entries, Id Entry::*id,
                                  const std::vector<std::int32_t>& to_input) {
  parallel_for(entries.size(), [&](std::size_t k) { entries[k].*id = to_input[entries[k].*id]; });
  return entries;
}

}  // namespace

NodeRenumbering::NodeRenumbering(const Numbering& numbering, const DeviceNodes& nodes)
    : place_to_node_(nodes.site_count + nodes.copies.size(), kNone) {
  const int per_element = nodes_per_element(numbering.order);
  std::vector<NodeId> copy_to_place(nodes.copies.empty() ? 0 : nodes.copies.back() + 1 - nodes.site_count);
  for (NodeId k = 0; k < std::ssize(nodes.copies); ++k)
    copy_to_place[nodes.copies[k] - nodes.site_count] = nodes.site_count + k;
  labels.of = large_vector<NodeId>(nodes.element_to_nodes.size());
  parallel_for(numbering.input_to_element.size(), [&](std::size_t input) {
    for (int k = 0; k < per_element; ++k) {
      const NodeId node = nodes.element_to_nodes[per_element * numbering.input_to_element[input] + k];
      labels.of[per_element * input + k] = node < nodes.site_count ? node : copy_to_place[node - nodes.site_count];
    }
  });
  NodeId count = 0;
  for (NodeId& label : labels.of) {  // without branches, so that many reads wait for memory at once
    NodeId& node = place_to_node_[label];
    const NodeId is_new = node == kNone ? 1 : 0;
    node += is_new * (count - kNone);
    label = node;
    count += is_new;
  }
  labels.count = count;
  CLEAVE_EXPECT(labels.count == std::ssize(place_to_node_));
}

template <class T>
std::vector<T> NodeRenumbering::to_canonical(const std::vector<T>& values) const {
  auto result = large_vector<T>(values.size());
  parallel_for(values.size(), [&](std::size_t place) { result[place_to_node_[place]] = values[place]; });
  return result;
}
template std::vector<double> NodeRenumbering::to_canonical(const std::vector<double>&) const;
template std::vector<Vec2> NodeRenumbering::to_canonical(const std::vector<Vec2>&) const;

std::vector<Vec2> NodeRenumbering::to_device(const std::vector<Vec2>& values) const {
  return reordered(values, place_to_node_);
}

InputOrder input_order(std::span<const std::int32_t> ids, const std::vector<std::int32_t>& to_input) {
  constexpr std::size_t kWorthATable = 64;  // a pass over all ids is then quicker than comparing
  InputOrder order;
  if (ids.size() * kWorthATable < to_input.size()) {
    std::vector<std::int64_t> keys(ids.size());
    for (std::size_t place = 0; place < ids.size(); ++place)
      keys[place] = std::int64_t{to_input[ids[place]]} << 32 | static_cast<std::int64_t>(place);
    std::ranges::sort(keys);
    for (const std::int64_t key : keys) order.push_back(static_cast<std::int32_t>(key));
    return order;
  }
  order.assign(to_input.size(), kNone);
  for (std::int32_t place = 0; place < std::ssize(ids); ++place) order[to_input[ids[place]]] = place;
  std::erase(order, kNone);
  CLEAVE_EXPECT(order.size() == ids.size());
  return order;
}

std::vector<std::int32_t> in_input_order(const std::vector<std::int32_t>& ids,
                                         const std::vector<std::int32_t>& to_input) {
  return reordered(ids, input_order(ids, to_input));
}

/// Lets go of each of the device's arrays as soon as it is done with it.
State canonical_state(const std::shared_ptr<const Numbering>& numbering, DeviceState state) {
  State result = std::move(state.canonical);
  result.cohesive = with_input_ids(std::move(state.cohesive), &CohesiveElement::facet, numbering->facet_to_input);
  result.half_steps = with_input_ids(std::move(state.half_steps), &FacetHalfSteps::facet, numbering->facet_to_input);
  result.work = with_input_ids(std::move(state.work), &WorkRecord::site, numbering->site_to_input);
  NodeRenumbering nodes(*numbering, std::exchange(state.nodes, {}));
  result.contact = contact::renumbered(std::move(state.contact), numbering->element_to_input);
  result.unbalanced = nodes.to_canonical(std::exchange(state.unbalanced, {}));
  result.displacement = nodes.to_canonical(std::exchange(state.displacement, {}));
  result.velocity = nodes.to_canonical(std::exchange(state.velocity, {}));
  result.nodes = std::move(nodes.labels);
  return result;
}

Observation canonical_observation(const std::shared_ptr<const Numbering>& numbering, DeviceState state,
                                  std::vector<Vec2> next_velocity, std::vector<std::array<float, 3>> traction) {
  const Clock clock{.first = state.canonical.step == 0};
  parallel_for(next_velocity.size(),
               [&](std::size_t k) { next_velocity[k] = clock.mean(state.velocity[k], next_velocity[k]); });
  state.velocity = std::move(next_velocity);
  return {canonical_state(numbering, std::move(state)), std::move(traction)};
}

std::vector<CrackEvent> canonical_events(const std::vector<FacetId>& facet_to_input, std::vector<CrackEvent> events) {
  // Only the cracks of a starting state are out of order.
  if (!std::ranges::is_sorted(events, {}, &CrackEvent::step)) std::ranges::sort(events, {}, &CrackEvent::step);
  return with_input_ids(std::move(events), &CrackEvent::facet, facet_to_input);
}

std::vector<WorkRecord> with_solver_sites(const Numbering& numbering, std::vector<WorkRecord> work) {
  if (work.empty()) return work;
  const auto input_to_site = inverse_permutation(numbering.site_to_input);
  for (WorkRecord& record : work) record.site = input_to_site[record.site];
  return work;
}

}  // namespace cleave::dynamics
