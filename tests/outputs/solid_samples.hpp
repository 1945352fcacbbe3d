#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <vector>

#include "outputs/solid_cracks.hpp"

namespace cleave {

/// A box of six tetrahedra a cell, with a corner at the origin.
struct SampleBlock {
  std::array<int, 3> cells{2, 1, 1};
  Vec3 size{2, 1, 1};
  int order = 1;
  std::function<int(Vec3)> fragment_at = [](Vec3) { return 0; };  // by an element's middle
};

/// The left half of the default block is fragment 0, and the right half fragment 1.
inline int half_at(Vec3 at) { return at.x < 1 ? 0 : 1; }

class SampleBlockBuilder {
 public:
  explicit SampleBlockBuilder(const SampleBlock& block)
      : block_(block), frame_{.nodes_per_element = solids::element_nodes(block.order), .solid = SolidFields{}} {}

  Frame build() && {
    const auto [across, deep, high] = block_.cells;
    for (int cell = 0; cell < across * deep * high; ++cell) {
      std::array axes{0, 1, 2};
      do {
        add_element({2 * (cell % across), 2 * (cell / across % deep), 2 * (cell / across / deep)}, axes);
      } while (std::ranges::next_permutation(axes).found);
    }
    for (const auto& [corners, facet] : unmatched_) frame_.solid->boundary.push_back(facet);
    return std::move(frame_);
  }

 private:
  using Place = std::array<int, 3>;  // in half cells

  [[nodiscard]] Vec3 point_at(Place place) const {
    Vec3 point{};
    for (int axis = 0; axis < 3; ++axis) point[axis] = block_.size[axis] * place[axis] / (2 * block_.cells[axis]);
    return point;
  }

  std::int32_t node_at(Place place, int fragment) {
    SolidFields& solid = *frame_.solid;
    const auto [entry, is_new] = nodes_.try_emplace({place, fragment}, solid.points.size());
    if (is_new) {
      const Vec3 at = solid.points.emplace_back(point_at(place));
      solid.displacement.push_back({});
      solid.velocity.push_back({0, 0, at.x});
      solid.stress.push_back({at.x, -at.y, -at.z, 0.1, 0.2, 0.3});
      frame_.principal_stress.push_back(at.x);
    }
    return entry->second;
  }

  /// Its corners lie on a path across the cell, along the axes in that order.
  void add_element(Place start, const std::array<int, 3>& axes) {
    std::array corners{start, start, start, start};
    for (int k = 0; k < 3; ++k) {
      corners[k + 1] = corners[k];
      corners[k + 1][axes[k]] += 2;
    }
    if ((axes[0] + 1) % 3 != axes[1]) std::swap(corners[1], corners[2]);  // for a positive volume
    Vec3 middle{};
    for (const Place& corner : corners) middle += 0.25 * point_at(corner);
    const int fragment = block_.fragment_at(middle);
    for (int node = 0; node < frame_.nodes_per_element; ++node) {
      const Place a = corners[solids::edge_end(node, 0)], b = corners[solids::edge_end(node, 1)];
      frame_.element_to_nodes.push_back(node_at({(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2}, fragment));
    }
    frame_.fragment.push_back(fragment);
    frame_.material.push_back(fragment % 2);
    for (std::int8_t side = 0; side < solids::kSides; ++side) add_side(corners, side);
  }

  void add_side(const std::array<Place, 4>& corners, std::int8_t side) {
    const auto element = static_cast<ElementId>(frame_.fragment.size() - 1);
    std::array<Place, 3> key{};
    for (int point = 0; point < 3; ++point) key[point] = corners[solids::side_node(side, point)];
    std::ranges::sort(key);
    const auto [entry, is_new] = unmatched_.try_emplace(key, Facet{{element, kNone}, {side, 0}});
    if (is_new) return;
    Facet facet{{entry->second.element[0], element}, {entry->second.side[0], side}};
    unmatched_.erase(entry);
    if (frame_.fragment[facet.element[0]] == frame_.fragment[element]) return;
    const auto first_corner = [&](int face) { return frame_.solid->points[node_on_facet(frame_, facet, face, 0)]; };
    while (first_corner(0) != first_corner(1)) ++facet.twist;
    frame_.solid->cracks.push_back(facet);
    frame_.cracks.push_back({.damage = 1, .broken_at = static_cast<double>(frame_.cracks.size() + 1)});
  }

  const SampleBlock& block_;
  Frame frame_;
  std::map<std::pair<Place, int>, std::int32_t> nodes_;
  std::map<std::array<Place, 3>, Facet> unmatched_;
};

/// Undeformed, with a stress and a speed that equal x. The facets between fragments broke at the times 1, 2, 3 and on.
inline Frame sample_solid(const SampleBlock& block = {}) { return SampleBlockBuilder(block).build(); }

inline void move_fragment(Frame& frame, int fragment, Vec3 shift) {
  for (std::size_t k = 0; k < frame.element_to_nodes.size(); ++k) {
    if (frame.fragment[k / frame.nodes_per_element] == fragment)
      frame.solid->displacement[frame.element_to_nodes[k]] = shift;
  }
}

}  // namespace cleave
