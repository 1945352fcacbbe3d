#pragma once

#include <array>
#include <cstdint>

#include "kernels/math/mat2.hpp"

// The words in which code is written once for a `Real` that is a number, or that has several in its *lanes*. A
// comparison gives a mask, with an answer for each lane; `&` and `|` join masks with no branch. This file has the one
// lane, pack_lanes.hpp a CPU's four doubles, and rough_pack.hpp its eight floats.
namespace cleave {

template <class Real>
struct LaneTraits;

template <std::floating_point Real>
struct LaneTraits<Real> {
  static constexpr int kCount = 1;
  using Mask = bool;
  using Flags = std::uint32_t;

  template <class At>
  static CLEAVE_HD auto from_lanes(const At& at) {
    return at(0);
  }
  template <class Record, class At>
  static CLEAVE_HD Record from_records(const At& at) {
    return at(0);
  }
  template <class Record, class At>
  static CLEAVE_HD void to_records(const Record& record, const At& at) {
    at(0) = record;
  }
};

template <class Real>
using MaskOf = LaneTraits<Real>::Mask;
template <class Real>
using FlagsOf = LaneTraits<Real>::Flags;
template <class T, class Real>
using PerLane = std::array<T, LaneTraits<Real>::kCount>;

/// `at(lane)` gives a number, a Vec2, or flags as a std::uint32_t.
template <class Real, class At>
CLEAVE_HD auto from_lanes(const At& at) {
  return LaneTraits<Real>::from_lanes(at);
}

/// `at(lane)` gives a `Record<float>`, which is made of floats and flags alone, in fours.
template <template <class> class Record, class Real, class At>
CLEAVE_HD Record<Real> from_records(const At& at) {
  return LaneTraits<Real>::template from_records<Record<Real>>(at);
}

/// The reverse: stores each lane in the record that `at(lane)` refers to.
template <template <class> class Record, class Real, class At>
CLEAVE_HD void to_records(const Record<Real>& records, const At& at) {
  LaneTraits<Real>::to_records(records, at);
}

template <class Real, class Visit>
CLEAVE_HD void for_all_lanes(const Visit& visit) {
  CLEAVE_UNROLL
  for (int lane = 0; lane < LaneTraits<Real>::kCount; ++lane) visit(lane);
}

/// For what is rare, or has no form for vectors.
template <class Visit>
CLEAVE_HD void for_each_lane(bool mask, const Visit& visit) {
  if (mask) visit(0);
}

/// The lanes of the mask for which `test(lane)` holds.
template <class Test>
CLEAVE_HD bool lanes_where(bool mask, const Test& test) {
  return mask && test(0);
}

/// Stores each lane of the mask in the Vec2 that `at(lane)` refers to.
template <class At>
CLEAVE_HD void to_lanes(bool mask, Vec2 value, const At& at) {
  if (mask) at(0) = value;
}

/// To what a float holds.
CLEAVE_HD Vec2 rounded(Vec2 value) {
  RoughVec2 floats = rough(value);
#ifndef __CUDA_ARCH__
  asm("" : "+m"(floats));  // g++ 12 would wrongly drop both conversions, once it has put them in a vector
#endif
  return widened(floats);
}

/// Stores every lane in the RoughVec2 that `at(lane)` refers to.
template <class At>
CLEAVE_HD void to_rough_lanes(Vec2 value, const At& at) {
  at(0) = rough(value);
}

/// Whether to leave out work that is wanted only in the mask's lanes. With several, the branch would cost more.
template <class Mask>
CLEAVE_HD bool is_skipped([[maybe_unused]] const Mask& wanted) {
  if constexpr (std::is_arithmetic_v<Mask>) {
    return !wanted;
  } else {
    return false;
  }
}

CLEAVE_HD bool any_lane(bool mask) { return mask; }
CLEAVE_HD bool has_flag(std::uint32_t flags, std::uint32_t flag) { return (flags & flag) != 0; }
CLEAVE_HD double choose(bool mask, double yes, double no) { return mask ? yes : no; }
template <std::same_as<float> Float>
CLEAVE_HD Float choose(bool mask, Float yes, Float no) {
  return mask ? yes : no;
}
CLEAVE_HD bool in_lane(bool mask, int /*lane*/) { return mask; }
CLEAVE_HD double in_lane(double value, int /*lane*/) { return value; }
CLEAVE_HD void set_lane(double& target, int /*lane*/, double value) { target = value; }

template <class Real>
CLEAVE_HD Vector2<Real> choose(MaskOf<Real> mask, Vector2<Real> yes, Vector2<Real> no) {
  return {choose(mask, yes.x, no.x), choose(mask, yes.y, no.y)};
}

template <class Real>
CLEAVE_HD Vec2 in_lane(const Vector2<Real>& vector, int lane) {
  return {in_lane(vector.x, lane), in_lane(vector.y, lane)};
}

template <class Real>
CLEAVE_HD PerLane<Vec2, Real> lanes_of(const Vector2<Real>& vector) {
  PerLane<Vec2, Real> lanes;
  to_lanes(MaskOf<Real>(true), vector, [&](int lane) -> Vec2& { return lanes[lane]; });
  return lanes;
}

}  // namespace cleave
