#pragma once

#include "outputs/snapshot.hpp"
#include "topology/mesh.hpp"

namespace cleave {

/// A frame that is kept only in case the run goes unstable before the next. It has what the closing tables and pictures
/// need, in under half the memory.
class SpareFrame {
 public:
  explicit SpareFrame(Frame frame);

  /// It has no stress tensors, and its cracks have no opening, slip or traction.
  Frame restore(const Mesh& mesh) &&;

 private:
  struct SpareCrack {
    FaceNodes faces;
    double damage, strength, inserted_at, broken_at, energy, mode;
  };

  Frame frame_;
  std::vector<SpareCrack> cracks_;
};

}  // namespace cleave
