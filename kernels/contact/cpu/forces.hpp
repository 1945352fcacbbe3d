#pragma once

#include "kernels/contact/booking.hpp"
#include "kernels/math/prefetch.hpp"
#include "topology/exec/cpu.hpp"

// How a CPU runs the kernels that start the constraints and apply their forces: see item_runs.hpp.
namespace cleave {

template <>
struct Prefetches<contact::ReadyMovers<CpuExec>> {
  static constexpr int kLevels = 1, kTurnsEachLevel = 32;

  template <int kLevel>
  [[gnu::always_inline]] static void ask(const contact::ReadyMovers<CpuExec>& work, std::int32_t point) {
    prefetch_each(work.c.outline.node(point), work.s.nodes.inverse_mass, work.s.nodes.velocity);
  }
};

template <bool kConserving>
struct Prefetches<contact::StartConstraints<CpuExec, kConserving>> {
  static constexpr int kLevels = 3, kTurnsEachLevel = 32;

  template <int kLevel>
  [[gnu::always_inline]] static void ask(const contact::StartConstraints<CpuExec, kConserving>& work,
                                         std::int32_t item) {
    const auto& [s, c] = work;
    const auto& list = c.constraints;
    if (kLevel == 1) {
      prefetch_each(item, list.standbys, list.bearings);
      return;
    }
    if (kLevel == 3) prefetch_each(c.outline.face_of(list.standbys[item].movers[0]), c.outline.faces);
    for (const std::int32_t point : list.standbys[item].movers) {
      if (kLevel == 2) prefetch_each(point, c.outline.nodes, c.outline.movers);
      if (kLevel == 3) prefetch_each(c.outline.node(point), s.nodes.velocity);
    }
  }
};

template <bool kConserving>
struct Prefetches<contact::MoveNodes<CpuExec, kConserving>> {
  static constexpr int kLevels = 1, kTurnsEachLevel = 32;

  template <int kLevel>
  [[gnu::always_inline]] static void ask(const contact::MoveNodes<CpuExec, kConserving>& work, std::int32_t point) {
    const auto& [s, c] = work;
    prefetch_each(c.outline.node(point), s.nodes.velocity, s.nodes.displacement, s.nodes.next_displacement,
                  s.nodes.crack_forces);
  }
};

template <>
struct Prefetches<contact::BookOtherForces<CpuExec>> {
  static constexpr int kLevels = 1, kTurnsEachLevel = 32;

  template <int kLevel>
  [[gnu::always_inline]] static void ask(const contact::BookOtherForces<CpuExec>& work, std::int32_t item) {
    const auto& [s, c] = work;
    prefetch_each(c.outline.node(work.point_of(item)), s.nodes.velocity);
  }
};

template <>
struct Prefetches<contact::BookConstraints<CpuExec>> {
  static constexpr int kLevels = 2, kTurnsEachLevel = 32;

  template <int kLevel>
  [[gnu::always_inline]] static void ask(const contact::BookConstraints<CpuExec>& work, std::int32_t item) {
    const auto& [s, c] = work;
    const auto& list = c.constraints;
    if (kLevel == 1) prefetch_each(item, list.bearings, c.last.links, c.last.forces);
    for (const std::int32_t point : list.standbys[item].movers) {
      if (kLevel == 1) prefetch_each(point, c.outline.nodes, c.outline.old_velocities);
      if (kLevel == 2) prefetch_each(c.outline.node(point), s.nodes.velocity);
    }
  }
};

namespace contact {

// A CPU keeps a mover at each point's own place. An item that is not chosen has nothing to add.
template <class Terms, std::size_t kSums, class IsChosen>
void add_chosen(std::int32_t first, std::int32_t end, const Terms& terms, BlockedSums<kSums>& sums,
                const IsChosen& is_chosen) {
  visit_chosen(terms, first, end, is_chosen, [&](std::int32_t item) { sums.add(terms(item)); });
}

template <bool kConserving, std::size_t kSums>
void add_run(std::int32_t first, std::int32_t end, const MoveNodes<CpuExec, kConserving>& terms,
             BlockedSums<kSums>& sums) {
  add_chosen(first, end, terms, sums,
             [movers = terms.c.outline.movers](std::int32_t point) { return movers[point].crowd != 0; });
}

template <std::size_t kSums>
void add_run(std::int32_t first, std::int32_t end, const BookOtherForces<CpuExec>& terms, BlockedSums<kSums>& sums) {
  add_chosen(first, end, terms, sums,
             [terms](std::int32_t item) { return terms.c.outline.movers[terms.point_of(item)].crowd != 0; });
}

template <std::size_t kSums>
void add_run(std::int32_t first, std::int32_t end, const BookConstraints<CpuExec>& terms, BlockedSums<kSums>& sums) {
  add_chosen(first, end, terms, sums, [standbys = terms.c.constraints.standbys](std::int32_t item) {
    return standbys[item].status == Constraint::Status::kPushing;
  });
}

}  // namespace contact
}  // namespace cleave
