#include "meshes/gmsh/pattern.hpp"

#include <algorithm>

namespace cleave::gmsh {
namespace {

constexpr const char* kAlgorithm = "Mesh.Algorithm";
constexpr double kDelaunay = 5;
/// The same as Delaunay on a plane. Scripts hardly use it, so whether it is still set tells if the script has chosen.
constexpr double kAutomatic = 2;
/// Gmsh mends the tetrahedra of a lower quality. Its own 0.3 leaves slivers that shorten the explicit step by a fifth.
constexpr double kQualityToMend = 0.5;
constexpr int kThreeNodeTriangle = 2;

}  // namespace

void offer_pattern(const Sdk& sdk, MeshPattern asked) {
  if (asked == MeshPattern::kGmsh) return;
  sdk.set_option(kAlgorithm, kAutomatic);
  sdk.set_option("Mesh.OptimizeThreshold", kQualityToMend);
}

MeshPattern settle_pattern(const Sdk& sdk, MeshPattern asked) {
  if (asked == MeshPattern::kGmsh) return asked;
  if (asked == MeshPattern::kIrregularUnlessScripted && sdk.option(kAlgorithm) != kAutomatic) return MeshPattern::kGmsh;
  sdk.set_option(kAlgorithm, kDelaunay);
  return MeshPattern::kIrregular;
}

void mark_free_nodes(const Sdk& sdk, Listing& listing) {
  const auto node_of = [&](std::size_t tag) {
    return std::ranges::lower_bound(listing.node_tags, static_cast<std::int64_t>(tag)) - listing.node_tags.begin();
  };
  listing.node_is_free.assign(listing.nodes.size(), 1);
  const auto hold = [&](const std::vector<ElementBlock>& blocks) {
    for (const ElementBlock& block : blocks) {
      for (const std::size_t tag : block.node_tags) listing.node_is_free[node_of(tag)] = 0;
    }
  };
  for (const int dimension : {0, 1}) {
    for (const Entity entity : sdk.entities(dimension)) hold(sdk.elements(entity));
  }
  // Each inner node of a grid has 4, 6 or 8 triangles, where an irregular mesh has many with 5 or 7.
  std::vector<bool> is_odd(listing.nodes.size());
  for (const Entity surface : sdk.entities(2)) {
    const std::vector<ElementBlock> blocks = sdk.elements(surface);
    if (blocks.size() == 1 && blocks[0].type == kThreeNodeTriangle) {
      for (const std::size_t tag : blocks[0].node_tags) is_odd[node_of(tag)].flip();
      const auto is_irregular = [&](std::size_t tag) {
        return listing.node_is_free[node_of(tag)] != 0 && is_odd[node_of(tag)];
      };
      if (std::ranges::any_of(blocks[0].node_tags, is_irregular)) continue;
    }
    hold(blocks);
  }
}

}  // namespace cleave::gmsh
