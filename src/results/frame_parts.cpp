#include "src/results/frame_parts.hpp"

#include "kernels/dynamics/engine/ownership.hpp"
#include "topology/core/reordered.hpp"

namespace cleave {

void join_with_other_parts(const Problem& part, const Spread& cracks, Frame& frame) {
  const Peers peers = peers_of(part);
  const Labels nodes{frame.element_to_nodes, static_cast<NodeId>(frame.node_count())};
  // Only a node's owner has all the elements around it.
  const Fetcher ghosts = ghost_nodes(part, nodes);
  frame.solid ? ghosts.fill(frame.solid->stress) : ghosts.fill(frame.stress);
  ghosts.fill(frame.principal_stress);
  ghosts.fill(frame.plastic_strain);

  const Spread by_first_use = own_nodes(part, nodes);
  std::vector<NodeId> numbers(by_first_use.own_count()), node_to_whole(nodes.count);
  for (std::int32_t k = 0; k < by_first_use.own_count(); ++k) numbers[k] = by_first_use[k].key;
  number_keys(peers, numbers);
  std::vector<Spread::Row> node_rows(numbers.size()), crack_rows(cracks.own_count());
  for (std::int32_t k = 0; k < by_first_use.own_count(); ++k) {
    node_rows[k] = {numbers[k], by_first_use[k].place};
    node_to_whole[by_first_use[k].place] = numbers[k];
  }
  ghosts.fill(node_to_whole);
  for (std::int32_t k = 0; k < cracks.own_count(); ++k) crack_rows[k] = {cracks[k].key, k};

  frame.part = FramePart{own_elements(part),
                         {peers, std::move(node_rows)},
                         {peers, std::move(crack_rows)},
                         part.part->element_to_whole,
                         reordered(node_to_whole, frame.element_to_nodes),
                         peers.any(frame.has_notches())};
}

}  // namespace cleave
