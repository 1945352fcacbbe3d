#include "src/input/expression.hpp"

#include <fmt/format.h>
#include <muParserBase.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <mutex>
#include <numbers>

#include "src/input/text.hpp"
#include "topology/core/elementary.hpp"

namespace cleave {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

/// A NaN passes through, so that a comparison cannot hide it.
double truth(bool holds, double a, double b) { return std::isnan(a) || std::isnan(b) ? kNotANumber : holds ? 1 : 0; }
// The right side counts only where the left leaves the answer open, as in "x > 0 and log(x) < 1".
double both(double a, double b) { return a == 0 ? 0 : truth(b != 0, a, b); }
double either(double a, double b) { return a == 0 ? truth(b != 0, a, b) : truth(true, a, a); }

template <int Sign>
double extreme(const double* values, int count) {
  double best = values[0];
  for (int k = 1; k < count; ++k) {
    if (Sign * values[k] > Sign * best || std::isnan(values[k])) best = values[k];
  }
  return best;
}

double arctangent(double x) {
  if (std::abs(x) > 1) return std::copysign(std::numbers::pi / 2, x) - arctangent(1 / x);
  // Halving the angle twice leaves |x| below 0.2, where the series is done after 12 terms.
  for (int k = 0; k < 2; ++k) x /= 1 + std::sqrt(1 + x * x);
  double sum = 0;
  for (int n = 23; n >= 1; n -= 2) sum = mul_add(-sum, x * x, 1.0 / n);
  return 4 * x * sum;
}

double polar_angle(double y, double x) {
  if (x == 0 && y == 0) return 0;
  const double angle = arctangent(y / std::abs(x));
  return x >= 0 ? angle : (y < 0 ? -std::numbers::pi : std::numbers::pi) - angle;
}

double hyperbolic_tangent(double x) {
  if (std::abs(x) > 20) return std::copysign(1.0, x);
  const double grown = portable::exp(2 * x);
  if (grown == 1) return x;
  // Kahan's correction for the digits that e^y - 1 loses at small y.
  const double less_one = (grown - 1) * (2 * x / portable::log(grown));
  return less_one / (less_one + 2);
}

/// muparser's own reader of numbers follows a locale that the whole process shares.
int read_number(const char* text, int* position, double* value) {
  if (!is_digit(*text) && *text != '.') return 0;
  const auto [end, error] = std::from_chars(text, text + std::strlen(text), *value);
  if (error != std::errc{}) return 0;
  *position += static_cast<int>(end - text);
  return 1;
}

/// And is not the end of a longer one, as "or" is of "floor".
bool word_begins(std::string_view text, std::size_t at, std::string_view word) {
  return text.substr(at).starts_with(word) && (at == 0 || text[at - 1] < 'a' || text[at - 1] > 'z');
}

/// muparser takes no prefix operator after another, so "- -x" becomes "+x", "not -x" becomes "not 0-x", and
/// "not not x" becomes "not 0+ not x".
std::string without_double_prefixes(std::string text) {
  const auto is_sign = [&](std::size_t at) { return at < text.size() && (text[at] == '-' || text[at] == '+'); };
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (word_begins(text, at, "not")) {
      const std::size_t next = std::min(text.find_first_not_of(' ', at + 3), text.size());
      if (is_sign(next)) text.insert(next, " 0");
      if (word_begins(text, next, "not")) text.insert(next, "0+ ");
    }
    const bool in_exponent = at > 1 && text[at - 1] == 'e' && (is_digit(text[at - 2]) || text[at - 2] == '.');
    while (is_sign(at) && !in_exponent && is_sign(text.find_first_not_of(' ', at + 1))) {
      const std::size_t next = text.find_first_not_of(' ', at + 1);
      text[at] = text[at] == text[next] ? '+' : '-';
      text.erase(at + 1, next - at);
    }
  }
  return text;
}

