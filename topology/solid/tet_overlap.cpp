#include "topology/solid/tet_overlap.hpp"

#include <algorithm>
#include <boost/geometry/algorithms/expand.hpp>
#include <boost/geometry/algorithms/intersects.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <numeric>
#include <span>

#include "topology/core/parallel.hpp"

namespace cleave::solids {
namespace {

namespace geometry = boost::geometry;
using Corner = geometry::model::point<double, 3, geometry::cs::cartesian>;
using Bounds = geometry::model::box<Corner>;
using Entry = std::pair<Bounds, ElementId>;
using Tree = geometry::index::rtree<Entry, geometry::index::linear<8>>;
using Tet = std::array<Vec3, kCorners>;

/// Shared corners and sides leave this much, in edges, by round-off.
constexpr double kNegligibleMove = 1e-9;

/// The nodes of a T10's parts: one at each corner, and four around a diagonal of what those leave.
constexpr std::array<std::array<int, kCorners>, 8> kT10Parts{
    {{0, 4, 6, 7}, {4, 1, 5, 8}, {6, 5, 2, 9}, {7, 8, 9, 3}, {6, 8, 4, 5}, {6, 8, 5, 9}, {6, 8, 9, 7}, {6, 8, 7, 4}}};

struct Nodes {
  std::array<Vec3, element_nodes(2)> all{};
  int order;

  Nodes(const PlacedCells<Vec3>& placed, ElementId element) : order(placed.order) {
    for (int k = 0; k < element_nodes(order); ++k) all[k] = placed.place(element, k);
  }

