#pragma once

#include "kernels/contact/records.hpp"

// The list of pairs is the longest that contact keeps, so a pair has one word in it. The pairs of a point follow a
// *heading* that names it. The high bits of a word hold a point, and the low ones a code: 0 for a heading, and for a
// segment how far back its heading lies. Pairs of other kinds are rare, and each has a heading to itself.
namespace cleave::contact {

struct PairWord {
  static constexpr int kCodeBits = 4;
  static constexpr std::uint32_t kHeading = 0, kLongestRun = 13;

  std::uint32_t bits;

  static CLEAVE_HD PairWord of(std::int32_t point, std::uint32_t code) {
    return {static_cast<std::uint32_t>(point) << kCodeBits | code};
  }
  [[nodiscard]] CLEAVE_HD std::int32_t point() const { return static_cast<std::int32_t>(bits >> kCodeBits); }
  [[nodiscard]] CLEAVE_HD std::uint32_t code() const { return bits & ((1U << kCodeBits) - 1); }
  [[nodiscard]] CLEAVE_HD bool is_heading() const { return code() == kHeading; }
  [[nodiscard]] CLEAVE_HD bool is_rare() const { return code() > kLongestRun; }
};
static_assert(kMostPoints << PairWord::kCodeBits <= std::int64_t{1} << 32);

template <class X>
struct PairsView {
  View<PairWord, X> words;
  std::int32_t room;

  /// A heading reads as the pair of its point with itself.
  CLEAVE_HD Pair operator[](std::int32_t place) const {
    const PairWord word = words[place];
    const PairWord heading = words[place - static_cast<std::int32_t>(word.is_rare() ? 1 : word.code())];
    return Pair::of(heading.point(), word.point(),
                    static_cast<PairKind>(word.is_rare() ? word.code() - PairWord::kLongestRun : 0));
  }
};

/// Turns pairs into words.
class PairWriter {
 public:
  static constexpr int kWordsOfLonePair = 2;

  template <class PutWord>
  CLEAVE_HD void add(Pair pair, const PutWord& put) {
    const bool is_rare = pair.kind() != PairKind::kSegment;
    if (pair.point != point_ || run_ == PairWord::kLongestRun || is_rare) {
      put(PairWord::of(pair.point, PairWord::kHeading));
      point_ = pair.point;
      run_ = 0;
    }
    ++run_;
    put(PairWord::of(pair.target(), is_rare ? PairWord::kLongestRun + static_cast<std::uint32_t>(pair.kind()) : run_));
  }

 private:
  std::int32_t point_ = kNone;
  std::uint32_t run_ = 0;
};

}  // namespace cleave::contact
