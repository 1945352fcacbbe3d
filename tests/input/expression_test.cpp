#include "src/input/expression.hpp"

#include <numbers>

#include "tests/model/support.hpp"

namespace cleave {
namespace {

/// At x = 3, y = -0.5.
double value_of(const std::string& formula) {
  Value value{.content = formula, .where = {"a.toml", 7}};
  return Expression(Entry(value, "k"), Variables::kPosition).at({{3, -0.5}});
}

std::string fault_of(const std::string& formula) {
  return refusal_of([&] { value_of(formula); });
}

TEST(Expression, FollowsTheUsualPrecedence) {
  const std::vector<std::pair<std::string, double>> samples{
      {"1 + 2 * x", 7},       {"-x^2", -9},         {"2^x^2", 512},    {"2^-1*4", 2},
      {"x - 1 - 1", 1},       {"12 / x / 2", 2},    {"x**2", 9},       {"2*-x", -6},
      {"(-2)^x", -8},         {"x - -y", 2.5},      {".5e1 + z", 5},   {"ABS (Y)", 0.5},
      {"x>2 and y<0", 1},     {"x<2 || y>=0", 0},   {"not x > 5", 1},  {"not (x > 2) or y != 0", 1},
      {"not x>2 and y>0", 0}, {"1 or 0 and 0", 1},  {"x == 3", 1},     {"x > 5 ? 1 : y < 0 ? 2 : 3", 2},
      {"min(x, 2, 4)", 2},    {"max(y, -1)", -0.5}, {"mod(-1, x)", 2}, {"y > 0 and sqrt(y) > 1", 0},
      {"hypot(x, 4)", 5},     {"sign(y)", -1},      {"floor(y)", -1},  {"(x > 1) == (y < 1)", 1},
      {"x \u2212 1", 2},      {"pow(x, 3)", 27},    {"round(2.5)", 3}, {"ceil(x / 2)", 2}};
  for (const auto& [formula, expected] : samples) EXPECT_EQ(value_of(formula), expected) << formula;
}

TEST(Expression, TakesOnePrefixAfterAnother) {
  const std::vector<std::pair<std::string, double>> samples{{"- -x", 3},
                                                            {"-+-x^2", 9},
                                                            {"1 - - -x", -2},
                                                            {"2^--x", 8},
                                                            {"not not x", 1},
                                                            {"not not x > 5", 0},
                                                            {"not not not x", 0},
                                                            {"not not - -x and y > 0", 0},
                                                            {"not not z or y < 0", 1}};
  for (const auto& [formula, expected] : samples) EXPECT_EQ(value_of(formula), expected) << formula;
  EXPECT_EQ(value_of("not -x"), 0);
  EXPECT_EQ(value_of("not-x^2 > 0"), 1);
  EXPECT_EQ(value_of("y < 0 and not +x - 3"), 1);
}

TEST(Expression, HasTheElementaryFunctions) {
  const std::vector<std::pair<std::string, double>> samples{
      {"sin(x)", std::sin(3)},      {"cos(x)", std::cos(3)},
      {"tan(x)", std::tan(3)},      {"exp(y)", std::exp(-0.5)},
      {"log(x)", std::log(3)},      {"log10(x)", std::log10(3)},
      {"asin(y)", std::asin(-0.5)}, {"acos(y)", std::acos(-0.5)},
      {"atan(x)", std::atan(3)},    {"tanh(y)", std::tanh(-0.5)},
      {"tanh(1e-9)", 1e-9},         {"atan2(y, -x)", std::atan2(-0.5, -3)},
      {"pi", std::numbers::pi},     {"atan2(x, 0)", std::atan2(3, 0)}};
  for (const auto& [formula, expected] : samples) {
    EXPECT_NEAR(value_of(formula), expected, 2e-15 * std::abs(expected)) << formula;  // some ulps
  }
}

TEST(Expression, RefusesWhatWouldSilentlyMeanSomethingElse) {
  EXPECT_THAT(fault_of("x = 0"), HasSubstr("Compare with =="));
  EXPECT_THAT(fault_of("0 < x < 1"), HasSubstr("chains two comparisons"));
  EXPECT_THAT(fault_of("0 < floor(x) < 1"), HasSubstr("chains two comparisons"));
  EXPECT_THAT(fault_of("1,5 * x"), HasSubstr("Write decimals with a point"));
  EXPECT_THAT(fault_of("sqrt(y) > 1"), HasSubstr("has no value at (3, -0.5)"));
  EXPECT_THAT(fault_of("max(0, log(y))"), HasSubstr("has no value"));
  EXPECT_THAT(fault_of("1 / (x - 3)"), StartsWith("a.toml:7: k: \"1 / (x - 3)\" gives inf at (3, -0.5)"));
}

TEST(Expression, NamesWhatItDoesNotKnow) {
  EXPECT_THAT(fault_of("x * t"), HasSubstr("Only an amplitude may depend on t"));
  EXPECT_THAT(fault_of("sqr(x)"), HasSubstr("Did you mean \"sqrt\"?"));
  EXPECT_THAT(fault_of("nx"), HasSubstr("This key may use x, y and z"));
  for (const char* broken : {"", " ", "(x", "x +", "2 x", "1e999", "min()", "\"a\"", "x ? 1", "é", "1 : 2"}) {
    EXPECT_THAT(fault_of(broken), StartsWith("a.toml:7: k: ")) << broken;
  }
  EXPECT_THAT(fault_of(std::string(5000, '(')), HasSubstr("over 4000 characters"));
}

}  // namespace
}  // namespace cleave