/// "0 < x < 1" would parse, as (0 < x) < 1, and mean something else.
bool chains_comparisons(std::string_view text) {
  std::vector<int> comparisons{0};  // in the present operand of each open bracket
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest[0] == '(') comparisons.push_back(0);
    if (rest[0] == ')' && comparisons.size() > 1) comparisons.pop_back();
    if (std::strchr(",?:&|", rest[0]) != nullptr || word_begins(text, at, "and") || word_begins(text, at, "or"))
      comparisons.back() = 0;
    const bool compares = rest[0] == '<' || rest[0] == '>' || rest.starts_with("==") || rest.starts_with("!=");
    if (compares && ++comparisons.back() > 1) return true;
  }
  return false;
}

std::vector<std::string> variable_names(Variables variables) {
  if (variables == Variables::kPosition) return {"x", "y", "z"};
  if (variables == Variables::kFacet) return {"x", "y", "z", "nx", "ny"};
  if (variables == Variables::kTime) return {"t"};
  if (variables == Variables::kSolidFace) return {"x", "y", "z", "nx", "ny", "nz"};
  if (variables == Variables::kProperty) return {"x", "y", "z", "T"};
  if (variables == Variables::kSource) return {"x", "y", "z", "T", "t"};
  return {};
}

/// Names ignore case, but where the temperature T may stand it is not the time t.
std::string folded(const std::string& text, Variables variables) {
  std::string lower = lowercased(text);
  if (variables != Variables::kProperty && variables != Variables::kSource) return lower;
  const auto in_name = [&](std::size_t at) {
    return at < lower.size() && (is_digit(lower[at]) || lower[at] == '_' || (lower[at] >= 'a' && lower[at] <= 'z'));
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == 'T' && (at == 0 || !in_name(at - 1)) && !in_name(at + 1)) lower[at] = 'T';
  }
  return lower;
}

std::string formula_cure(const std::string& token, Variables variables, const std::vector<std::string>& functions) {
  const std::string word = token.substr(0, token.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_"));
  if (token.starts_with('=')) return "Compare with ==, or better with a tolerance, as in abs(x - 1) < 1e-9";
  if (variables == Variables::kNothing && word == "t")
    return "Give one number: this key cannot depend on the temperature or the time";
  if (variables == Variables::kNothing) return "Give one number, with a decimal point and no unit, such as 2.5e-3";
  if (word == "t" && variables == Variables::kProperty)
    return "Write the temperature as T. This key cannot use the time";
  if (word == "t" && variables != Variables::kTime) return "Only an amplitude may depend on t";
  return fmt::format("{}This key may use {}, pi, + - * / ^, comparisons, and, or, not, and the functions {}",
                     suggestion(word, functions), listed(variable_names(variables), "and"), listed(functions, "and"));
}

}  // namespace

/// muparser's grammar with arithmetic of our own: its operators and optimizer call the math library, regroup
/// constants, and take "x = 0" for an assignment.
class Expression::Formula final : public mu::ParserBase {
 public:
  explicit Formula(Variables variables) {
    AddValIdent(read_number);
    EnableBuiltInOprt(false);
    EnableOptimizer(false);
    Init();
    const std::map<std::string, double*> places{
        {"x", &sample_.position.x},  {"y", &sample_.position.y}, {"z", &sample_.z},         {"nz", &sample_.normal_z},
        {"T", &sample_.temperature}, {"nx", &sample_.normal.x},  {"ny", &sample_.normal.y}, {"t", &sample_.time}};
    for (const std::string& name : variable_names(variables)) DefineVar(name, places.at(name));
  }
  Formula(const Formula&) = delete;
  Formula& operator=(const Formula&) = delete;
  ~Formula() override = default;

  double at(const Sample& sample) {
    const std::scoped_lock lock(mutex_);
    sample_ = sample;
    return Eval();
  }

