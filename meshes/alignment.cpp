#include "meshes/alignment.hpp"

namespace cleave {
namespace {

constexpr std::size_t kNeighborhoodFacets = 300;

Vec2 complex_product(Vec2 a, Vec2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

}  // namespace

void Alignment::add(Vec2 facet) {
  const double length = norm(facet);
  const Vec2 direction = (1.0 / length) * facet;
  const Vec2 doubled = complex_product(direction, direction);
  Vec2 term{length, 0.0};
  for (Vec2& sum : sums_) {
    term = complex_product(term, doubled);
    sum += term;
  }
  length_ += length;
  ++facets_;
}

void Alignment::add(const Alignment& other) {
  for (std::size_t k = 0; k < sums_.size(); ++k) sums_[k] += other.sums_[k];
  length_ += other.length_;
  facets_ += other.facets_;
}

double Alignment::value() const {
  double largest = 0.0;
  for (const Vec2 sum : sums_) largest = larger(largest, norm(sum));
  return facets_ == 0 ? 0.0 : smaller(largest / length_, 1.0);
}

std::vector<Neighborhood> neighborhoods_of(const Mesh& mesh, const Facets& facets, std::vector<bool> is_chosen) {
  std::vector<Neighborhood> neighborhoods;
  std::vector<FacetId> patch;
  const auto take = [&](FacetId facet) {
    if (!is_chosen[facet]) return;
    is_chosen[facet] = false;
    patch.push_back(facet);
  };
  for (FacetId seed = 0; seed < facets.count(); ++seed) {
    if (!is_chosen[seed]) continue;
    patch.clear();
    take(seed);
    for (std::size_t next = 0; next < patch.size() && patch.size() < kNeighborhoodFacets; ++next) {
      for (const ElementId element : facets.list[patch[next]].element) {
        if (element == kNone) continue;
        for (const FacetId side : facets.element_to_facets[element]) take(side);
      }
    }
    Neighborhood& here = neighborhoods.emplace_back();
    here.place = facet_middle(mesh, facets.list[patch[patch.size() / 4]]);
    for (const FacetId facet : patch) here.alignment.add(facet_vector(mesh, facets.list[facet]));
  }
  return neighborhoods;
}

}  // namespace cleave
