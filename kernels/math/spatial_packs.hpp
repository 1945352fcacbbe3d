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
    return transposed([&](int lane) { return load(at(lane)); }).vector;
  }

  template <template <class> class Row, class At>
  static Row<Pack4> rows(const At& at) {
    const auto [vector, fourth] = transposed([&](int lane) { return load(at(lane)); });
    return {vector, fourth};
  }

  // These two work on whole rows, which halves the transposing.

  template <class To, class From>
  static PackedVec3 differences(const To& to, const From& from) {
    return transposed([&](int lane) { return load(to(lane)) - load(from(lane)); }).vector;
  }

  template <class Gains, class Loses>
  static void transfer(const PackedVec3& vector, const Gains& gains, const Loses& loses) {
    simd::Lanes4 amounts[4];
    simd::transpose({vector.x.lanes, vector.y.lanes, vector.z.lanes, simd::Lanes4{}}, amounts);
    const auto add = [](const Pack4& amount, auto& row) {
      [[maybe_unused]] const auto& [stored, share] = row;
      const Pack4 sum = mul_add(Pack4(share), amount, Pack4(load(row)));
      std::memcpy(&row, &sum.lanes, sizeof row);
    };
    for_all_lanes<Pack4>([&](int lane) {
      add(amounts[lane], gains(lane));
      add(-amounts[lane], loses(lane));
    });
  }

 private:
  struct Columns {
    PackedVec3 vector;
    Pack4 fourth;
  };

  template <class RowIn>
  static Columns transposed(const RowIn& row_in) {
    simd::Lanes4 columns[4];
    simd::transpose({row_in(0), row_in(1), row_in(2), row_in(3)}, columns);
    return {{columns[0], columns[1], columns[2]}, columns[3]};
  }

  /// Three doubles or four.
  static simd::Lanes4 load(const auto& row) {
    simd::Lanes4 lanes{};
#ifdef __FMA__
    if (sizeof row < sizeof lanes)
      return _mm256_maskload_pd(reinterpret_cast<const double*>(&row), __m256i{-1, -1, -1, 0});
#endif
    std::memcpy(&lanes, &row, sizeof row);
    return lanes;
  }
};

template <int kTerms>
class LaneTotals<Pack4, kTerms> {
 public:
  void add(const std::array<Pack4, kTerms>& terms) {
    CLEAVE_UNROLL
    for (int row = 0; row < kRows; ++row) {
      const auto term = [&](int k) { return 4 * row + k < kTerms ? terms[4 * row + k].lanes : simd::Lanes4{}; };
      simd::Lanes4 of_lanes[4];
      simd::transpose({term(0), term(1), term(2), term(3)}, of_lanes);
      totals_[row] = totals_[row] + of_lanes[0] + of_lanes[1] + of_lanes[2] + of_lanes[3];
    }
  }

  void store(double* totals) const { std::memcpy(totals, totals_, kTerms * sizeof(double)); }

 private:
  static constexpr int kRows = (kTerms + 3) / 4;
  simd::Lanes4 totals_[kRows]{};
};

}  // namespace cleave
