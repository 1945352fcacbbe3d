#include <fmt/format.h>

#include "tests/model/support.hpp"
#include "tests/support/draws.hpp"
#include "tests/support/scratch_folder.hpp"

namespace cleave {
namespace {

TEST(SofteningKeys, AreCheckedAndRefusedByName) {
  EXPECT_THAT(plate(kLaw, {"cohesive.law=bilinear"}).problem.laws[0].parameters, ElementsAre(0, 0, 2.0 / 9, 1.0 / 3));
  EXPECT_THAT(refusal(kLaw, {"cohesive.law=bilinear", "cohesive.knee=[0.2, 1.3e6]"}),
              HasSubstr("is out of range. Use shares of the final opening and of the strength, between 0 and 1"));
  EXPECT_THAT(refusal(kLaw, {"cohesive.law=bilinear", "cohesive.knee=0.2"}),
              HasSubstr("Write it as [opening / final opening, traction / strength]"));
  EXPECT_THAT(refusal(kLaw, {"cohesive.knee=[0.2, 0.3]"}), HasSubstr(R"(set law = "bilinear")"));
  EXPECT_THAT(refusal(kLaw, {"cohesive.law=ppr", "cohesive.opening_rate=1"}),
              HasSubstr("cohesive.opening_rate: this key has no effect on the ppr law. Remove it, or set law = "
                        R"("linear", "bilinear" or "exponential")"));
  EXPECT_THAT(refusal(kLaw, {"cohesive.opening_rate=0"}), HasSubstr("out of range"));
}

TEST(SofteningKeys, LeaveNoTraceInACaseThatDoesNotGiveThem) {
  for (const char* key : {"knee", "opening_rate", "shear_fracture_energy", "gauge"})
    EXPECT_THAT(plate(kLaw).resolved_case, testing::Not(HasSubstr(key)));
}

TEST(SofteningKeys, ASteeperStartShortensTheCohesiveZone) {
  const auto zone = [](const char* key) { return plate(kLaw, {key}).advice.cohesive_zone_length; };
  EXPECT_NEAR(zone("cohesive.law=bilinear") / zone("cohesive.law=linear"), 0.6, 1e-12);
  EXPECT_NEAR(zone("cohesive.law=exponential") / zone("cohesive.law=linear"), 0.5, 0.005);
  EXPECT_EQ(zone("cohesive.opening_rate=1"), zone("cohesive.law=linear"));
}

TEST(GaugeKeys, AreChecked) {
  const std::string gauge = "[[gauge]]\nfrom = [1, 1]\nto = [3, 1]\n";
  EXPECT_EQ(plate(gauge).gauges.at(0).name, "gauge_0");
  EXPECT_THAT(refusal(gauge, {"gauge.to=[1, 1]"}), HasSubstr("gauge.to: the gauge has no length"));
  EXPECT_THAT(refusal(gauge, {"gauge.to=[9, 1]"}), HasSubstr("gauge.to: (9, 1) is outside the body"));
  EXPECT_THAT(refusal(gauge, {"gauge.from="}), HasSubstr("gauge.from: this key is missing"));
  EXPECT_THAT(refusal(gauge + "name = 'a'\n[[probe]]\nname = 'a'\nat = [0, 0]"),
              HasSubstr("already the name of probe"));
  EXPECT_THAT(refusal(gauge + "[heat]", {"time="}), HasSubstr("nothing moves in a case of [heat] alone"));
}

class PulseFile : public testing::Test {
 protected:
  Model with(const std::string& text) {
    return plate(fmt::format("[[boundary]]\non = 'top'\npressure = 1e3\namplitude = {{ file = '{}' }}",
                             folder.write("pulse.csv", text).string()));
  }
  std::string refusal_for(const std::string& text) {
    return refusal_of([&] { with(text); });
  }

  ScratchFolder folder;
};

TEST_F(PulseFile, IsReadHoweverItWasSaved) {
  const Model plain = with("time,value\n0,0\n0.002,1.5\n0.004,-0.5\n");
  const auto& amplitude = plain.problem.boundaries[0].amplitude;
  EXPECT_DOUBLE_EQ(amplitude(0.001), 0.75);
  EXPECT_DOUBLE_EQ(amplitude(0.003), 0.5);
  EXPECT_EQ(amplitude(1), -0.5);
  for (const char* text :
       {"0,0\n2e-3,1.5\n4e-3,-0.5", "Shot 7\r\n\r\nZeit;Druck\r\ns;Pa\r\n0;0\r\n0,002;1,5\r\n;\r\n0,004;-0,5\r\n",
        "# t p\n 0.0e0  0.0\n 2.0e-3  1.5\n 4.0e-3 -0.5\n", "Pressure\tTime (s)\n0\t0\n1.5\t0.002\n-0.5\t0.004\n",
        ",time,p\n0,0,0\n1,0.002,1.5\n2,0.004,-0.5\n", "t,gauge 2,amplitude\n0,9,0\n0.002,9,1.5\n0.004,9,-0.5\n"}) {
    EXPECT_EQ(with(text).settings, plain.settings) << text;
  }
  EXPECT_NE(with("0,0\n0.002,1.5\n0.004,-0.6\n").settings, plain.settings);  // so a resume notices
}

TEST_F(PulseFile, GivesRandomNumbersBackToTheBit) {
  Draws draws(5);
  for (const char* delimiter : {",", ";", "\t", " ", ", "}) {
    std::vector<Vec2> points;
    std::string text;
    for (int k = 0; k < 50; ++k) {
      points.push_back({1e-4 * draws.between(k, k + 1), draws.between(-1e4, 1e4)});
      text += fmt::format("{}{}{}\n", points.back().x, delimiter, points.back().y);
    }
    const Model model = with(text);
    for (const auto [time, value] : points) EXPECT_EQ(model.problem.boundaries[0].amplitude(time), value);
  }
}

TEST_F(PulseFile, NamesWhatIsWrong) {
  EXPECT_THAT(refusal_for("t,a\n0,0\n2,1\n1,0\n"), HasSubstr("pulse.csv:4: column 1: time 1 does not come after 2"));
  EXPECT_THAT(refusal_for("t,a\n0,0\n2,1 MPa\n"), HasSubstr(R"(pulse.csv:3: column 2: "1 MPa" is not a number)"));
  for (const char* text : {"t,a\n0,\n2,1\n", "t,a\nn/a,0\n\n2,1\n", "t,a\n#DIV/0!,0\n2,1\n"})
    EXPECT_THAT(refusal_for(text), HasSubstr("pulse.csv:2: this row is neither a heading nor a row of numbers"));
  EXPECT_THAT(refusal_for("0,0,0\n1,2,3\n"), HasSubstr("has 3 columns, and no header tells which two to take"));
  EXPECT_THAT(refusal_for("time,value\n"), HasSubstr("no row holds two numbers"));
  EXPECT_THAT(refusal("[[boundary]]\npressure = 1\namplitude = { path = 'a.csv' }"),
              HasSubstr(R"(amplitude.path: unknown key. Write amplitude = { file = "pulse.csv" })"));
  EXPECT_THAT(with("time (ms),value\n0,0\n2,1\n").advice.warnings, Contains(HasSubstr("no unit is converted")));
  EXPECT_THAT(with("0,0\n1,0\n2,1\n").advice.warnings, Contains(HasSubstr("does not act before time.end")));
}

}  // namespace
}  // namespace cleave
