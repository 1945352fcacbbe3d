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
using Bounds = geometry::model::box<geometry::model::point<double, 2, geometry::cs::cartesian>>;
using Entry = std::pair<Bounds, ElementId>;
using Tree = geometry::index::rtree<Entry, geometry::index::linear<8>>;
using Triangle = std::array<Vec2, 3>;

/// Shared corners and sides leave this much, in edges, by round-off.
constexpr double kNegligibleDepth = 1e-9;

Bounds bounds_of(const Box& box) { return {{box.low.x, box.low.y}, {box.high.x, box.high.y}}; }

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
    Box box;
    for (int k = 0; k < nodes_per_element(order); ++k) box.add(nodes[k]);
    return bounds_of(box);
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

/// Calls `visit(a, b, move)` for each part of one that overlaps a part of the other.
template <class Visit>
void for_each_overlap(const PlacedElement& one, const PlacedElement& other, const Visit& visit) {
  for (int i = 0; i < one.parts(); ++i) {
    for (int j = 0; j < other.parts(); ++j) {
      const Triangle a = one.part(i), b = other.part(j);
      if (!has_parting_side(a, b) && !has_parting_side(b, a))
        visit(a, b, smaller(depth_through_sides(a, b), depth_through_sides(b, a)));
    }
  }
}

std::vector<Entry> entries_of(const PlacedMesh& placed, const std::vector<bool>& chosen) {
  std::vector<Entry> entries;
  for (ElementId element = 0; element < placed.mesh.element_count(); ++element) {
    if (!chosen[element]) continue;
    const Bounds bounds = PlacedElement(placed, element).bounds();
    if (std::isfinite(geometry::area(bounds))) entries.emplace_back(bounds, element);
  }
  return entries;
}

}  // namespace

DepthScale in_mean_edges(const Mesh& mesh) {
  return
      [&mesh](ElementId a, ElementId b, double move) { return move / larger(mean_edge(mesh, a), mean_edge(mesh, b)); };
}

double parting_move(const PlacedMesh& placed, ElementId a, ElementId b) {
  double most = 0;
  for_each_overlap({placed, a}, {placed, b},
                   [&](const Triangle& /*a*/, const Triangle& /*b*/, double move) { most = larger(most, move); });
  return most;
}

std::vector<bool> with_those_near(const PlacedMesh& placed, const std::vector<bool>& chosen) {
  const Tree tree(entries_of(placed, chosen));
  const auto ignore = boost::make_function_output_iterator([](const Entry& /*other*/) {});
  std::vector<std::uint8_t> is_near(chosen.begin(), chosen.end());
  parallel_for(chosen.size(), 1024, [&](std::size_t k) {
    if (chosen[k]) return;
    const Bounds bounds = PlacedElement(placed, static_cast<ElementId>(k)).bounds();
    if (tree.query(geometry::index::intersects(bounds), ignore) > 0) is_near[k] = 1;
  });
  return {is_near.begin(), is_near.end()};
}

std::vector<bool> meet_other_owners(const std::vector<Box>& boxes, const std::vector<std::int32_t>& owners) {
  std::vector<Entry> entries(boxes.size());
  for (std::size_t k = 0; k < boxes.size(); ++k) entries[k] = {bounds_of(boxes[k]), owners[k]};
  const Tree tree(entries);
  std::vector<bool> meets(boxes.size());
  for (std::size_t k = 0; k < boxes.size(); ++k) {
    const auto visit = [&](const Entry& other) { meets[k] = meets[k] || other.second != owners[k]; };
    tree.query(geometry::index::intersects(entries[k].first), boost::make_function_output_iterator(visit));
  }
  return meets;
}

Overlap measure_overlap(const PlacedMesh& placed, const std::vector<bool>& chosen, const DepthScale& scale) {
  const std::vector<Entry> entries = entries_of(placed, chosen);
  const Tree tree(entries);

  // Pieces of a fixed size, each summed in the order of the elements, so that the thread count changes nothing.
  constexpr std::size_t kPiece = 1024;
  std::vector<Overlap> found((entries.size() + kPiece - 1) / kPiece);
  parallel_for(found.size(), 1, [&](std::size_t piece) {
    for (std::size_t k = piece * kPiece; k < std::min((piece + 1) * kPiece, entries.size()); ++k) {
      const ElementId id = entries[k].second;
      const PlacedElement own(placed, id);
      const auto visit = [&](const Entry& other) {
        if (other.second <= id) return;
        for_each_overlap(own, {placed, other.second}, [&](const Triangle& a, const Triangle& b, double move) {
          const double depth = scale(id, other.second, move);
          if (!(depth > kNegligibleDepth)) return;
          Overlap& worst = found[piece];
          worst.area += shared_area(a, b);
          if (depth > worst.depth) worst = {depth, 1.0 / 3.0 * (a[0] + a[1] + a[2]), worst.area};
        });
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
  if (!(area > 0)) return overlap;
  double whole_area = 0;
  for (ElementId element = 0; element < placed.mesh.element_count(); ++element) whole_area += placed.mesh.area(element);
  overlap.area = smaller(area / whole_area, 1);
  return overlap;
}

}  // namespace cleave
