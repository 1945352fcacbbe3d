#pragma once

#include <vector>

#include "kernels/dynamics/problem.hpp"

// The rigid motions that a solid's supports leave to its pieces. The problem must be as statics::freeze makes it.
namespace cleave::solids {

struct LoosePiece {
  Vec3 center;
  int freedoms;        // 1 to 6
  Vec3 force, moment;  // of its loads, as far as they drive those motions
  bool is_driven;      // by more than the rounding of coordinates explains
};

struct FreeMotions {
  std::vector<LoosePiece> loose;
  bool may_be_held = false;       // by an obstacle, or by another piece
  std::vector<NodalLoad> relief;  // which cancels those forces and moments. It has no boundary
};

FreeMotions find_free_motions(const Problem& frozen);

}  // namespace cleave::solids
