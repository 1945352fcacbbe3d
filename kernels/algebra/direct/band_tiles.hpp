#pragma once

#include <cmath>

#include "kernels/algebra/direct/host_band.hpp"
#include "kernels/math/simd_pack.hpp"

// The arithmetic on HostBand's tiles, which are stored by column. Eigen's products repack their operands at every
// call and are fixed to the build's vectors, which on tiles this small leaves them behind a tuned LAPACK.
namespace cleave::algebra {

// Pack's own constructor becomes shuffles here, which compete with the arithmetic.
inline void broadcast(double value, simd::Lanes4& lanes) { lanes = simd::Lanes4{value, value, value, value}; }
#ifdef CLEAVE_WIDE
CLEAVE_WIDE inline void broadcast(double value, simd::Lanes8& lanes) { lanes = _mm512_set1_pd(value); }
#endif

template <int kLanes>
struct BandTiles {
  using Vector = Pack<kLanes>;
  static constexpr int kTile = HostBand::kTile;

  static Vector load(const double* from) {
    Vector vector;
    std::memcpy(&vector.lanes, from, sizeof vector.lanes);
    return vector;
  }
  static Vector spread(double value) {
    Vector vector;
    broadcast(value, vector.lanes);
    return vector;
  }
  static void store(double* to, const Vector& vector) { std::memcpy(to, &vector.lanes, sizeof vector.lanes); }

  /// tile -= left * right^T, where each of those has `depth` columns.
  static void subtract_product(double* tile, const double* left, const double* right, int depth) {
    constexpr int kVectors = 3;  // by kLanes columns, which with their operands fill the registers
    for (int row = 0; row < kTile; row += kVectors * kLanes) {
      for (int column = 0; column < kTile; column += kLanes) {
        Vector sums[kLanes][kVectors];
        const auto each = [](const auto& visit) {
          CLEAVE_UNROLL
          for (int j = 0; j < kLanes; ++j) {
            CLEAVE_UNROLL
            for (int v = 0; v < kVectors; ++v) visit(j, v);
          }
        };
        double* corner = tile + column * kTile + row;
        each([&](int j, int v) { sums[j][v] = -load(corner + j * kTile + v * kLanes); });
        for (int k = 0; k < depth * kTile; k += kTile) {
          each([&](int j, int v) {
            sums[j][v] = mul_add(load(left + k + row + v * kLanes), spread(right[k + column + j]), sums[j][v]);
          });
        }
        each([&](int j, int v) { store(corner + j * kTile + v * kLanes, -sums[j][v]); });
      }
    }
  }

  /// tile = tile * diagonal^-T. With `pivots`, the two are one tile, which is factored. A lost pivot is replaced by
  /// one, so that the threads need not agree to stop.
  static void divide(double* tile, const double* diagonal, double* pivots) {
    constexpr int kVectors = kTile / kLanes;
    for (int j = 0; j < kTile; ++j) {
      double* column = tile + j * kTile;
      Vector sums[kVectors];
      CLEAVE_UNROLL
      for (int v = 0; v < kVectors; ++v) sums[v] = -load(column + v * kLanes);
      for (int k = 0; k < j * kTile; k += kTile) {
        CLEAVE_UNROLL
        for (int v = 0; v < kVectors; ++v)
          sums[v] = mul_add(load(tile + k + v * kLanes), spread(diagonal[k + j]), sums[v]);
      }
      double root = diagonal[j * kTile + j];
      if (pivots != nullptr) {
        CLEAVE_UNROLL
        for (int v = 0; v < kVectors; ++v) store(column + v * kLanes, -sums[v]);
        pivots[j] = column[j];
        root = pivots[j] > 0 ? std::sqrt(pivots[j]) : 1;
      }
      const Vector minus_inverse = spread(-1 / root);
      CLEAVE_UNROLL
      for (int v = 0; v < kVectors; ++v) store(column + v * kLanes, sums[v] * minus_inverse);
      if (pivots != nullptr) {
        std::fill_n(column, j, 0.0);
        column[j] = root;
      }
    }
  }
};

}  // namespace cleave::algebra
