#include "topology/exec/exact_sum.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <span>

#include "topology/exec/checking.hpp"
#include "topology/exec/cpu.hpp"

namespace cleave {
namespace {

double exact_total(const std::vector<double>& terms) {
  SharedSum sum{};
  for (const double term : terms) sum.add(term);
  return sum.take();
}

/// Of both signs, with sizes spread over `binades` powers of two.
std::vector<double> scattered_terms(std::mt19937& random, int binades) {
  std::vector<double> terms(1000);
  std::uniform_real_distribution<double> mantissa(-1, 1);
  for (double& term : terms) {
    const int exponent = static_cast<int>(random() % binades) - binades / 2;
    term = std::ldexp(mantissa(random), exponent);
  }
  return terms;
}

PartialSum sum_by_random_tree(std::span<const double> terms, std::mt19937& random) {
  if (terms.size() == 1) return PartialSum::of(terms[0]);
  const std::size_t cut = 1 + random() % (terms.size() - 1);
  const PartialSum left = sum_by_random_tree(terms.first(cut), random);
  return left + sum_by_random_tree(terms.subspan(cut), random);
}

TEST(ExactSum, HasTheSameBitsInAnyOrderAndGrouping) {
  std::mt19937 random(1);
  for (const int binades : {1, 20, 70, 130, 1900}) {
    std::vector<double> terms = scattered_terms(random, binades);
    const double first = exact_total(terms);
    ASSERT_NE(first, 0);
    for (const std::size_t group : {1000, 250, 40, 8, 2, 1}) {
      std::shuffle(terms.begin(), terms.end(), random);
      SharedSum sum{};
      for (std::size_t at = 0; at < terms.size(); at += group) {
        sum.add(sum_by_random_tree(std::span(terms).subspan(at, group), random));
      }
      EXPECT_EQ(sum.take(), first) << binades << " binades in groups of " << group;
    }
  }
}

TEST(ExactSum, OfABlockIsThatOfItsTermsOneByOne) {
  std::mt19937 random(3);
  for (const int binades : {1, 20, 70, 130, 2040}) {
    std::vector<double> terms = scattered_terms(random, binades);
    terms[5] = 0;
    terms[6] = -std::numeric_limits<double>::denorm_min();
    for (int count = 1; count < 300; count += 7) {
      const PartialSum expected = sum_by_random_tree(std::span(terms).first(count), random);
      const PartialSum found = sum_block(terms.data(), count);
      ASSERT_EQ(found.top, expected.top);
      ASSERT_TRUE(std::ranges::equal(found.digit, expected.digit)) << count << " terms over " << binades << " binades";
    }
    terms[9] = std::numeric_limits<double>::infinity();
    EXPECT_EQ(sum_block(terms.data(), 10).top, PartialSum::kNotFinite);
  }
}

TEST(ExactSum, HasTheSameBitsOnEveryBackEndAndThreadCount) {
  std::mt19937 random(2);
  const std::vector<double> terms = scattered_terms(random, 100);
  const auto total_on = [&](auto exec) {
    std::array<SharedSum, 2> sums{};
    exec.sum(
        "terms", {static_cast<std::int32_t>(terms.size())},
        [&](int k) {
          return std::array{terms[k], 1.0};
        },
        sums.data());
    return std::array{sums[0].take(), sums[1].take()};
  };
  const std::array expected{exact_total(terms), 1000.0};
  for (const int threads : {1, 2, 7}) EXPECT_EQ(total_on(CpuExec(threads, false)), expected);
  EXPECT_EQ(total_on(CheckingExec(1)), expected);
}

TEST(ExactSum, ReturnsASingleTermAsItIsAtEveryExponent) {
  for (int exponent = -1022; exponent <= 1023; ++exponent) {
    for (const double mantissa : {1.0, -std::nextafter(1.0, 2.0), std::nextafter(2.0, 1.0)}) {
      ASSERT_EQ(exact_total({std::ldexp(mantissa, exponent)}), std::ldexp(mantissa, exponent));
    }
  }
}

TEST(ExactSum, LosesLessThanTheLastBitOfTheLargestTermForEachTerm) {
  std::mt19937 random(3);
  for (const int binades : {1, 30, 64, 200}) {
    const std::vector<double> terms = scattered_terms(random, binades);
    long double wide = 0;  // its eleven more bits make its own error negligible here
    double largest = 0;
    for (const double term : terms) {
      wide += term;
      largest = std::max(largest, std::abs(term));
    }
    EXPECT_NEAR(exact_total(terms), static_cast<double>(wide), terms.size() * largest * 0x1p-52);
  }
}

TEST(ExactSum, CancelsTermsExactly) {
  std::mt19937 random(4);
  std::vector<double> terms;
  for (const double term : scattered_terms(random, 60)) terms.insert(terms.end(), {term, -term});
  terms.push_back(3);
  std::shuffle(terms.begin(), terms.end(), random);
  EXPECT_EQ(exact_total(terms), 3);
}

TEST(ExactSum, IsNotFiniteIfATermIsNotOrTheSumOverflows) {
  using Limits = std::numeric_limits<double>;
  for (const double term : {Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()}) {
    EXPECT_TRUE(std::isnan(exact_total({1, term, Limits::max()})));
    SharedSum sum{};
    sum.add(PartialSum::of(Limits::max()) + PartialSum::of(term) + PartialSum::of(1));
    EXPECT_TRUE(std::isnan(sum.take()));
  }
  EXPECT_EQ(exact_total({Limits::max(), Limits::max()}), Limits::infinity());
}

TEST(ExactSum, IsEmptyOnceTaken) {
  SharedSum sum{};
  for (const double term : {1e-200, 1.0, 1e200, std::numeric_limits<double>::infinity()}) sum.add(term);
  sum.take();
  EXPECT_EQ(sum.take(), 0);
  for (const double term : {1e-200, 1.0, 1e200}) {
    sum.add(term);
    EXPECT_EQ(sum.take(), term);
  }
}

}  // namespace
}  // namespace cleave
