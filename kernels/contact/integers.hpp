#pragma once

#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <thread>

#include "topology/core/vec2.hpp"
#include "topology/exec/array.hpp"

// Threads add and compare real numbers as integers, so that their order does not matter.
namespace cleave::contact {

/// Bounded, since devices differ on a number that does not fit.
CLEAVE_HD std::int64_t whole(double value) { return std::llrint(clamped(value, -0x1p62, 0x1p62)); }

/// As an atomic sum would be. Only a run that has blown up comes to overflow it.
template <class Integer>
Integer wrapping_sum(Integer a, Integer b) {
  return static_cast<Integer>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

/// Adds to the gain and the crowd of a mover, of the plane or of a solid, while other threads may do so too.
template <class X, class Mover, std::size_t kAxes>
CLEAVE_HD void add_to_mover(Mover& mover, const std::array<std::int64_t, kAxes>& gain, decltype(Mover::crowd) crowd,
                            [[maybe_unused]] bool has_one_thread) {
  if constexpr (kIsCpu<X>) {
    // Each atomic stalls a CPU. So it locks the mover with one, which leaves this in the place of the crowd.
    constexpr auto kLocked = std::numeric_limits<decltype(crowd)>::min();
    const std::atomic_ref lock(mover.crowd);
    const auto try_lock = [&] {
      return has_one_thread ? mover.crowd : lock.exchange(kLocked, std::memory_order_acquire);
    };
    auto others = try_lock();
    for (; others == kLocked; others = try_lock()) std::this_thread::yield();
    for (std::size_t axis = 0; axis < kAxes; ++axis) mover.gain[axis] = wrapping_sum(mover.gain[axis], gain[axis]);
    lock.store(wrapping_sum(others, crowd) & ~kLocked, std::memory_order_release);
  } else {
    if (crowd != 0) atomic_scatter(mover.crowd, crowd);
    std::int64_t any = 0;
    for (const std::int64_t part : gain) any |= part;
    if (any == 0) return;
    if constexpr (kAxes == 2) {
      atomic_scatter(mover.gain, gain[0], gain[1]);
    } else {
      for (std::size_t axis = 0; axis < kAxes; ++axis) atomic_scatter(mover.gain[axis], gain[axis]);
    }
  }
}

/// Its sums then need no atomics.
template <class X>
bool has_one_thread([[maybe_unused]] const X& exec) {
  if constexpr (kIsCpu<X>) {
    return exec.threads() == 1;
  } else {
    return false;
  }
}

template <class To, class From>
CLEAVE_HD To bits_as(From from) {
  To to{};
  std::memcpy(&to, &from, sizeof to);
  return to;
}

/// Of a number that is at least 1, counted from 0.
CLEAVE_HD int highest_bit(float value) { return (bits_as<std::int32_t>(value) >> 23) - 127; }

}  // namespace cleave::contact
