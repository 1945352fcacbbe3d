#pragma once

#include <vector>

#include "topology/facets.hpp"

namespace cleave {

/// How much a set of facets favors some directions: the largest, for k = 2, 4, 6 and 8, of |Σ L exp(i k θ)| / Σ L,
/// where θ is a facet's direction and L its length. It is 1 on a lattice, and near 0 for many random directions.
class Alignment {
 public:
  /// `facet` runs from one end to the other.
  void add(Vec2 facet);
  void add(const Alignment& other);

  /// 0 with no facets.
  [[nodiscard]] double value() const;
  [[nodiscard]] std::int64_t facets() const { return facets_; }

 private:
  std::array<Vec2, 4> sums_{};  // as complex numbers
  double length_ = 0.0;
  std::int64_t facets_ = 0;
};

struct Neighborhood {
  Alignment alignment;
  Vec2 place{};
};

/// A lattice has grains, whose directions may cancel in the whole. So this measures the chosen facets in patches of
/// about 300 that hang together, or fewer where no more do. Each facet is in one patch.
std::vector<Neighborhood> neighborhoods_of(const Mesh& mesh, const Facets& facets, std::vector<bool> is_chosen);

}  // namespace cleave