  [[nodiscard]] std::span<const Vec3> used() const { return std::span(all).first(element_nodes(order)); }
  [[nodiscard]] Tet corners() const { return {all[0], all[1], all[2], all[3]}; }
  [[nodiscard]] int parts() const { return order == 1 ? 1 : std::ssize(kT10Parts); }
  [[nodiscard]] Tet part(int k) const {
    const auto [a, b, c, d] = kT10Parts[k];
    return order == 1 ? corners() : Tet{all[a], all[b], all[c], all[d]};
  }
};

Bounds bounds_of(std::span<const Vec3> points) {
  const auto corner = [](Vec3 point) { return Corner(point.x, point.y, point.z); };
  Bounds bounds(corner(points[0]), corner(points[0]));
  for (const Vec3 point : points) geometry::expand(bounds, corner(point));
  return bounds;
}

Vec3 side_vector(const Tet& tet, int side) {
  return area_vector({tet[side_node(side, 0)], tet[side_node(side, 1)], tet[side_node(side, 2)]});
}

/// The shortest move that parts two sets of points, along a normal of the sides of `a` and `b` or of an edge of each.
/// For two tetrahedra no other is shorter. It is 0 if it is negligible.
double parting_move(const Tet& a, std::span<const Vec3> a_points, const Tet& b, std::span<const Vec3> b_points) {
  const double negligible = kNegligibleMove * norm(a[1] - a[0]);
  double least = HUGE_VAL;
  const auto parts_them = [&](Vec3 axis) {
    const auto range_of = [&](std::span<const Vec3> points) {
      double low = HUGE_VAL, high = -HUGE_VAL;
      for (const Vec3 point : points) {
        const double height = dot(point - a[0], axis);
        low = smaller(low, height);
        high = larger(high, height);
      }
      return std::pair(low, high);
    };
    const auto [a_low, a_high] = range_of(a_points);
    const auto [b_low, b_high] = range_of(b_points);
    if (const double length = norm(axis); length > 0)
      least = smaller(least, smaller(a_high - b_low, b_high - a_low) / length);
    return least <= negligible;
  };
  for (int side = 0; side < kSides; ++side) {
    if (parts_them(side_vector(a, side)) || parts_them(side_vector(b, side))) return 0;
  }
  const auto edge = [](const Tet& tet, int k) {
    return tet[edge_end(kCorners + k, 1)] - tet[edge_end(kCorners + k, 0)];
  };
  for (int k = 0; k < kEdges * kEdges; ++k) {
    if (parts_them(cross(edge(a, k / kEdges), edge(b, k % kEdges)))) return 0;
  }
  return std::isinf(least) ? 0 : least;
}

/// Of the part of `tet` that lies within the sides of `within`, from `side` on. Each side leaves up to three
/// tetrahedra.
double shared_volume(Tet tet, const Tet& within, int side = 0) {  // NOLINT(misc-no-recursion): four deep
  if (side == kSides) return std::abs(dot(tet[1] - tet[0], cross(tet[2] - tet[0], tet[3] - tet[0]))) / 6;
  const Vec3 across = side_vector(within, side), base = within[side_node(side, 0)];
  const Vec3 inward = dot(across, within[side] - base) > 0 ? across : -across;
  const auto depth = [&](Vec3 point) { return dot(point - base, inward); };
  const auto inside =
      std::partition(tet.begin(), tet.end(), [&](Vec3 point) { return depth(point) > 0; }) - tet.begin();
  const auto cut = [&](int in, int out) {
    return mul_add(depth(tet[in]) / (depth(tet[in]) - depth(tet[out])), tet[out] - tet[in], tet[in]);
  };
  if (inside == 0) return 0;
  if (inside == kCorners) return shared_volume(tet, within, side + 1);
  if (inside == 1) return shared_volume({tet[0], cut(0, 1), cut(0, 2), cut(0, 3)}, within, side + 1);
  const auto prism = inside == 2 ? std::array{tet[0], cut(0, 2), cut(0, 3), tet[1], cut(1, 2), cut(1, 3)}
                                 : std::array{tet[0], tet[1], tet[2], cut(0, 3), cut(1, 3), cut(2, 3)};
  double volume = 0;
  for (int k = 0; k < 3; ++k)
    volume += shared_volume({prism[k], prism[k + 1], prism[k + 2], prism[k + 3]}, within, side + 1);
  return volume;
}

/// Calls `visit(a, b, move)` for each part of one that overlaps a part of the other.
template <class Visit>
void for_each_overlap(const Nodes& one, const Nodes& other, const Visit& visit) {
  if (one.order == 2 && parting_move(one.corners(), one.used(), other.corners(), other.used()) == 0) return;
  for (int k = 0; k < one.parts() * other.parts(); ++k) {
    const Tet a = one.part(k / other.parts()), b = other.part(k % other.parts());
    if (const double move = parting_move(a, a, b, b); move > 0) visit(a, b, move);
  }
}

/// Leaves out elements that are nowhere, as in an unstable run.
Tree tree_of(const PlacedCells<Vec3>& placed, const std::vector<bool>& chosen) {
  return Tree(list_in_pieces<Entry>(
      static_cast<ElementId>(chosen.size()), 8192, [&](ElementId first, ElementId end, auto& list) {
        for (ElementId element = first; element < end; ++element) {
          if (!chosen[element]) continue;
          const Nodes nodes(placed, element);
          if (std::ranges::all_of(nodes.used(), [](Vec3 node) { return std::isfinite(dot(node, node)); }))
            list.emplace_back(bounds_of(nodes.used()), element);
        }
      }));
}

/// Of some neighboring elements, which share one search, with those of higher ids.
Overlapping measure_neighbors(const PlacedCells<Vec3>& placed, const Tree& tree, const DepthScale& scale,
                              std::span<const Entry> neighbors) {
  Bounds around = neighbors[0].first;
  for (const Entry& own : neighbors) geometry::expand(around, own.first);
  std::vector<Entry> near;
  tree.query(geometry::index::intersects(around), std::back_inserter(near));
  std::vector<Nodes> near_nodes;
  near_nodes.reserve(near.size());
  for (const Entry& other : near) near_nodes.emplace_back(placed, other.second);

  Overlapping found;
  for (const Entry& own : neighbors) {
    const Nodes nodes(placed, own.second);
    for (std::size_t k = 0; k < near.size(); ++k) {
      if (near[k].second <= own.second || !geometry::intersects(own.first, near[k].first)) continue;
      for_each_overlap(nodes, near_nodes[k], [&](const Tet& a, const Tet& b, double move) {
        if (const double depth = scale(own.second, near[k].second, move); depth > 0)
          found = found + Overlapping{depth, 0.25 * (a[0] + a[1] + a[2] + a[3]), PartialSum::of(shared_volume(a, b))};
      });
    }
  }
  return found;
}

}  // namespace

double mean_edge(const TetMesh& mesh, ElementId element) {
  double sum = 0;
  for (int node = kCorners; node < kCorners + kEdges; ++node)
    sum += norm(mesh.corner(element, edge_end(node, 1)) - mesh.corner(element, edge_end(node, 0)));
  return sum / kEdges;
}

DepthScale in_mean_edges(const TetMesh& mesh) {
  return
      [&mesh](ElementId a, ElementId b, double move) { return move / larger(mean_edge(mesh, a), mean_edge(mesh, b)); };
}

Overlapping find_overlap(const PlacedCells<Vec3>& placed, const std::vector<bool>& chosen,
                         const std::vector<bool>& is_counted, const DepthScale& scale) {
  constexpr std::size_t kNeighbors = 16, kPiece = 64 * kNeighbors;
  const Tree tree = tree_of(placed, chosen);
  std::vector<Entry> entries(tree.begin(), tree.end());  // neighbors follow each other
  std::erase_if(entries, [&](const Entry& entry) { return !is_counted[entry.second]; });
  const std::vector<Overlapping> pieces = in_pieces(entries.size(), kPiece, [&](std::size_t first, std::size_t end) {
    Overlapping found;
    for (; first < end; first += kNeighbors) {
      const auto neighbors = std::span(entries).subspan(first, std::min(kNeighbors, end - first));
      found = found + measure_neighbors(placed, tree, scale, neighbors);
    }
    return found;
  });
  return std::reduce(pieces.begin(), pieces.end());
}

TetOverlap measure_overlap(const PlacedTets& placed, const std::vector<bool>& chosen, const DepthScale& scale) {
  const Overlapping found = find_overlap(PlacedCells<Vec3>{placed.order, placed.place}, chosen, chosen, scale);
  TetOverlap overlap{found.depth, found.place, total_of(found.size)};
  if (!(overlap.volume > 0)) return overlap;
  double whole = 0;
  for (ElementId element = 0; element < placed.mesh.element_count(); ++element) whole += placed.mesh.volume(element);
  overlap.volume = smaller(overlap.volume / whole, 1);
  return overlap;
}

std::vector<bool> with_those_near(const PlacedCells<Vec3>& placed, const std::vector<bool>& chosen) {
  const Tree tree = tree_of(placed, chosen);
  std::vector<std::uint8_t> is_near(chosen.begin(), chosen.end());
  parallel_for(static_cast<ElementId>(chosen.size()), 1024, [&](ElementId element) {
    if (chosen[element]) return;
    const auto meets = geometry::index::intersects(bounds_of(Nodes(placed, element).used()));
    is_near[element] = tree.qbegin(meets) != tree.qend() ? 1 : 0;
  });
  return {is_near.begin(), is_near.end()};
}

}  // namespace cleave::solids