  [[nodiscard]] std::vector<std::string> function_names() const {
    std::vector<std::string> names;
    for (const auto& function : GetFunDef()) names.push_back(function.first);
    return names;
  }

 protected:
  void InitCharSets() override {
    DefineNameChars("0123456789_abcdefghijklmnopqrstuvwxyzT");
    DefineOprtChars("+-*/^<>=!&|andor");
    DefineInfixOprtChars("+-not");
  }

  void InitConst() override {
    DefineConst("pi", std::numbers::pi);
    DefineConst("true", 1);
    DefineConst("false", 0);
  }

  void InitFun() override {
    const auto unary = [this](const char* name, mu::fun_type1 function) { DefineFun(name, function); };
    const auto binary = [this](const char* name, mu::fun_type2 function) { DefineFun(name, function); };
    unary("abs", [](double x) { return std::abs(x); });
    unary("sign", [](double x) { return x > 0 ? 1 : x < 0 ? -1 : x; });
    unary("floor", [](double x) { return std::floor(x); });
    unary("ceil", [](double x) { return std::ceil(x); });
    unary("round", [](double x) { return std::round(x); });
    unary("sqrt", [](double x) { return std::sqrt(x); });
    unary("exp", portable::exp);
    unary("log", portable::log);
    unary("ln", portable::log);
    unary("log10", [](double x) { return portable::log(x) / std::numbers::ln10; });
    unary("sin", portable::sin);
    unary("cos", portable::cos);
    unary("tan", [](double x) { return portable::sin(x) / portable::cos(x); });
    unary("asin", [](double x) { return polar_angle(x, std::sqrt((1 - x) * (1 + x))); });
    unary("acos", [](double x) { return polar_angle(std::sqrt((1 - x) * (1 + x)), x); });
    unary("atan", arctangent);
    unary("tanh", hyperbolic_tangent);
    binary("atan2", polar_angle);
    binary("pow", portable::pow);
    binary("hypot", [](double x, double y) { return norm({x, y}); });
    binary("mod", [](double x, double y) { return x - y * std::floor(x / y); });
    DefineFun("min", &extreme<-1>);
    DefineFun("max", &extreme<1>);
  }

  void InitOprt() override {
    const auto infix = [this](const char* name, unsigned precedence, mu::fun_type2 function) {
      DefineOprt(name, function, precedence, precedence == mu::prPOW ? mu::oaRIGHT : mu::oaLEFT);
    };
    const auto prefix = [this](const char* name, int precedence, mu::fun_type1 function) {
      DefineInfixOprt(name, function, precedence);
    };
    infix("+", mu::prADD_SUB, [](double a, double b) { return a + b; });
    infix("-", mu::prADD_SUB, [](double a, double b) { return a - b; });
    infix("*", mu::prMUL_DIV, [](double a, double b) { return a * b; });
    infix("/", mu::prMUL_DIV, [](double a, double b) { return a / b; });
    infix("^", mu::prPOW, portable::pow);
    infix("**", mu::prPOW, portable::pow);
    infix("<", mu::prCMP, [](double a, double b) { return truth(a < b, a, b); });
    infix("<=", mu::prCMP, [](double a, double b) { return truth(a <= b, a, b); });
    infix(">", mu::prCMP, [](double a, double b) { return truth(a > b, a, b); });
    infix(">=", mu::prCMP, [](double a, double b) { return truth(a >= b, a, b); });
    infix("==", mu::prCMP, [](double a, double b) { return truth(a == b, a, b); });
    infix("!=", mu::prCMP, [](double a, double b) { return truth(a != b, a, b); });
    infix("and", mu::prLAND, both);
    infix("&&", mu::prLAND, both);
    infix("or", mu::prLOR, either);
    infix("||", mu::prLOR, either);
    prefix("-", mu::prINFIX, [](double a) { return -a; });
    prefix("+", mu::prINFIX, [](double a) { return a; });
    prefix("not", mu::prLAND, [](double a) { return truth(a == 0, a, a); });
  }

