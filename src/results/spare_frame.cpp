#include "src/results/spare_frame.hpp"

#include <utility>

#include "src/results/frame_builder.hpp"

namespace cleave {

SpareFrame::SpareFrame(Frame frame) : frame_(std::move(frame)) {
  frame_.drop_stresses();
  if (frame_.solid) return;
  frame_.points = std::vector<Vec2>();
  cracks_.reserve(frame_.cracks.size());
  for (const Crack& crack : std::exchange(frame_.cracks, {})) {
    cracks_.push_back(
        {crack.faces, crack.damage, crack.strength, crack.inserted_at, crack.broken_at, crack.energy, crack.mode});
  }
}

Frame SpareFrame::restore(const Mesh& mesh) && {
  if (!frame_.solid) add_points(mesh, frame_);
  frame_.cracks.reserve(cracks_.size());
  for (const SpareCrack& crack : cracks_) {
    const auto [start, end] = crack.faces[0];
    frame_.cracks.push_back({.ends = {frame_.points[start], frame_.points[end]},
                             .damage = crack.damage,
                             .strength = crack.strength,
                             .inserted_at = crack.inserted_at,
                             .broken_at = crack.broken_at,
                             .faces = crack.faces,
                             .energy = crack.energy,
                             .mode = crack.mode});
  }
  return std::move(frame_);
}

}  // namespace cleave
