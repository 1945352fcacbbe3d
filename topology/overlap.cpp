#include "topology/overlap.hpp"

#include <algorithm>
#include <boost/geometry/algorithms/area.hpp>
#include <boost/geometry/algorithms/intersects.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>
#include <limits>

#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

namespace geometry = boost::geometry;
using Corner = geometry::model::point<double, 2, geometry::cs::cartesian>;
using Bounds = geometry::model::box<Corner>;
using Entry = std::pair<Bounds, ElementId>;
using Triangle = std::array<Vec2, 3>;

/// Shared corners and sides leave this much, in edges, by round-off.
constexpr double kNegligibleDepth = 1e-9;

struct PlacedElement {
  std::array<Vec2, 6> nodes{};
  int order;

  PlacedElement(const PlacedMesh& placed, ElementId element) : order(placed.order) {
    for (int k = 0; k < nodes_per_element(order); ++k) nodes[k] = placed.place(element, k);
  }

  [[nodiscard]] int parts() const { return order * order; }
  [[nodiscard]] Triangle part(int k) const {
    if (order == 1) return {nodes[0], nodes[1], nodes[2]};
    return k == 3 ? Triangle{nodes[3], nodes[4], nodes[5]} : Triangle{nodes[k], nodes[3 + k], nodes[3 + (k + 2) % 3]};
  }

  [[nodiscard]] Bounds bounds() const {
    Vec2 low = nodes[0], high = nodes[0];
    for (int k = 1; k < nodes_per_element(order); ++k) {
      low = {smaller(low.x, nodes[k].x), smaller(low.y, nodes[k].y)};
      high = {larger(high.x, nodes[k].x), larger(high.y, nodes[k].y)};
    }
    return {{low.x, low.y}, {high.x, high.y}};
  }
};

/// Whether some side of `a` has all of `b` outside it or on it.
bool has_parting_side(const Triangle& a, const Triangle& b) {
  for (int k = 0; k < 3; ++k) {
    const Vec2 run = a[next_corner(k)] - a[k];
    if (std::ranges::all_of(b, [&](Vec2 corner) { return cross(run, corner - a[k]) <= 0; })) return true;
  }
  return false;
}

/// The least that `b` must move out through one side of `a`.
double depth_through_sides(const Triangle& a, const Triangle& b) {
  double least = std::numeric_limits<double>::infinity();
  for (int k = 0; k < 3; ++k) {
    const Vec2 run = a[next_corner(k)] - a[k];
    least = smaller(least,
                    std::max({cross(run, b[0] - a[k]), cross(run, b[1] - a[k]), cross(run, b[2] - a[k])}) / norm(run));
  }
  return least;
}

/// Cuts away what lies outside each side of `a` in turn.
double shared_area(const Triangle& a, const Triangle& b) {
  std::array<Vec2, 24> polygon{b[0], b[1], b[2]}, kept{};
  int count = 3;
  for (int k = 0; k < 3; ++k) {
    const auto height = [&](Vec2 corner) { return cross(a[next_corner(k)] - a[k], corner - a[k]); };
    int next = 0;
    for (int i = 0; i < count; ++i) {
      const Vec2 from = polygon[i], to = polygon[(i + 1) % count];
      if (height(from) > 0) kept[next++] = from;
      if ((height(from) > 0) != (height(to) > 0))
        kept[next++] = from + height(from) / (height(from) - height(to)) * (to - from);
    }
    polygon = kept;
    count = next;
  }
  double twice = 0;
  for (int i = 2; i < count; ++i) twice += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
  return positive_part(0.5 * twice);
}

double mean_edge(const Mesh& mesh, ElementId element) {
  const auto edge = [&](int k) { return norm(mesh.corner(element, next_corner(k)) - mesh.corner(element, k)); };
  return (edge(0) + edge(1) + edge(2)) / 3;
}

void add_pair(const PlacedMesh& placed, ElementId id, const PlacedElement& own, ElementId other_id, Overlap& overlap) {
  const PlacedElement other(placed, other_id);
  for (int i = 0; i < own.parts(); ++i) {
    for (int j = 0; j < other.parts(); ++j) {
      const Triangle a = own.part(i), b = other.part(j);
      if (has_parting_side(a, b) || has_parting_side(b, a)) continue;
      const double depth = smaller(depth_through_sides(a, b), depth_through_sides(b, a)) /
                           larger(mean_edge(placed.mesh, id), mean_edge(placed.mesh, other_id));
      if (!(depth > kNegligibleDepth)) continue;
      overlap.area += shared_area(a, b);
      if (depth > overlap.depth) overlap = {depth, 1.0 / 3.0 * (a[0] + a[1] + a[2]), {id, other_id}, overlap.area};
    }
  }
}

}  // namespace

Overlap measure_overlap(const PlacedMesh& placed, const std::vector<bool>& chosen) {
  std::vector<Entry> entries;
  double whole_area = 0;
  for (ElementId element = 0; element < placed.mesh.element_count(); ++element) {
    whole_area += placed.mesh.area(element);
    if (!chosen[element]) continue;
    const Bounds bounds = PlacedElement(placed, element).bounds();
    if (std::isfinite(geometry::area(bounds))) entries.emplace_back(bounds, element);
  }
  const geometry::index::rtree<Entry, geometry::index::linear<8>> tree(entries);

  // Pieces of a fixed size, each summed in the order of the elements, so that the thread count changes nothing.
  constexpr std::size_t kPiece = 1024;
  std::vector<Overlap> found((entries.size() + kPiece - 1) / kPiece);
  parallel_for(found.size(), 1, [&](std::size_t piece) {
    for (std::size_t k = piece * kPiece; k < std::min((piece + 1) * kPiece, entries.size()); ++k) {
      const ElementId id = entries[k].second;
      const PlacedElement own(placed, id);
      const auto visit = [&](const Entry& other) {
        if (other.second > id) add_pair(placed, id, own, other.second, found[piece]);
      };
      tree.query(geometry::index::intersects(entries[k].first), boost::make_function_output_iterator(visit));
    }
  });
  Overlap overlap;
  double area = 0;
  for (const Overlap& part : found) {
    area += part.area;
    if (part.depth > overlap.depth) overlap = part;
  }
  overlap.area = smaller(area / whole_area, 1);
  return overlap;
}

}  // namespace cleave