 private:
  std::mutex mutex_;
  Sample sample_;
};

Expression::Expression(const Entry& entry, Variables variables, const Range& range)
    : variables_(variables), range_(range), where_(entry.value().where), key_(entry.key()), text_(entry.shown()) {
  if (entry.value().is<bool>() && key_.ends_with(".where")) entry.value().content = entry.shown();
  if (!entry.value().is<std::string>()) {
    constant_ = entry.number(range);
    return;
  }
  std::string source = folded(replace_all(entry.text(), "\u2212", "-"), variables);  // the minus sign of typeset text
  if (source.size() > kMaxExpressionLength) {
    entry.refuse(fmt::format("the expression has over {} characters", kMaxExpressionLength), "Shorten it");
  }
  std::ranges::replace_if(source, is_control, ' ');
  // muparser wants a function's bracket right after its name.
  while (source.find(" (") != std::string::npos) source = replace_all(source, " (", "(");
  if (chains_comparisons(source)) {
    entry.refuse(fmt::format("{} chains two comparisons", text_), "Join them with and, as in \"0 < x and x < 1\"");
  }
  formula_ = std::make_shared<Formula>(variables);
  bool uses_variables = false;
  try {
    formula_->SetExpr(without_double_prefixes(source));
    formula_->at({});
    if (formula_->GetNumResults() != 1) {
      entry.refuse(fmt::format("{} has a comma outside a function", text_), "Write decimals with a point, as in 0.5");
    }
    const mu::varmap_type used = formula_->GetUsedVar();
    uses_variables = !used.empty();
    uses_temperature_ = used.contains("T");
    uses_time_ = used.contains("t");
    formula_->at({});  // listing the variables made muparser forget its byte code
  } catch (const mu::ParserError& error) {
    const std::string token(trimmed(error.GetToken()));
    const std::string fault = error.GetCode() == mu::ecUNASSIGNABLE_TOKEN ? "unknown " + in_quotes(token)
                              : error.GetMsg().size() > 120               ? "a name is too long"
                                                                          : lowercased(error.GetMsg());
    entry.refuse(fmt::format("{} is not a valid {}: {}", text_,
                             variables == Variables::kNothing ? "number" : "expression", trimmed(fault)),
                 formula_cure(token, variables, formula_->function_names()));
  }
  if (uses_variables) return;
  variables_ = Variables::kNothing;
  constant_ = checked({});
  formula_.reset();
  entry.value().content = constant_;
}

Expression Expression::independent() const {
  Expression copy = *this;
  if (is_constant()) return copy;
  copy.formula_ = std::make_shared<Formula>(variables_);
  copy.formula_->SetExpr(formula_->GetExpr());
  copy.formula_->at({});  // parses it
  return copy;
}

double Expression::unchecked(const Sample& sample) const { return is_constant() ? constant_ : formula_->at(sample); }

double Expression::checked(const Sample& sample) const {
  const double value = formula_->at(sample);
  if (range_.holds(value)) return value;
  std::string place;
  if (variables_ != Variables::kNothing && variables_ != Variables::kTime) {
    place = fmt::format(" at ({:g}, {:g}{})", sample.position.x, sample.position.y,
                        sample.z == 0 ? "" : fmt::format(", {:g}", sample.z));
  }
  if (uses_time_) place += fmt::format(" at t = {:g}", sample.time);
  if (uses_temperature_) place += fmt::format(" with T = {:g}", sample.temperature);
  if (std::isnan(value)) {
    throw InputError(where_, key_, fmt::format("{} has no value{}", text_, place),
                     "Look for 0 / 0, or a root or logarithm of a negative number");
  }
  throw InputError(where_, key_, fmt::format("{} gives {:g}{}, which is out of range", text_, value, place),
                   range_.cure);
}

}  // namespace cleave
