#pragma once

#include <vector>

#include "kernels/dynamics/engine/state.hpp"
#include "kernels/dynamics/part.hpp"

namespace cleave::ranks {

/// For each of a part's own, its id in the whole. Its elements' are in Part.
struct WholeIds {
  std::vector<FacetId> facets;
  std::vector<SiteId> sites;
  std::vector<std::int32_t> dashpots, probes;
};

/// All that a rank is dealt.
struct Hand {
  Problem problem;
  Part part;
  WholeIds whole;
  dynamics::State start;
};

/// Cuts a problem into the problems of its ranks.
class ProblemCutter {
 public:
  explicit ProblemCutter(const Problem& problem);

  /// It has no start yet.
  Hand cut(int rank, std::vector<ElementId> elements, const std::vector<std::int32_t>& site_to_rank);

  /// Of the part that was cut last. Those that it lacks are kNone.
  [[nodiscard]] const std::vector<ElementId>& element_to_part() const { return element_to_part_; }

 private:
  void cut_mesh(Hand& hand);
  void cut_element_tables(Hand& hand) const;
  void cut_facet_tables(Hand& hand) const;
  void cut_drives(Hand& hand) const;

  const Problem& problem_;
  Problem uncut_;  // what every part has alike
  Labels colors_;
  Part common_;
  SupportBoxes support_boxes_;
  std::vector<ElementId> element_to_part_;
};

}  // namespace cleave::ranks
