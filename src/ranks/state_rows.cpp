#include "src/ranks/state_rows.hpp"

namespace cleave::ranks {
namespace {

/// Calls `visit(kind, from's table, into's table)`.
template <class Visit>
void for_each_table(const dynamics::State& from, dynamics::State& into, const Visit& visit) {
  const auto of_state = [&](RowKind kind, auto... tables) { (visit(kind, from.*tables, into.*tables), ...); };
  const auto of_solid = [&](RowKind kind, auto... tables) {
    (visit(kind, from.solid.*tables, into.solid.*tables), ...);
  };
  using dynamics::SolidState;
  using dynamics::State;
  of_state(kNodeRows, &State::displacement, &State::velocity, &State::unbalanced);
  of_solid(kNodeRows, &SolidState::displacement, &SolidState::velocity, &SolidState::unbalanced);
  of_state(kCrackRows, &State::cohesive, &State::half_steps);
  of_solid(kCrackRows, &SolidState::middle_history, &SolidState::couples);
  of_state(kElementRows, &State::thermal_work, &State::bulk);
  of_state(kSiteRows, &State::added_work);
  of_state(kDashpotRows, &State::dashpots);
  of_solid(kDashpotRows, &SolidState::held);
}

}  // namespace

RowCounts count_rows(const Problem& problem, const dynamics::State& state) {
  return {static_cast<std::size_t>(state.nodes.count), state.cohesive.size(),
          static_cast<std::size_t>(problem.element_count()), static_cast<std::size_t>(count_sites(problem)),
          problem.dashpots.size()};
}

dynamics::State pick_rows(const dynamics::State& from, const RowCounts& counts, const RowLists& rows) {
  dynamics::State picked{.step = from.step,
                         .obstacles = from.obstacles,
                         .contact = {{}, from.contact.work, from.contact.convergence},
                         .solid = {.obstacles = from.solid.obstacles, .work = from.solid.work}};
  for_each_table(from, picked,
                 [&](RowKind kind, const auto& all, auto& some) { some = pick_rows(all, counts[kind], rows[kind]); });
  return picked;
}

void place_rows(const dynamics::State& picked, const RowLists& rows, const RowCounts& counts, dynamics::State& into) {
  for_each_table(picked, into,
                 [&](RowKind kind, const auto& some, auto& all) { place_rows(some, rows[kind], counts[kind], all); });
}

}  // namespace cleave::ranks
