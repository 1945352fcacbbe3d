#include "src/results/crack_tally.hpp"

#include "topology/core/prepared_loop.hpp"

namespace cleave {

CrackTally::CrackTally(const Problem& problem) : problem_(problem), outline_(problem.mesh.points.size()) {
  census_.fragments = label_pieces(problem, notched_facets(problem)).count;
  if (problem.is_solid()) {
    is_open_ = notched_facets(problem);
    return;
  }
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    const Facet& facet = problem.facets.list[id];
    if (facet.interior() && problem.facet_to_law[id] != kNotch) continue;
    const auto [start, end] = facet_corners(problem.mesh, facet);
    outline_.join(start, end);
  }
}

void CrackTally::add(const dynamics::Events& events) {
  inserted_.insert(inserted_.end(), events.inserted.begin(), events.inserted.end());
  if (!problem_.is_solid()) {
    add_in_plane(events.broken);
    return;
  }
  for (const dynamics::CrackEvent& event : events.broken) {
    is_open_[event.facet] = true;
    broken_.push_back({event, false});
    ++unexamined_;
  }
}

const CrackCensus& CrackTally::at(Step step) {
  for (; !inserted_.empty() && inserted_.front().step <= step; inserted_.pop_front()) ++census_.inserted;
  const auto due = std::ranges::partition_point(broken_, [&](const Break& own) { return own.event.step <= step; });
  if (broken_.end() - due < unexamined_) find_parting_in_solid();
  for_each_prepared(
      due - broken_.begin(), [&](std::int64_t k) { return facet_shape(problem_, broken_[k].event.facet); },
      [&](std::int64_t k, const SideShape& shape) { count(broken_[k], shape); });
  broken_.erase(broken_.begin(), due);
  return census_;
}

/// A facet that closes a loop of the outline cuts one fragment in two (Euler's formula).
void CrackTally::add_in_plane(std::span<const dynamics::CrackEvent> broken) {
  for (const dynamics::CrackEvent& event : broken) {
    const auto [start, end] = facet_corners(problem_.mesh, problem_.facets.list[event.facet]);
    broken_.push_back({event, !outline_.join(start, end)});
  }
}

/// A solid has no such formula. So this finds the fragments after the last break, and mends the facets one by one.
void CrackTally::find_parting_in_solid() {
  const Labels pieces = label_pieces(problem_, is_open_);
  DisjointSets mended(pieces.count);
  for (auto own = broken_.rbegin(); unexamined_ > 0; ++own, --unexamined_) {
    const auto [first, second] = problem_.facets.list[own->event.facet].element;
    own->parts = mended.join(pieces.of[first], pieces.of[second]);
  }
}

void CrackTally::count(const Break& broken, const SideShape& shape) {
  const auto [x, y, z] = shape.middle;
  const auto [left, right, bottom, top] = census_.extent.value_or(std::array{x, x, y, y});
  const auto [back, front] = census_.extent ? census_.extent_z : std::array{z, z};
  census_.extent = {std::min(left, x), std::max(right, x), std::min(bottom, y), std::max(top, y)};
  census_.extent_z = {std::min(back, z), std::max(front, z)};
  (problem_.is_solid() ? census_.area : census_.length) += shape.size;
  ++census_.broken;
  census_.fragments += broken.parts ? 1 : 0;
}

}  // namespace cleave
