#pragma once

#include <cstddef>
#include <span>

#include "kernels/contact/jacobi.hpp"
#include "kernels/math/pack_lanes.hpp"
#include "kernels/math/prefetch.hpp"
#include "topology/exec/cpu.hpp"

// How a CPU iterates on the forces: see item_runs.hpp.
template <>
struct cleave::Prefetches<cleave::contact::Jacobi<cleave::CpuExec>> {
  static constexpr int kLevels = 1, kTurnsEachLevel = 32;

  template <int kLevel>
  [[gnu::always_inline]] static void ask(const contact::Jacobi<CpuExec>& work, std::int32_t item) {
    const auto& list = work.c.constraints;
    prefetch_each(item, list.bearings, work.c.last.forces);
    for (const std::int32_t point : list.standbys[item].movers) prefetch_each(point, work.c.outline.movers);
  }
};

namespace cleave::contact {

/// Jacobi::is_due with a constraint in each byte of a vector, where none is curved.
inline std::uint64_t bits_due(const Jacobi<CpuExec>& method, int iteration, std::int32_t first, std::int32_t end) {
  const ContactView<CpuExec>& c = method.c;
  if (iteration == 0 || end - first < kItemsInWord || c.counters->rests > 0)
    return cleave::bits_due(method, iteration, first, end);
  using Bytes = std::int8_t __attribute__((vector_size(16)));
  std::uint64_t bits = 0;
  for (int offset = 0; offset < kItemsInWord; offset += sizeof(Bytes)) {
    const Standby* const standbys = &c.constraints.standbys[first + offset];
    const auto is_stirred = [&]<int... kLanes>(int mover, std::integer_sequence<int, kLanes...>) {
      return Bytes{static_cast<std::int8_t>(c.stirred[standbys[kLanes].movers[mover]])...} ==
             static_cast<std::int8_t>(iteration);
    };
    const std::make_integer_sequence<int, sizeof(Bytes)> lanes;
    const Bytes due = is_stirred(0, lanes) | is_stirred(1, lanes) | is_stirred(2, lanes);
    // Each byte keeps a bit of its own, and the product adds them up in the highest.
    const auto packed = [](std::uint64_t bytes) {
      return (bytes & 0x8040'2010'0804'0201) * 0x0101'0101'0101'0101 >> 56;
    };
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(due);
    bits |= (packed(low) | packed(high) << 8) << offset;
  }
  return bits;
}

/// Of constraints of the usual kind, one in each lane of a vector. It takes no mover to be held, and says if one is.
inline Trial<Pack4> trials_of(const ContactView<CpuExec>& c, const std::int32_t* items, unsigned& held) {
  const ConstraintsView<CpuExec>& list = c.constraints;
  const auto vector = [&](RoughVec2 Bearing::*part) {
    return from_lanes<Pack4>([&](int lane) { return widened(list.bearings[items[lane]].*part); });
  };
  const auto [along, friction] = from_lanes<Pack4>([&](int lane) {
    return widened({list.bearings[items[lane]].along, friction_of(list.standbys[items[lane]].friction)});
  });
  const Pack4 status = from_lanes<Pack4>([&](int lane) { return static_cast<int>(list.standbys[items[lane]].status); });
  Trial<Pack4> trial{status == static_cast<int>(Constraint::Status::kIdle), vector(&Bearing::normal),
                     vector(&Bearing::force), vector(&Bearing::slack), friction};
  const std::array weights = segment_weights(along);
  CLEAVE_UNROLL
  for (int k = 0; k < 3; ++k) {
    const auto mover = [&](int lane) { return &c.outline.mover(list.standbys[items[lane]].movers[k]); };
    static_assert(offsetof(Mover, inverse_mass) == 16 && offsetof(Mover, crowd) == 24 && sizeof(Mover) == 32);
    const auto [gain, rest] = Pack4::gather_rows(mover);
    const auto [inverse_mass, crowd] = rest;
    trial.add_mover(weights[k], c.scales.quantum * Vector2<Pack4>{from_integers(gain.x), from_integers(gain.y)},
                    from_low_halves(crowd), inverse_mass, {1, 1});
    for_all_lanes<Pack4>([&](int lane) { held |= mover(lane)->held; });
  }
  return trial;
}

/// A CPU could not predict which constraints are idle, so it takes four at once.
[[gnu::flatten, gnu::noinline]] inline void update_items(const Jacobi<CpuExec>& shared, int iteration,
                                                         std::span<const std::int32_t> items) {
  constexpr int kLanes = LaneTraits<Pack4>::kCount;
  const Jacobi<CpuExec> method = shared;  // a copy that no store can be thought to change
  std::int32_t usual[2 * kItemsAtOnce];
  int count = 0;
  for (const std::int32_t item : items) {
    const Standby& standby = method.c.constraints.standbys[item];
    if (standby.is_usual() && standby.status != Constraint::Status::kVoid) {
      usual[count++] = item;
    } else {
      method.update(iteration, item);
    }
  }
  for (; count % kLanes != 0; --count) method.update(iteration, usual[count - 1]);
  take_turns(
      method, 0, count, [&](std::int32_t turn) { return usual[turn]; },
      [&](std::int32_t turn) {
        if (turn % kLanes != 0) return;
        unsigned held = 0;
        const Trial<Pack4> trials = trials_of(method.c, usual + turn, held);
        if (held == 0) {
          method.relax(iteration, usual + turn, trials);
        } else {
          for (const std::int32_t item : std::span(usual + turn, kLanes)) method.update(iteration, item);
        }
      });
}

}  // namespace cleave::contact
