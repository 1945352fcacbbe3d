#pragma once

#include <string>
#include <vector>

#include "outputs/snapshot.hpp"
#include "src/model/model.hpp"

namespace cleave {

struct DeepestOverlap {
  double depth = 0;  // in local edges
  double time = 0;
  Vec3 place{};
};

/// How far a run's elements have lain on each other, in its frames so far. `problem` is that of the frame.
struct OverlapWatch {
  DeepestOverlap anywhere;
  DeepestOverlap in_slit;  // of those that should have carried a pressure

  /// Measures among the elements that have a free side, which is where any overlap begins.
  void add(const Model& model, const Problem& problem, const Frame& frame);

  // The last frame is added in two parts, of which only the first reads its stresses.
  void add_slits(const Model& model, const Problem& problem, const Frame& frame);
  /// It looks more widely than `add`. Returns the share of the body that lies on other elements.
  double finish(const Model& model, const Problem& problem, const Frame& frame);

  /// With their places and cures, for what is enough to matter.
  [[nodiscard]] std::vector<std::string> warnings(const Problem& problem, double area) const;
};

}  // namespace cleave
