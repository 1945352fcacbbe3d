#pragma once

#include <optional>
#include <string>

#include "kernels/dynamics/problem.hpp"
#include "outputs/snapshot.hpp"

namespace cleave {

struct FramePeak {
  double value = 0;
  double time = 0;
  Vec3 place{};  // undeformed
};

/// How hard a run's body has been loaded, in its frames so far. It sees only those, so it costs the steps nothing.
/// `problem` is that of the frame. Of ranks, all make the calls, and the first has the peaks.
struct PeakWatch {
  FramePeak traction;  // as a share of the strength, while nothing has cracked
  FramePeak strain;    // in those frames where it is too large for the model, over a good part of the body
  FramePeak turn;      // likewise, in radians

  void add(const Problem& problem, const Frame& frame);

  /// If the body has deformed by more than its kinematics can describe.
  [[nodiscard]] std::optional<std::string> warning(const Problem& problem) const;

  /// How near a body that could have broken came to it, unless it did. `has_frames` is false if `last` is the only one.
  [[nodiscard]] std::optional<std::string> nearness_to_fracture(const Problem& problem, const Frame& last,
                                                                bool has_frames) const;
};

}  // namespace cleave
