#pragma once

#include <deque>

#include "kernels/dynamics/engine/engine.hpp"
#include "kernels/dynamics/geometry.hpp"
#include "outputs/snapshot.hpp"
#include "topology/core/disjoint_sets.hpp"

namespace cleave {

/// Counts cracks and fragments from the engine's events, at a cost for each event. Only a solid also pays for each
/// element, when it is asked about a break that came after it last did.
class CrackTally {
 public:
  explicit CrackTally(const Problem& problem);

  void add(const dynamics::Events& events);

  /// As step `step` finds them. Steps must not fall from one call to the next.
  const CrackCensus& at(Step step);

 private:
  struct Break {
    dynamics::CrackEvent event;
    bool parts;  // it cuts one fragment in two
  };

  void add_in_plane(std::span<const dynamics::CrackEvent> broken);
  void find_parting_in_solid();
  void count(const Break& broken, const SideShape& shape);

  const Problem& problem_;
  DisjointSets outline_;       // of a plane body: corners joined by the boundary, notches and broken facets
  std::vector<bool> is_open_;  // each facet of a solid that is notched or broken
  std::deque<dynamics::CrackEvent> inserted_;
  std::deque<Break> broken_;
  std::int64_t unexamined_ = 0;  // of the last of those, in a solid
  CrackCensus census_;
};

}  // namespace cleave
