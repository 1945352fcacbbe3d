#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#ifdef __FMA__
#include <immintrin.h>
#endif

#include "topology/core/vec2.hpp"

// The build's base is four doubles to a vector. Eight, with AVX-512, are for code that is flattened into a
// CLEAVE_WIDE function, and that may be called only if has_wide_vectors(). A build that does not inline goes
// without: there g++ misaligns the eight that a function of the base's target returns.
#if defined(__FMA__) && !defined(__NO_INLINE__)
#define CLEAVE_WIDE __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq")))
#endif

namespace cleave {
namespace simd {

using Lanes2 = double __attribute__((vector_size(16)));
using Lanes4 = double __attribute__((vector_size(32)));
using Lanes8 = double __attribute__((vector_size(64)));
using Shorts = std::uint16_t __attribute__((vector_size(32)));

/// Replaces each entry by the table's entry at its low four bits.
inline void look_up(const Shorts& table, Shorts& entries) {
#ifdef __clang__
  for (int k = 0; k < 16; ++k) entries[k] = table[entries[k] & 15];
#else
  entries = __builtin_shuffle(table, entries);
#endif
}

// Each width has these. They take references, because how a vector is passed depends on the function's target.
inline void spread(double value, Lanes4& lanes) { lanes = value - Lanes4{}; }

inline void fuse(const Lanes4& a, const Lanes4& b, Lanes4& sum) {
#ifdef __FMA__
  sum = _mm256_fmadd_pd(a, b, sum);
#else
  for (int lane = 0; lane < 4; ++lane) sum[lane] = std::fma(a[lane], b[lane], sum[lane]);
#endif
}

inline void raise_to(const Lanes4& a, Lanes4& b) { b = a > b ? a : b; }

inline Lanes2 load_pair(const Vec2& from) {
  Lanes2 pair;
  std::memcpy(&pair, &from, sizeof pair);
  return pair;
}

inline void store_pair(Vec2& to, Lanes2 pair) { std::memcpy(&to, &pair, sizeof pair); }

template <class At>
void gather(const At& at, Lanes4& x, Lanes4& y) {
  const Lanes4 even = __builtin_shufflevector(load_pair(at(0)), load_pair(at(2)), 0, 1, 2, 3);
  const Lanes4 odd = __builtin_shufflevector(load_pair(at(1)), load_pair(at(3)), 0, 1, 2, 3);
  x = __builtin_shufflevector(even, odd, 0, 4, 2, 6);
  y = __builtin_shufflevector(even, odd, 1, 5, 3, 7);
}

template <class At>
void scatter(const At& at, const Lanes4& x, const Lanes4& y) {
  const Lanes4 even = __builtin_shufflevector(x, y, 0, 4, 2, 6);
  const Lanes4 odd = __builtin_shufflevector(x, y, 1, 5, 3, 7);
  store_pair(at(0), __builtin_shufflevector(even, even, 0, 1));
  store_pair(at(1), __builtin_shufflevector(odd, odd, 0, 1));
  store_pair(at(2), __builtin_shufflevector(even, even, 2, 3));
  store_pair(at(3), __builtin_shufflevector(odd, odd, 2, 3));
}

/// From rows of four values, one after another, to their columns.
inline void transpose(const Lanes4 (&rows)[4], Lanes4 (&columns)[4]) {
  CLEAVE_UNROLL
  for (int half = 0; half < 2; ++half) {
    const auto pairs = [half](const Lanes4& a, const Lanes4& b) {
      return half == 0 ? __builtin_shufflevector(a, b, 0, 1, 4, 5) : __builtin_shufflevector(a, b, 2, 3, 6, 7);
    };
    const Lanes4 even = pairs(rows[0], rows[2]);
    const Lanes4 odd = pairs(rows[1], rows[3]);
    columns[2 * half] = __builtin_shufflevector(even, odd, 0, 4, 2, 6);
    columns[2 * half + 1] = __builtin_shufflevector(even, odd, 1, 5, 3, 7);
  }
}

#ifdef CLEAVE_WIDE
/// Written as for four lanes, g++ would fill them one by one.
CLEAVE_WIDE inline void spread(double value, Lanes8& lanes) { lanes = _mm512_set1_pd(value); }

CLEAVE_WIDE inline void fuse(const Lanes8& a, const Lanes8& b, Lanes8& sum) { sum = _mm512_fmadd_pd(a, b, sum); }

CLEAVE_WIDE inline void raise_to(const Lanes8& a, Lanes8& b) { b = _mm512_maskz_max_pd(0xff, a, b); }

template <class At>
CLEAVE_WIDE void gather(const At& at, Lanes8& x, Lanes8& y) {
  Lanes8 halves[2];
  CLEAVE_UNROLL
  for (int odd = 0; odd < 2; ++odd) {
    Lanes8 pairs = _mm512_castpd128_pd512(load_pair(at(odd)));
    pairs = _mm512_insertf64x2(pairs, load_pair(at(2 + odd)), 1);
    pairs = _mm512_insertf64x2(pairs, load_pair(at(4 + odd)), 2);
    halves[odd] = _mm512_insertf64x2(pairs, load_pair(at(6 + odd)), 3);
  }
  x = __builtin_shufflevector(halves[0], halves[1], 0, 8, 2, 10, 4, 12, 6, 14);
  y = __builtin_shufflevector(halves[0], halves[1], 1, 9, 3, 11, 5, 13, 7, 15);
}

template <class At>
CLEAVE_WIDE void scatter(const At& at, const Lanes8& x, const Lanes8& y) {
  const Lanes8 halves[2]{__builtin_shufflevector(x, y, 0, 8, 2, 10, 4, 12, 6, 14),
                         __builtin_shufflevector(x, y, 1, 9, 3, 11, 5, 13, 7, 15)};
  CLEAVE_UNROLL
  for (int odd = 0; odd < 2; ++odd) {
    store_pair(at(odd), __builtin_shufflevector(halves[odd], halves[odd], 0, 1));
    store_pair(at(2 + odd), _mm512_extractf64x2_pd(halves[odd], 1));
    store_pair(at(4 + odd), _mm512_extractf64x2_pd(halves[odd], 2));
    store_pair(at(6 + odd), _mm512_extractf64x2_pd(halves[odd], 3));
  }
}

CLEAVE_WIDE inline void transpose(const Lanes8 (&rows)[4], Lanes8 (&columns)[4]) {
  Lanes8 halves[2][2];  // of each pair of columns, the first four rows and the last
  CLEAVE_UNROLL
  for (int k = 0; k < 2; ++k) {
    halves[0][k] = __builtin_shufflevector(rows[2 * k], rows[2 * k + 1], 0, 4, 8, 12, 1, 5, 9, 13);
    halves[1][k] = __builtin_shufflevector(rows[2 * k], rows[2 * k + 1], 2, 6, 10, 14, 3, 7, 11, 15);
  }
  CLEAVE_UNROLL
  for (int k = 0; k < 2; ++k) {
    columns[2 * k] = __builtin_shufflevector(halves[k][0], halves[k][1], 0, 1, 2, 3, 8, 9, 10, 11);
    columns[2 * k + 1] = __builtin_shufflevector(halves[k][0], halves[k][1], 4, 5, 6, 7, 12, 13, 14, 15);
  }
}

inline bool has_wide_vectors() {
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
}
#endif

}  // namespace simd

/// Doubles in the lanes of a CPU vector. Each lane rounds exactly as a lone double would.
template <int kLanes>
struct alignas(kLanes * sizeof(double)) Pack {
  using Lanes = std::conditional_t<kLanes == 4, simd::Lanes4, simd::Lanes8>;

