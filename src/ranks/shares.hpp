#pragma once

#include "src/ranks/hand.hpp"
#include "src/ranks/state_rows.hpp"

// Between the whole body's state and the ranks'.

namespace cleave::ranks {

struct SpentSlip {
  FacetId facet;
  std::int32_t energy;
};

/// What one rank owns of a state. Its ids are the whole's.
struct Share {
  /// For a node, one of its places in Labels::of, and for a crack, its facet.
  RowLists rows;
  dynamics::Observation values;
  std::vector<SpentSlip> slips;  // at this rank's points, of other ranks' facets
};

/// Gives hands their start.
class StateCutter {
 public:
  StateCutter(const Problem& problem, const dynamics::State& state);

  [[nodiscard]] dynamics::State cut(const Hand& hand, const std::vector<ElementId>& element_to_part) const;

 private:
  void cut_lists(const Hand& hand, dynamics::State& own) const;
  void cut_forces(const Hand& hand, const std::vector<ElementId>& element_to_part, dynamics::State& own) const;

  const Problem& problem_;
  const dynamics::State& state_;
  std::vector<std::int32_t> facet_to_crack_, site_to_work_;
};

bool owns_facet(const Hand& hand, FacetId facet);

/// `own` is the state of the hand's part, with or without tractions.
Share own_share(const Hand& hand, const dynamics::Observation& own);

/// Of one share from each rank, in their order.
dynamics::Observation join_shares(const Problem& problem, std::vector<Share> shares);

}  // namespace cleave::ranks
