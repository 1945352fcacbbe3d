#include "outputs/solid/triangles.hpp"

#include <optional>
#include <span>

#include "topology/core/parallel.hpp"
#include "topology/solid/tetrahedron.hpp"

namespace cleave::render {
namespace {

/// The points of a side that make each of its triangles, counter-clockwise like the side.
std::span<const std::array<int, 3>> triangles_in_side(const Frame& frame) {
  static constexpr std::array<std::array<int, 3>, 5> kPoints{{{0, 1, 2}, {0, 3, 5}, {3, 1, 4}, {5, 4, 2}, {3, 4, 5}}};
  return frame.nodes_per_element == 4 ? std::span(kPoints).subspan(0, 1) : std::span(kPoints).subspan(1);
}

class TriangleLister {
 public:
  /// `sense` is 1 for those that face the camera, and -1 for the others.
  TriangleLister(const SolidPose& pose, const Camera& camera, double sense)
      : pose_(pose), camera_(camera), sense_(sense) {}

  void add_facet(const Facet& facet, std::int32_t crack, std::vector<Triangle>& list) const {
    for (int face = 0; face < (facet.interior() ? 2 : 1); ++face) {
      const ElementId element = facet.element[face];
      const auto node = [&](int point) { return pose_.nodes_of(element)[solids::side_node(facet.side[face], point)]; };
      for (const auto& [a, b, c] : triangles_in_side(pose_.frame)) {
        const std::array nodes{node(a), node(b), node(c)};
        if (const auto normal = normal_of(element, nodes))
          list.push_back({nodes, element, crack, *normal, order_of(facet, crack)});
      }
    }
  }

 private:
  /// As in list_triangles.
  [[nodiscard]] std::int32_t order_of(const Facet& facet, std::int32_t crack) const {
    if (!pose_.frame.part) return 0;
    const int list = crack >= 0 ? 2 : crack == Triangle::kOnNotch ? 1 : 0;
    return (list << 29) + solids::kSides * pose_.frame.part->element_to_whole[facet.element[0]] + facet.side[0];
  }

  /// None for a triangle that is left out.
  [[nodiscard]] std::optional<std::array<float, 3>> normal_of(ElementId element,
                                                              const std::array<std::int32_t, 3>& nodes) const {
    const auto edge = [&](int k) { return pose_.position(element, nodes[k]) - pose_.position(element, nodes[0]); };
    const Vec3 normal = camera_.seen(sense_ * cross(edge(1), edge(2)));
    if (!(normal.z > 0 && pose_.can_draw(nodes[0], nodes[1]) && pose_.can_draw(nodes[0], nodes[2])))
      return std::nullopt;
    const auto [x, y, z] = unit_along(normal);
    return std::array{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  }

  const SolidPose& pose_;
  const Camera& camera_;
  double sense_;
};

/// Those of the first `count` facets, out of the boundary's, then the notches' and then the cracks'.
std::vector<Triangle> list_triangles(const SolidFields& solid, const TriangleLister& lister, std::size_t count) {
  const std::size_t first_notch = solid.boundary.size(), first_crack = first_notch + solid.notches.size();
  return list_in_pieces<Triangle>(count, 8192, [&](std::size_t first, std::size_t end, std::vector<Triangle>& list) {
    for (std::size_t k = first; k < end; ++k) {
      if (k < first_notch) {
        lister.add_facet(solid.boundary[k], Triangle::kOnBoundary, list);
      } else if (k < first_crack) {
        lister.add_facet(solid.notches[k - first_notch], Triangle::kOnNotch, list);
      } else {
        lister.add_facet(solid.cracks[k - first_crack], static_cast<std::int32_t>(k - first_crack), list);
      }
    }
  });
}

}  // namespace

std::vector<Triangle> front_triangles(const SolidPose& pose, const Camera& camera) {
  const SolidFields& solid = *pose.frame.solid;
  return list_triangles(solid, {pose, camera, 1}, solid.boundary.size() + solid.notches.size() + solid.cracks.size());
}

std::vector<Triangle> back_triangles(const SolidPose& pose, const Camera& camera) {
  return list_triangles(*pose.frame.solid, {pose, camera, -1}, pose.frame.solid->boundary.size());
}

}  // namespace cleave::render
