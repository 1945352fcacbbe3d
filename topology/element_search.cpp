#include "topology/element_search.hpp"

#include <algorithm>
#include <boost/geometry/algorithms/comparable_distance.hpp>
#include <boost/geometry/algorithms/intersects.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/geometries/segment.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <numeric>

#include "topology/core/box.hpp"

namespace cleave {

struct ElementSearch::Index {
  using Point = boost::geometry::model::point<double, 2, boost::geometry::cs::cartesian>;
  using Rectangle = boost::geometry::model::box<Point>;
  using Item = std::pair<Rectangle, ElementId>;

  static Point point_of(Vec2 point) { return {point.x, point.y}; }
  static Rectangle around(Vec2 low, Vec2 high, double margin) {
    return {point_of(low - Vec2{margin, margin}), point_of(high + Vec2{margin, margin})};
  }

  template <class Condition>
  [[nodiscard]] std::vector<ElementId> find(const Condition& condition) const {
    std::vector<Item> items;
    tree.query(condition, std::back_inserter(items));
    std::vector<ElementId> elements(items.size());
    std::ranges::transform(items, elements.begin(), &Item::second);
    std::ranges::sort(elements);
    return elements;
  }

  boost::geometry::index::rtree<Item, boost::geometry::index::linear<16>> tree;
};

ElementSearch::ElementSearch(const Mesh& mesh) : mesh_(mesh) {}

ElementSearch::~ElementSearch() = default;

std::vector<ElementId> ElementSearch::along(Vec2 from, Vec2 to) {
  if (!is_indexed()) return every_element();
  const boost::geometry::model::segment<Index::Point> segment(Index::point_of(from), Index::point_of(to));
  return index_->find(boost::geometry::index::intersects(segment));
}

std::vector<ElementId> ElementSearch::around(Vec2 point) {
  if (!is_indexed()) return every_element();
  const ElementId near = index_->find(boost::geometry::index::nearest(Index::point_of(point), 1)).at(0);
  const double reach = norm(mesh_.corner(near, 0) - point);
  return index_->find(boost::geometry::index::intersects(Index::around(point, point, reach)));
}

bool ElementSearch::is_indexed() {
  constexpr int kPassesThatAnIndexCosts = 16;
  if (index_ || ++searches_ <= kPassesThatAnIndexCosts) return index_ != nullptr;
  std::vector<Index::Item> items(mesh_.triangles.size());
  for (ElementId element = 0; element < mesh_.element_count(); ++element) {
    Box box;
    for (int k = 0; k < 3; ++k) box.add(mesh_.corner(element, k));
    items[element] = {Index::around(box.low, box.high, norm(box.high - box.low) / 20), element};
  }
  index_ = std::make_unique<Index>(Index{{items.begin(), items.end()}});
  return true;
}

std::vector<ElementId> ElementSearch::every_element() const {
  std::vector<ElementId> elements(mesh_.triangles.size());
  std::iota(elements.begin(), elements.end(), 0);
  return elements;
}

}  // namespace cleave
