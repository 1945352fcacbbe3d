#include "meshes/alignment.hpp"

#include "topology/core/buckets.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

constexpr std::size_t kNeighborhoodFacets = 300;

Vec2 complex_product(Vec2 a, Vec2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

/// Each grows outward from the lowest facet that is left.
Buckets<FacetId> grow_patches(const Facets& facets, std::vector<bool> is_chosen) {
  // A step then waits for one read of memory, where it would wait for two in turn.
  std::vector<std::array<FacetId, 4>> facet_to_neighbors(facets.list.size());
  parallel_for(facets.count(), [&](FacetId id) {
    FacetId* next = facet_to_neighbors[id].data();
    facet_to_neighbors[id].fill(id);
    for (const ElementId element : facets.list[id].element) {
      if (element != kNone) next = std::ranges::remove_copy(facets.element_to_facets[element], next, id).out;
    }
  });
  Buckets<FacetId> patches{.first = {0}};
  std::vector<FacetId>& taken = patches.items;
  taken.reserve(facets.list.size());
  const auto take = [&](FacetId facet) {
    if (!is_chosen[facet]) return;
    is_chosen[facet] = false;
    taken.push_back(facet);
    __builtin_prefetch(&facet_to_neighbors[facet]);
  };
  for (FacetId seed = 0; seed < facets.count(); ++seed) {
    if (!is_chosen[seed]) continue;
    const std::size_t first = taken.size();
    take(seed);
    for (std::size_t next = first; next < taken.size() && taken.size() - first < kNeighborhoodFacets; ++next) {
      for (const FacetId neighbor : facet_to_neighbors[taken[next]]) take(neighbor);
    }
    patches.first.push_back(static_cast<std::int32_t>(taken.size()));
  }
  return patches;
}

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
  const Buckets<FacetId> patches = grow_patches(facets, std::move(is_chosen));
  std::vector<Neighborhood> neighborhoods(patches.count());
  parallel_for(patches.count(), 256, [&](std::int32_t k) {
    const auto patch = patches[k];
    neighborhoods[k].place = facet_middle(mesh, facets.list[patch[patch.size() / 4]]);
    for (const FacetId facet : patch) neighborhoods[k].alignment.add(facet_vector(mesh, facets.list[facet]));
  });
  return neighborhoods;
}

}  // namespace cleave
