#pragma once

#include <memory>
#include <vector>

#include "topology/mesh.hpp"

namespace cleave {

/// Narrows down which elements a search must try, so that many searches do not each pass over the whole mesh. The first
/// few get every element, which is cheaper than an index. Lists are in order, and the mesh must not move meanwhile.
class ElementSearch {
 public:
  explicit ElementSearch(const Mesh& mesh);
  ElementSearch(const ElementSearch&) = delete;
  ElementSearch& operator=(const ElementSearch&) = delete;
  ~ElementSearch();

  /// At least those that the segment meets, or misses by a twentieth of their size.
  std::vector<ElementId> along(Vec2 from, Vec2 to);
  /// At least those that have the node nearest to the point.
  std::vector<ElementId> around(Vec2 point);

 private:
  struct Index;
  bool is_indexed();
  [[nodiscard]] std::vector<ElementId> every_element() const;

  const Mesh& mesh_;
  int searches_ = 0;
  std::unique_ptr<Index> index_;
};

}  // namespace cleave
