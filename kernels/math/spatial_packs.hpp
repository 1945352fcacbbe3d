#pragma once

#include "kernels/math/pack_lanes.hpp"
#include "kernels/math/spatial_lanes.hpp"

namespace cleave {

/// Four Vec3. Each lane rounds as a lone one would.
struct PackedVec3 {
  using V = PackedVec3;
  Pack4 x, y, z;

  friend V operator+(const V& a, const V& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend V operator-(const V& a, const V& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend V operator-(const V& a) { return {-a.x, -a.y, -a.z}; }
  friend V operator*(const Pack4& s, const V& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend Pack4 dot(const V& a, const V& b) { return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z)); }
  friend Pack4 norm(const V& a) { return square_root(dot(a, a)); }
  friend Vec3 in_lane(const V& a, int lane) { return {a.x.lanes[lane], a.y.lanes[lane], a.z.lanes[lane]}; }

  friend V mul_add(const Pack4& s, const V& a, const V& b) {
    return {mul_add(s, a.x, b.x), mul_add(s, a.y, b.y), mul_add(s, a.z, b.z)};
  }
  friend V choose(const Mask4& mask, const V& yes, const V& no) {
    return {choose(mask, yes.x, no.x), choose(mask, yes.y, no.y), choose(mask, yes.z, no.z)};
  }
};

template <>
struct SpatialLanes<Pack4> {
  using Vector = PackedVec3;

  template <class At>
  static PackedVec3 vectors(const At& at) {
    const Vec3 &a = at(0), &b = at(1), &c = at(2), &d = at(3);
    return {simd::Lanes4{a.x, b.x, c.x, d.x}, simd::Lanes4{a.y, b.y, c.y, d.y}, simd::Lanes4{a.z, b.z, c.z, d.z}};
  }

  template <template <class> class Row, class At>
  static Row<Pack4> rows(const At& at) {
    simd::Lanes4 loaded[4], columns[4];
    CLEAVE_UNROLL
    for (int lane = 0; lane < 4; ++lane) std::memcpy(&loaded[lane], &at(lane), sizeof(simd::Lanes4));
    simd::transpose(loaded, columns);
    return {{columns[0], columns[1], columns[2]}, columns[3]};
  }

  /// Where other lanes have the place of the first, its row stays.
  template <class At>
  static void store_vectors(const PackedVec3& vector, const Pack4& number, const At& at) {
    simd::Lanes4 stored[4];
    simd::transpose({vector.x.lanes, vector.y.lanes, vector.z.lanes, number.lanes}, stored);
    CLEAVE_UNROLL
    for (int lane = 3; lane >= 0; --lane) std::memcpy(&at(lane), &stored[lane], sizeof(simd::Lanes4));
  }
};

}  // namespace cleave
