#include "src/results/crack_tally.hpp"

#include <set>

#include "kernels/dynamics/engine/ownership.hpp"
#include "topology/core/freed_memory.hpp"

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
  latest_.fragments = census_.fragments = label_whole_pieces(problem, notched_facets(problem)).count;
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
  const std::int64_t inserted = census_.inserted;
  for (; !coming_.empty() && coming_.front().first <= step; coming_.pop_front()) census_ = coming_.front().second;
  census_.inserted = inserted;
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
  const Peers peers = peers_of(*problem_);
  const bool is_solid = problem_->is_solid();
  const Labels pieces = is_solid ? label_whole_pieces(*problem_, is_open_) : Labels{};
  const std::vector<Break> own = describe_breaks(pieces);
  unexamined_ = {};

  const auto step_of = [](const Break& broken) { return broken.event.step; };
  std::set<Step> steps;
  for (const Break& broken : own) steps.insert(steps.end(), step_of(broken));
  std::ranges::copy(peers.to_all(std::vector(steps.begin(), steps.end())), std::inserter(steps, steps.end()));
  // The first rank takes one step's at a time, since a whole body may break within a few.
  const auto breaks_of = [&](Step step) {
    const auto found = std::ranges::equal_range(own, step, {}, step_of);
    return peers.to_first(std::vector(found.begin(), found.end()));
  };

  std::map<Step, std::int64_t> partings;
  if (is_solid) {
    DisjointSets mended(peers.is_first() ? pieces.count : 0);
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      for (const Break& broken : breaks_of(*step))
        partings[*step] += mended.join(broken.ends[0], broken.ends[1]) ? 1 : 0;
    }
  }
  for (const Step step : steps) {
    std::vector<Break> breaks = breaks_of(step);
    std::ranges::sort(breaks, {}, [](const Break& broken) { return broken.event.facet; });
    for (const Break& broken : breaks) {
      count(broken);
      if (!is_solid && !outline_.join(broken.ends[0], broken.ends[1])) ++latest_.fragments;
    }
    latest_.fragments += partings[step];
    if (peers.is_first()) coming_.emplace_back(step, latest_);
  }
  constexpr std::size_t kMany = 1000;  // their lists leave gaps that would add a tenth to a rank's memory
  if (!peers.is_alone() && own.size() > kMany) return_freed_memory();
}

std::vector<CrackTally::Break> CrackTally::describe_breaks(const Labels& pieces) const {
  const Problem& problem = *problem_;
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
  return breaks;
}

void CrackTally::count(const Break& broken) {
  const auto [x, y, z] = broken.middle;
  const auto [left, right, bottom, top] = latest_.extent.value_or(std::array{x, x, y, y});
  const auto [back, front] = latest_.extent ? latest_.extent_z : std::array{z, z};
  latest_.extent = {std::min(left, x), std::max(right, x), std::min(bottom, y), std::max(top, y)};
  latest_.extent_z = {std::min(back, z), std::max(front, z)};
  (problem_->is_solid() ? latest_.area : latest_.length) += broken.size;
  ++latest_.broken;
}

}  // namespace cleave
