#include "topology/overlap.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <boost/geometry/algorithms/area.hpp>
#include <boost/geometry/algorithms/expand.hpp>
#include <boost/geometry/algorithms/intersects.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>
#include <limits>
#include <numeric>
#include <span>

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

/// The nodes of a T6's four parts. A T3 is its own only part.
constexpr std::array<std::array<int, 3>, 4> kT6Parts{{{0, 3, 5}, {1, 4, 3}, {2, 5, 4}, {3, 4, 5}}};

struct PlacedElement {
  std::array<Vec2, 6> nodes{};
  int order;

  PlacedElement(const auto& placed, ElementId element) : order(placed.order) {
    for (int k = 0; k < nodes_per_element(order); ++k) nodes[k] = placed.place(element, k);
  }

  [[nodiscard]] Triangle part(int k) const {
    if (order == 1) return {nodes[0], nodes[1], nodes[2]};
    return {nodes[kT6Parts[k][0]], nodes[kT6Parts[k][1]], nodes[kT6Parts[k][2]]};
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

/// The same for the parts of two T6, four at a time. Bit 4 i + j is set if no side of part i of `a` parts it from part
/// j of `b`.
unsigned unparted_pairs(const PlacedElement& a, const PlacedElement& b) {
  using Four = double __attribute__((vector_size(4 * sizeof(double))));
  using Flags = decltype(Four{} <= 0);
  const auto corners = [&](int k) {
    const Vec2 &p = a.nodes[kT6Parts[0][k]], &q = a.nodes[kT6Parts[1][k]];
    const Vec2 &r = a.nodes[kT6Parts[2][k]], &s = a.nodes[kT6Parts[3][k]];
    return Vector2<Four>{Four{p.x, q.x, r.x, s.x}, Four{p.y, q.y, r.y, s.y}};
  };
  Flags parted{};
  for (int k = 0; k < 3; ++k) {
    const Vector2<Four> start = corners(k), run = corners(next_corner(k)) - start;
    std::array<Flags, 6> is_outside{};
    for (int node = 0; node < 6; ++node)
      is_outside[node] = cross(run, Vector2<Four>{b.nodes[node].x - start.x, b.nodes[node].y - start.y}) <= 0;
    for (int j = 0; j < 4; ++j)
      parted |= is_outside[kT6Parts[j][0]] & is_outside[kT6Parts[j][1]] & is_outside[kT6Parts[j][2]] & (1 << j);
  }
  return ~static_cast<unsigned>(parted[0] | parted[1] << 4 | parted[2] << 8 | parted[3] << 12) & 0xffff;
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
  std::array<Vec2, 24> one, other;  // not cleared, which would take longer than the cuts
  Vec2 *polygon = one.data(), *kept = other.data();
  std::ranges::copy(b, polygon);
  int count = 3;
  for (int k = 0; k < 3; ++k) {
    const auto height = [&](Vec2 corner) { return cross(a[next_corner(k)] - a[k], corner - a[k]); };
    int next = 0;
    for (int i = 0; i < count; ++i) {
      const Vec2 from = polygon[i], to = polygon[i + 1 < count ? i + 1 : 0];
      if (height(from) > 0) kept[next++] = from;
      if ((height(from) > 0) != (height(to) > 0))
        kept[next++] = from + height(from) / (height(from) - height(to)) * (to - from);
    }
    std::swap(polygon, kept);
    count = next;
  }
  double twice = 0;
  for (int i = 2; i < count; ++i) twice += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
  return positive_part(0.5 * twice);
}

/// Calls `visit(a, b, move)` for each part of one that overlaps a part of the other.
template <class Visit>
void for_each_overlap(const PlacedElement& one, const PlacedElement& other, const Visit& visit) {
  const auto visit_parts = [&](int i, int j) {
    const Triangle a = one.part(i), b = other.part(j);
    visit(a, b, smaller(depth_through_sides(a, b), depth_through_sides(b, a)));
  };
  if (one.order == 1) {
    if (!has_parting_side(one.part(0), other.part(0)) && !has_parting_side(other.part(0), one.part(0)))
      visit_parts(0, 0);
    return;
  }
  unsigned pairs = unparted_pairs(one, other);
  const unsigned swapped_pairs = pairs == 0 ? 0 : unparted_pairs(other, one);
  for (; pairs != 0; pairs &= pairs - 1) {
    const int i = std::countr_zero(pairs) / 4, j = std::countr_zero(pairs) % 4;
    if ((swapped_pairs >> (4 * j + i) & 1) != 0) visit_parts(i, j);
  }
}

std::vector<Entry> entries_of(const PlacedCells<Vec2>& placed, const std::vector<bool>& chosen) {
  std::vector<Entry> entries;
  entries.reserve(std::count(chosen.begin(), chosen.end(), true));
  for (ElementId element = 0; element < std::ssize(chosen); ++element) {
    if (chosen[element]) entries.emplace_back(Bounds{}, element);
  }
  parallel_for(entries.size(),
               [&](std::size_t k) { entries[k].first = PlacedElement(placed, entries[k].second).bounds(); });
  std::erase_if(entries, [](const Entry& entry) { return !std::isfinite(geometry::area(entry.first)); });
  return entries;
}

/// Measures some of the tree's elements against those of higher ids. A few neighbors at a time share one search.
class OverlapFinder {
 public:
  OverlapFinder(const PlacedCells<Vec2>& placed, const Tree& tree, const DepthScale& scale)
      : placed_(placed), tree_(tree), scale_(scale) {}

  Overlapping measure(std::span<const Entry> entries) && {
    constexpr std::size_t kNeighbors = 16;
    for (std::size_t first = 0; first < entries.size(); first += kNeighbors) {
      const auto neighbors = entries.subspan(first, std::min(kNeighbors, entries.size() - first));
      search_around(neighbors);
      for (const Entry& own : neighbors) measure(own);
    }
    return found_;
  }

 private:
  void search_around(std::span<const Entry> neighbors) {
    Bounds around = neighbors[0].first;
    for (const Entry& own : neighbors) geometry::expand(around, own.first);
    near_.clear();
    tree_.query(geometry::index::intersects(around), std::back_inserter(near_));
    near_elements_.clear();
    for (const Entry& other : near_) near_elements_.emplace_back(placed_, other.second);
    meeting_.resize(near_.size());
  }

  void measure(const Entry& own) {
    const ElementId id = own.second;
    std::size_t count = 0, own_place = 0;
    for (std::size_t k = 0; k < near_.size(); ++k) {  // without branches, which no processor could foresee
      meeting_[count] = k;
      count += meet(own.first, near_[k].first) * static_cast<std::size_t>(near_[k].second > id);
      own_place = near_[k].second == id ? k : own_place;
    }
    for (const std::size_t k : std::span(meeting_).first(count)) {
      const auto visit = [&](const Triangle& a, const Triangle& b, double move) {
        const double depth = scale_(id, near_[k].second, move);
        if (!(depth > kNegligibleDepth)) return;
        found_ =
            found_ + Overlapping{depth, in_space(1.0 / 3.0 * (a[0] + a[1] + a[2])), PartialSum::of(shared_area(a, b))};
      };
      for_each_overlap(near_elements_[own_place], near_elements_[k], visit);
    }
  }

  /// 1 or 0.
  static std::size_t meet(const Bounds& a, const Bounds& b) {
    const auto gap = [](const Bounds& from, const Bounds& to) {
      return larger(to.min_corner().get<0>() - from.max_corner().get<0>(),
                    to.min_corner().get<1>() - from.max_corner().get<1>());
    };
    return larger(gap(a, b), gap(b, a)) <= 0 ? 1 : 0;
  }

  const PlacedCells<Vec2>& placed_;
  const Tree& tree_;
  const DepthScale& scale_;
  std::vector<Entry> near_;
  std::vector<PlacedElement> near_elements_;
  std::vector<std::size_t> meeting_;  // places in those two
  Overlapping found_;
};

}  // namespace

double mean_edge(const Mesh& mesh, ElementId element) {
  const auto edge = [&](int k) { return norm(mesh.corner(element, next_corner(k)) - mesh.corner(element, k)); };
  return (edge(0) + edge(1) + edge(2)) / 3;
}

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

std::vector<bool> with_those_near(const PlacedCells<Vec2>& placed, const std::vector<bool>& chosen) {
  // Whichever side has fewer elements goes into the tree.
  const bool are_few = 2 * std::count(chosen.begin(), chosen.end(), true) < std::ssize(chosen);
  std::vector<bool> is_in_tree = chosen;
  if (!are_few) is_in_tree.flip();
  const Tree tree(entries_of(placed, is_in_tree));
  if (tree.empty()) return chosen;
  std::vector<std::uint8_t> is_near(chosen.begin(), chosen.end());
  parallel_for(static_cast<ElementId>(chosen.size()), 1024, [&](ElementId element) {
    if (is_in_tree[element]) return;
    const auto mark = [&](const Entry& other) {
      std::atomic_ref(is_near[are_few ? element : other.second]).store(1, std::memory_order_relaxed);
    };
    const Bounds bounds = PlacedElement(placed, element).bounds();
    if (std::isfinite(geometry::area(bounds)))
      tree.query(geometry::index::intersects(bounds), boost::make_function_output_iterator(mark));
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

Overlapping find_overlap(const PlacedCells<Vec2>& placed, const std::vector<bool>& chosen,
                         const std::vector<bool>& is_counted, const DepthScale& scale) {
  std::vector<Entry> entries = entries_of(placed, chosen);
  const Tree tree(entries);
  std::copy(tree.begin(), tree.end(), entries.begin());  // neighbors now follow each other
  std::erase_if(entries, [&](const Entry& entry) { return !is_counted[entry.second]; });
  const std::vector<Overlapping> found = in_pieces(entries.size(), 1024, [&](std::size_t first, std::size_t end) {
    return OverlapFinder(placed, tree, scale).measure(std::span(entries).subspan(first, end - first));
  });
  return std::reduce(found.begin(), found.end());
}

Overlap measure_overlap(const PlacedMesh& placed, const std::vector<bool>& chosen, const DepthScale& scale) {
  const Overlapping found = find_overlap({placed.order, placed.place}, chosen, chosen, scale);
  Overlap overlap{found.depth, xy_of(found.place)};
  const double area = total_of(found.size);
  if (!(area > 0)) return overlap;
  double whole_area = 0;
  for (ElementId element = 0; element < placed.mesh.element_count(); ++element) whole_area += placed.mesh.area(element);
  overlap.area = smaller(area / whole_area, 1);
  return overlap;
}

}  // namespace cleave
