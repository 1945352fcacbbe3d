#pragma once

#include <deque>

#include "kernels/dynamics/engine/engine.hpp"
#include "outputs/snapshot.hpp"
#include "topology/core/disjoint_sets.hpp"

namespace cleave {

/// Counts cracks and fragments from the engine's events, at a cost for each event and none for each element.
class CrackTally {
 public:
  explicit CrackTally(const Problem& problem);

  void add(const dynamics::Events& events);

  /// As step `step` finds them. Steps must not fall from one call to the next.
  const CrackCensus& at(Step step);

 private:
  void count_broken(const Facet& facet);

  const Problem& problem_;
  /// Corners joined by the boundary, notches and broken facets. In the plane, a facet that closes a loop of those
  /// cuts one fragment in two (Euler's formula).
  DisjointSets outline_;
  std::deque<dynamics::CrackEvent> inserted_;
  std::deque<dynamics::CrackEvent> broken_;
  CrackCensus census_;
};

}  // namespace cleave
