#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "topology/exec/exact_sum.hpp"

namespace cleave {

/// What adding each term to a PartialSum gives. The highest place is found first, so that the rest has no branch and
/// becomes vector work on a CPU.
inline PartialSum sum_block(const double* terms, int count) {
  std::int32_t highest = 0;
  for (int k = 0; k < count; ++k)
    highest = std::max(highest, static_cast<std::int32_t>(std::bit_cast<std::uint64_t>(terms[k]) >> 52 & 0x7ff));
  if (highest == 0) return {};
  if (highest == 0x7ff) return {{}, PartialSum::kNotFinite};

  constexpr std::uint64_t kDigit = 0xffffffffU;
  const std::uint64_t top = highest / 32;
  std::uint64_t digit[3]{};
  for (int k = 0; k < count; ++k) {
    const auto bits = std::bit_cast<std::uint64_t>(terms[k]);
    const std::uint64_t exponent = bits >> 52 & 0x7ff;
    const std::uint64_t mantissa = exponent == 0 ? 0 : (bits & 0xfffffffffffffULL) | 1ULL << 52;
    const std::uint64_t upper = mantissa >> (32 - exponent % 32);
    const std::uint64_t high = upper >> 32;
    const std::uint64_t middle = upper & kDigit;
    const std::uint64_t low = mantissa << exponent % 32 & kDigit;
    const std::uint64_t negative = 0 - (bits >> 63);
    const auto at_gap = [&](std::uint64_t gap) { return 0 - static_cast<std::uint64_t>(top - exponent / 32 == gap); };
    const auto with_sign = [&](std::uint64_t value) { return (value ^ negative) - negative; };
    digit[0] += with_sign(high & at_gap(0));
    digit[1] += with_sign((middle & at_gap(0)) | (high & at_gap(1)));
    digit[2] += with_sign((low & at_gap(0)) | (middle & at_gap(1)) | (high & at_gap(2)));
  }
  return {
      {static_cast<std::int64_t>(digit[0]), static_cast<std::int64_t>(digit[1]), static_cast<std::int64_t>(digit[2])},
      highest / 32 + 2};
}

inline constexpr std::int32_t kTermsAtOnce = 128;

/// One thread's share of several sums, whose terms it adds a block at a time.
template <std::size_t kSums>
class BlockedSums {
 public:
  void add(const std::array<double, kSums>& terms) {
    for (std::size_t k = 0; k < kSums; ++k) block_[k][count_] = terms[k];
    if (++count_ == kTermsAtOnce) add_block();
  }

  /// `term(k, item)` gives each item's term of sum k.
  template <class Term>
  void add_several(int items, const Term& term) {
    if (count_ + items >= kTermsAtOnce) add_block();
    for (std::size_t k = 0; k < kSums; ++k) {
      for (int item = 0; item < items; ++item) block_[k][count_ + item] = term(k, item);
    }
    count_ += items;
  }

  void add_to(SharedSum* sums) {
    add_block();
    for (std::size_t k = 0; k < kSums; ++k) sums[k].add(parts_[k]);
  }

 private:
  void add_block() {
    for (std::size_t k = 0; k < kSums; ++k) parts_[k] = parts_[k] + sum_block(block_[k], count_);
    count_ = 0;
  }

  double block_[kSums][kTermsAtOnce];
  int count_ = 0;
  std::array<PartialSum, kSums> parts_{};
};

}  // namespace cleave
