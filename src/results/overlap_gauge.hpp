#pragma once

#include "outputs/snapshot.hpp"
#include "src/model/model.hpp"
#include "topology/overlap.hpp"

namespace cleave {

/// Measures how a frame's elements lie on each other, wherever they are among the ranks. A set of elements is a flag
/// for each, of which only its owner's counts. All ranks make the same calls, and get the same answers.
class OverlapGauge {
 public:
  /// `problem` is that of the frame.
  OverlapGauge(const Model& model, const Problem& problem, const Frame& frame);

  /// Those with a side on the boundary, or whose neighbor there has other nodes.
  [[nodiscard]] std::vector<bool> with_free_sides() const;
  [[nodiscard]] std::vector<bool> bordering_slits() const;
  [[nodiscard]] std::vector<bool> with_those_near(const std::vector<bool>& chosen) const;
  [[nodiscard]] std::int64_t count(const std::vector<bool>& chosen) const;

  /// In mean edges, but nothing for an element with a corner on a wide slit, since it may reach into that gap.
  [[nodiscard]] Overlapping among(const std::vector<bool>& chosen) const;
  /// How much further than its width the faces of a wide slit have closed, in lengths of the facet.
  [[nodiscard]] Overlapping in_wide_slits() const;
  /// As a share of the undeformed body.
  [[nodiscard]] double share_of(const Overlapping& overlap) const;

 private:
  class Neighborhood;

  [[nodiscard]] Vec3 place(ElementId element, int node) const;
  [[nodiscard]] double unit_of_depth(ElementId element) const;

  const Problem& problem_;
  const Frame& frame_;
  std::vector<WideSlit> wide_slits_;      // this rank's own
  std::vector<SiteId> corners_on_slits_;  // all of the whole's, in order
};

}  // namespace cleave
