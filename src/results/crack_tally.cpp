#include "src/results/crack_tally.hpp"

#include "kernels/dynamics/engine/ownership.hpp"

namespace cleave {
namespace {

Edge whole_corners(const Problem& problem, FacetId id) {
  const auto [start, end] = facet_corners(problem.mesh, problem.facets.list[id]);
  return {whole_site(problem, start), whole_site(problem, end)};
}

DisjointSets outline_of(const Problem& problem) {
  std::vector<Edge> edges;
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    const bool is_open = !problem.facets.list[id].interior() || problem.facet_to_law[id] == kNotch;
    if (is_open && owns_facet(problem, id)) edges.push_back(whole_corners(problem, id));
  }
  SiteId last = 0;
  for (SiteId corner = 0; corner < count_corners(problem); ++corner) last = std::max(last, whole_site(problem, corner));
  const Peers peers = peers_of(problem);
  last = peers.highest(last);
  DisjointSets outline(peers.is_first() ? last + 1 : 0);
  for (const auto [start, end] : peers.to_first(std::move(edges))) outline.join(start, end);
  return outline;
}

}  // namespace

CrackTally::CrackTally(const Problem& problem) : problem_(&problem) {
  census_.fragments = label_whole_pieces(problem, notched_facets(problem)).count;
  if (problem.is_solid()) {
    is_open_ = notched_facets(problem);
  } else {
    outline_ = outline_of(problem);
  }
}

void CrackTally::add(dynamics::Events events) {
  if (std::exchange(part_, events.part) != events.part) {
    problem_ = part_.get();
    if (problem_->is_solid()) is_open_ = notched_facets(*problem_);
  }
  if (problem_->is_solid()) {
    for (const dynamics::CrackEvent& event : events.broken) is_open_[event.facet] = true;
  }
  if (part_) keep_news(events);
  add_inserted(events.inserted);
  unexamined_.insert(unexamined_.end(), events.broken.begin(), events.broken.end());
  // Ranks cannot wait until they are asked, since their parts may have changed by then.
  if (part_ && peers_of(*part_).any(!unexamined_.empty())) examine_breaks();
}

const CrackCensus& CrackTally::at(Step step) {
  for (; !inserted_.empty() && inserted_.begin()->first <= step; inserted_.erase(inserted_.begin()))
    census_.inserted += inserted_.begin()->second;
  if (!unexamined_.empty() && unexamined_.front().step <= step) examine_breaks();
  for (; !broken_.empty() && broken_.front().event.step <= step; broken_.pop_front()) count(broken_.front());
  return census_;
}

/// Leaves out what is another rank's, and what a new part tells again.
void CrackTally::keep_news(dynamics::Events& events) {
  Step last = last_step_;
  for (auto* const list : {&events.inserted, &events.broken}) {
    std::erase_if(*list, [&](auto event) { return event.step <= last_step_ || !owns_facet(*part_, event.facet); });
    for (const dynamics::CrackEvent& event : *list) last = std::max(last, event.step);
  }
  last_step_ = peers_of(*part_).highest(last);
}

void CrackTally::add_inserted(const std::vector<dynamics::CrackEvent>& inserted) {
  std::vector<std::array<std::int32_t, 2>> counts;
  for (const dynamics::CrackEvent& event : inserted) {
    if (counts.empty() || counts.back()[0] != event.step) counts.push_back({event.step, 0});
    ++counts.back()[1];
  }
  for (const auto [step, count] : peers_of(*problem_).to_first(std::move(counts))) inserted_[step] += count;
}

/// In the plane, a facet that closes a loop of the outline cuts one fragment in two (Euler's formula). A solid has no
/// such formula, so this finds its fragments after the last break, and mends the facets one by one.
void CrackTally::examine_breaks() {
  const Problem& problem = *problem_;
  const Labels pieces = problem.is_solid() ? label_whole_pieces(problem, is_open_) : Labels{};
  std::vector<Break> breaks(unexamined_.size());
  parallel_for(breaks.size(), [&](std::size_t k) {
    const auto [step, id] = unexamined_[k];
    const SideShape shape = facet_shape(problem, id);
    const auto [first, second] = problem.facets.list[id].element;
    breaks[k] = {{step, whole_facet(problem, id)},
                 shape.middle,
                 shape.size,
                 problem.is_solid() ? Edge{pieces.of[first], pieces.of[second]} : whole_corners(problem, id)};
  });
  unexamined_ = {};
  if (part_) {
    breaks = peers_of(problem).to_first(std::move(breaks));
    std::ranges::sort(breaks, {}, [](const Break& own) { return std::pair(own.event.step, own.event.facet); });
  }

  if (problem.is_solid()) {
    DisjointSets mended(breaks.empty() ? 0 : pieces.count);
    for (auto own = breaks.rbegin(); own != breaks.rend(); ++own) own->parts = mended.join(own->ends[0], own->ends[1]);
  } else {
    for (Break& own : breaks) own.parts = !outline_.join(own.ends[0], own.ends[1]);
  }
  broken_.insert(broken_.end(), breaks.begin(), breaks.end());
}

void CrackTally::count(const Break& broken) {
  const auto [x, y, z] = broken.middle;
  const auto [left, right, bottom, top] = census_.extent.value_or(std::array{x, x, y, y});
  const auto [back, front] = census_.extent ? census_.extent_z : std::array{z, z};
  census_.extent = {std::min(left, x), std::max(right, x), std::min(bottom, y), std::max(top, y)};
  census_.extent_z = {std::min(back, z), std::max(front, z)};
  (problem_->is_solid() ? census_.area : census_.length) += broken.size;
  ++census_.broken;
  census_.fragments += broken.parts ? 1 : 0;
}

}  // namespace cleave
