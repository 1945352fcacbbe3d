#include "src/results/crack_tally.hpp"

namespace cleave {

CrackTally::CrackTally(const Problem& problem) : problem_(problem), outline_(problem.mesh.points.size()) {
  census_.fragments = label_pieces(problem.facets, notched_facets(problem)).count;
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    const Facet& facet = problem.facets.list[id];
    if (facet.interior() && problem.facet_to_law[id] != kNotch) continue;
    const auto [start, end] = facet_corners(problem.mesh, facet);
    outline_.join(start, end);
  }
}

void CrackTally::add(const dynamics::Events& events) {
  inserted_.insert(inserted_.end(), events.inserted.begin(), events.inserted.end());
  broken_.insert(broken_.end(), events.broken.begin(), events.broken.end());
}

const CrackCensus& CrackTally::at(Step step) {
  for (; !inserted_.empty() && inserted_.front().step <= step; inserted_.pop_front()) ++census_.inserted;
  for (; !broken_.empty() && broken_.front().step <= step; broken_.pop_front()) {
    count_broken(problem_.facets.list[broken_.front().facet]);
  }
  return census_;
}

void CrackTally::count_broken(const Facet& facet) {
  ++census_.broken;
  census_.length += norm(facet_vector(problem_.mesh, facet));
  const auto [x, y] = facet_middle(problem_.mesh, facet);
  const auto [left, right, bottom, top] = census_.extent.value_or(std::array{x, x, y, y});
  census_.extent = {std::min(left, x), std::max(right, x), std::min(bottom, y), std::max(top, y)};
  const auto [start, end] = facet_corners(problem_.mesh, facet);
  if (!outline_.join(start, end)) ++census_.fragments;
}

}  // namespace cleave
