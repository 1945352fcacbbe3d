#include <cstdlib>

#include "src/input/spreadsheet.hpp"
#include "src/input/text.hpp"
#include "tests/model/support.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

/// CLEAVE_FUZZ_ROUNDS makes it a longer search.
int fuzz_rounds() {
  const char* rounds = std::getenv("CLEAVE_FUZZ_ROUNDS");
  return rounds == nullptr ? 1500 : std::stoi(rounds);
}

/// A few seeded cuts, repeats and insertions. No piece is a digit, so that meshes stay small.
std::string damaged(std::string text, std::uint64_t seed) {
  static const std::vector<std::string> pieces{"\"",     "'",
                                               "[",      "]",
                                               "{",      "}",
                                               "(",      ")",
                                               ",",      ";",
                                               ".",      "=",
                                               "\n",     "#",
                                               "-",      "*",
                                               "?",      ":",
                                               "^",      "<",
                                               "\\",     "nan",
                                               "inf",    "\xFF",
                                               "é",      " ",
                                               "x",      "t",
                                               "e",      "\t",
                                               "not ",   " or ",
                                               R"(""")", std::string(1, '\0')};
  std::uint64_t state = seed;
  const auto draw = [&](std::size_t count) { return (state = scramble(state)) % count; };
  for (auto edits = 1 + draw(3); edits > 0 && !text.empty(); --edits) {
    const std::size_t at = draw(text.size());
    const std::size_t kind = draw(4);
    if (kind == 0) text.erase(at, 1 + draw(8));
    if (kind == 1) text.insert(at, pieces[draw(pieces.size())]);
    if (kind == 2) text.replace(at, 1, pieces[draw(pieces.size())]);
    if (kind == 3) text.insert(at, " " + text.substr(draw(text.size()), 12) + " ");
  }
  return text;
}

// Any exception but InputError fails these tests, as does a crash.

TEST(DamagedInput, ACaseIsRefusedOrResolvesToItself) {
  const std::string text = std::string(kPlate) + kLaw + R"toml(where = "abs(nx) < 0.5 or not x > 1 ? 1 : min(x, y)^2"
scatter = 0.1
[model]
thickness = 1
[[notch]]
from = [0, 1]
to = [1, 1]
[[boundary]]
on = ["t*", 'left']
velocity_x = "sin(x) * -2"
amplitude = [[0, 0], [1e-3, 1]]
[[obstacle]]
shape = "wall"
point = [0, 0]
normal = [0, 1]
)toml";
  int accepted = 0;
  for (int round = 0; round < fuzz_rounds(); ++round) {
    const bool by_override = round % 4 == 0;
    const std::string variant = damaged(by_override ? R"(boundary.0.on=["top", 'l*'])" : text, round);
    Model model;
    const auto load = [&] { model = by_override ? parse_model(text, "a", {variant}) : parse_model(variant, "a"); };
    if (refusal_of(load) != "accepted") continue;
    ++accepted;
    ASSERT_EQ(parse_model(model.resolved_case, "a").settings, model.settings) << variant;
  }
  EXPECT_GT(accepted, 0);
}

TEST(DamagedInput, ATableIsReadOrRefused) {
  int accepted = 0;
  for (int round = 0; round < 4 * fuzz_rounds(); ++round) {
    const std::string text = damaged("Title;;\r\ngroup;young;nu\n\"a;b\";2,1e9;0,3\n;;\nc;1.000,5;-1 000\n", round);
    const auto read = [&] {
      Spreadsheet sheet(decode_text(round % 8 == 0 ? "\xFF\xFE" + text : text), "t.csv", "group");
      sheet.learn_decimal_mark({0, 1});
      for (const auto& row : sheet.rows()) static_cast<void>(sheet.number(row, 1));
    };
    if (refusal_of(read) == "accepted") ++accepted;
  }
  EXPECT_GT(accepted, 0);
}

}  // namespace
}  // namespace cleave