  Lanes lanes;

  Pack() = default;
  Pack(const Lanes& values) : lanes(values) {}        // NOLINT(google-explicit-constructor)
  Pack(double value) { simd::spread(value, lanes); }  // NOLINT(google-explicit-constructor)

  friend Pack operator+(const Pack& a, const Pack& b) { return a.lanes + b.lanes; }
  friend Pack operator-(const Pack& a, const Pack& b) { return a.lanes - b.lanes; }
  friend Pack operator*(const Pack& a, const Pack& b) { return a.lanes * b.lanes; }
  friend Pack operator/(const Pack& a, const Pack& b) { return a.lanes / b.lanes; }
  friend Pack operator-(const Pack& a) { return -a.lanes; }

  friend Pack larger(const Pack& a, const Pack& b) {
    Pack result = b;
    simd::raise_to(a.lanes, result.lanes);
    return result;
  }

  friend Pack mul_add(const Pack& a, const Pack& b, const Pack& c) {
    Pack result = c;
    simd::fuse(a.lanes, b.lanes, result.lanes);
    return result;
  }

  /// Transposes `at(0)` to `at(kLanes - 1)`, each a Vec2.
  template <class At>
  static Vector2<Pack> gather(const At& at) {
    Vector2<Pack> values;
    simd::gather(at, values.x.lanes, values.y.lanes);
    return values;
  }

  /// The same for rows of two Vec2. `at(k)` points to the k-th of four vectors that the rows fill.
  template <class At>
  static std::array<Vector2<Pack>, 2> gather_rows(const At& at) {
    Lanes loaded[4];
    CLEAVE_UNROLL
    for (int k = 0; k < 4; ++k) std::memcpy(&loaded[k], at(k), sizeof(Lanes));
    Lanes columns[4];
    simd::transpose(loaded, columns);
    return {{{columns[0], columns[1]}, {columns[2], columns[3]}}};
  }

  /// For rows that follow each other in memory.
  static std::array<Vector2<Pack>, 2> load_rows(const void* rows) {
    const auto* const bytes = static_cast<const char*>(rows);  // a pointer to Lanes would promise their alignment
    return gather_rows([bytes](int k) { return bytes + k * sizeof(Lanes); });
  }

  /// The reverse of gather: stores lane k in `at(k)`.
  template <class At>
  static void scatter(const Vector2<Pack>& values, const At& at) {
    simd::scatter(at, values.x.lanes, values.y.lanes);
  }
};

}  // namespace cleave
