#pragma once

#include <deque>
#include <map>

#include "kernels/dynamics/engine/engine.hpp"
#include "kernels/dynamics/geometry.hpp"
#include "outputs/snapshot.hpp"
#include "topology/core/disjoint_sets.hpp"

namespace cleave {

/// Counts cracks and fragments from the engine's events, at a cost for each event. Only a solid also pays for each
/// element, when it is asked about a break that came after it last did.
///
/// Where ranks share the steps, each makes one from its part and adds its events, and the first has the census.
class CrackTally {
 public:
  /// `problem` must outlive it, unless it is a part.
  explicit CrackTally(const Problem& problem);

  void add(dynamics::Events events);
  /// As step `step` finds them. Steps must not fall from one call to the next.
  const CrackCensus& at(Step step);
  /// Of a step that has not been asked about.
  [[nodiscard]] std::int64_t inserted_in(Step step) const { return inserted_.contains(step) ? inserted_.at(step) : 0; }

 private:
  struct Break {
    dynamics::CrackEvent event;  // with the whole's facet
    Vec3 middle;
    double size;
    std::array<std::int32_t, 2> ends;  // its corners, or in a solid the pieces on its two sides
  };

  void keep_news(dynamics::Events& events);
  void add_inserted(const std::vector<dynamics::CrackEvent>& inserted);
  void examine_breaks();
  [[nodiscard]] std::vector<Break> describe_breaks(const Labels& pieces) const;
  void count(const Break& broken);

  const Problem* problem_;
  std::shared_ptr<const Problem> part_;  // that of the last events
  Step last_step_ = kNone;               // of any event
  DisjointSets outline_{0};              // of a plane body: corners joined by the boundary, notches and broken facets
  std::vector<bool> is_open_;            // each facet of a solid that is notched or broken
  std::map<Step, std::int64_t> inserted_;
  std::vector<dynamics::CrackEvent> unexamined_;
  std::deque<std::pair<Step, CrackCensus>> coming_;  // the breaks up to each step that has not been asked about
  CrackCensus latest_, census_;                      // up to the last step that has been examined, and asked about
};

}  // namespace cleave
