#pragma once

#include "kernels/contact/records.hpp"

// The list of pairs is the longest that contact keeps, so a pair has one word in it. The pairs of a point follow a
// *heading* that names it. The high bits of a word hold a point, and the low ones a code: 0 for a heading, and for a
// segment how far back its heading lies. Pairs of other kinds are rare, and each has a heading to itself.
namespace cleave::contact {

inline constexpr int kPairCodeBits = 4;
inline constexpr std::uint32_t kLongestRunOfPairs = 13;
inline constexpr std::int64_t kMostListedPoints = std::int64_t{1} << (32 - kPairCodeBits);

template <class X>
struct PairsView {
  View<std::uint32_t, X> words;
  std::int32_t room;

  [[nodiscard]] CLEAVE_HD bool is_heading(std::int32_t place) const { return code_at(place) == 0; }
  [[nodiscard]] CLEAVE_HD bool has_segment(std::int32_t place) const { return code_at(place) - 1 < kLongestRunOfPairs; }

  /// A heading reads as the pair of its point with itself.
  CLEAVE_HD Pair operator[](std::int32_t place) const {
    const std::uint32_t code = code_at(place);
    const bool is_rare = code > kLongestRunOfPairs;
    return Pair::of(point_at(place - static_cast<std::int32_t>(is_rare ? 1 : code)), point_at(place),
                    static_cast<PairKind>(is_rare ? code - kLongestRunOfPairs : 0));
  }

 private:
  [[nodiscard]] CLEAVE_HD std::uint32_t code_at(std::int32_t place) const {
    return words[place] & ((1U << kPairCodeBits) - 1);
  }
  [[nodiscard]] CLEAVE_HD std::int32_t point_at(std::int32_t place) const {
    return static_cast<std::int32_t>(words[place] >> kPairCodeBits);
  }
};

/// Turns pairs into words.
class PairWriter {
 public:
  static constexpr int kWordsOfLonePair = 2;

  template <class PutWord>
  CLEAVE_HD void add(Pair pair, const PutWord& put) {
    const bool is_rare = pair.kind() != PairKind::kSegment;
    if (pair.point != point_ || run_ == kLongestRunOfPairs || is_rare) {
      put(word_of(pair.point, 0));
      point_ = pair.point;
      run_ = 0;
    }
    ++run_;
    put(word_of(pair.target(), is_rare ? kLongestRunOfPairs + static_cast<std::uint32_t>(pair.kind()) : run_));
  }

 private:
  static CLEAVE_HD std::uint32_t word_of(std::int32_t point, std::uint32_t code) {
    return static_cast<std::uint32_t>(point) << kPairCodeBits | code;
  }

  std::int32_t point_ = kNone;
  std::uint32_t run_ = 0;
};

}  // namespace cleave::contact
