#include <bit>
#include <cmath>
#include <locale>
#include <nlohmann/json.hpp>
#include <numbers>
#include <random>

#include "outputs/csv.hpp"
#include "outputs/json.hpp"
#include "tests/outputs/samples.hpp"

namespace cleave {
namespace {

Fragment disc_fragment(double diameter) {
  const double area = std::numbers::pi * diameter * diameter / 4;
  return {.elements = 1, .area = area, .mass = diameter * diameter};
}

TEST(HistoryCsv, HasEachValueUnderItsName) {
  const HistoryRow row{0.5, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, {13, 14, 15, {{16, 17, 18, 19}}, 20}, {21, 22}};
  EXPECT_EQ(HistoryColumns{sample_columns()}.header(),
            "time,initial,external,strain,kinetic,fracture,cohesive,contact,friction,damping,thermal,numerical,error,"
            "cohesive_inserted,cohesive_broken,crack_length,crack_xmin,crack_xmax,crack_ymin,crack_ymax,fragments,"
            "top.fy,tip.ux\n");
  EXPECT_EQ(HistoryColumns{sample_columns()}.lines({&row, 1}),
            "0.5,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22\n");
}

TEST(HistoryCsv, NumbersReadBackToTheBit) {
  std::mt19937_64 random(1);
  HistoryRow row{.named = {-0.0, 5e-324, INFINITY, -INFINITY}};
  while (row.named.size() < 2000) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isnan(value)) row.named.push_back(value);
  }
  const HistoryColumns columns{std::vector<std::string>(row.named.size())};
  const auto back = columns.parse(text_lines(columns.lines({&row, 1})).at(0));
  ASSERT_TRUE(back);
  EXPECT_TRUE(back->named == row.named);
  EXPECT_TRUE(std::signbit(back->named[0]));
}

TEST(HistoryCsv, NamesStayTextInASpreadsheet) {
  const std::vector<std::string> names{"=1+1.fx", "-x.fx", " @a", "a,b", "say \"x\"", "two\nlines", "é.ux"};
  EXPECT_THAT(HistoryColumns{names}.header(),
              testing::EndsWith(",fragments,'=1+1.fx,'-x.fx,' @a,\"a,b\",\"say \"\"x\"\"\",\"two\nlines\",é.ux\n"));
}

TEST(Results, IgnoreTheGlobalLocale) {
  struct DecimalComma : std::numpunct<char> {
   protected:
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const ScratchFolder scratch;
  for (const char* name : {"comma", "classic"}) {
    const std::locale& classic = std::locale::classic();
    std::locale::global(name == std::string("comma") ? std::locale(classic, new DecimalComma) : classic);
    ResultFolder results(scratch / name, Mode::kNew, {sample_columns()});
    add_steps(results, 0, 2);
  }
  EXPECT_TRUE(folder_contents(scratch / "comma") == folder_contents(scratch / "classic"));
}

TEST(FragmentsCsv, GivesTheDiameterOfTheEqualCircle) {
  const Fragment fragment{3, 40, std::numbers::pi, 5, {6, 7}, {8, 9}, {0, 0, -NAN}};
  EXPECT_EQ(fragments_csv({&fragment, 1}),
            "id,elements,area,diameter,mass,centroid_x,centroid_y,velocity_x,velocity_y,spin\n"
            "3,40,3.141592653589793,2,5,6,7,8,9,nan\n");
}

TEST(FragmentSizes, ClassesOfEqualRatioHoldEveryFragment) {
  const std::vector fragments{disc_fragment(16), disc_fragment(3), disc_fragment(1.5), disc_fragment(1)};
  EXPECT_THAT(text_lines(fragment_sizes_csv(size_distribution(fragments))),
              ElementsAre("diameter_from,diameter_to,count,mass,count_passing,mass_passing",
                          testing::StartsWith("1,2,2,3.25,0.5,0.012115"),  // 3.25 of 268.25
                          testing::StartsWith("2,4,1,9,0.75,0.045666"), testing::StartsWith("4,8,0,0,0.75,0.045666"),
                          "8,16,1,256,1,1"));
}

TEST(FragmentSizes, LikeFragmentsMakeOneClassAndNoneMakeNone) {
  const std::vector<SizeClass> classes = size_distribution(std::vector(9, disc_fragment(2)));
  ASSERT_EQ(classes.size(), 1);
  EXPECT_EQ(classes[0].count, 9);
  EXPECT_THAT(size_distribution({}), IsEmpty());
}

TEST(SummaryJson, HasEachValueUnderItsKey) {
  const Summary summary{"t",
                        "1.0",
                        "cpu",
                        "tiled",
                        "finished",
                        2,
                        3,
                        4,
                        5,
                        6,
                        7,
                        8,
                        0.1 + 0.2,
                        1e-9,
                        {9, 10, 11, {{1, 2, 3, 4}}, 12},
                        {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
                        {{"tip", {1, 2}, {3, 4}, {5, 6, 7, 8}, 9}},
                        "ab",
                        {1, 2, 3, 6},
                        {{"forces", 1.5, 7}},
                        13,
                        14,
                        15,
                        {"w"},
                        {"n"},
                        {{"heat", "cg", "c", 16, 0, 17}, {"static", "gauss", "g", 18, 19, 20}},
                        LastStage::kTime,
                        {21, 22},
                        23,
                        24,
                        {{"mouth", 25, 26}},
                        2,
                        Unconverged{27, 28}};
  EXPECT_EQ(nlohmann::json::parse(summary_json(summary)), nlohmann::json::parse(R"({
    "title": "t", "version": "1.0", "device": "cpu", "schedule": "tiled", "status": "finished", "threads": 2,
    "ranks": 1, "elements": 3, "nodes_initial": 4, "nodes": 5, "colors": 6, "steps": 7, "iterations": 8,
    "time": 0.30000000000000004, "time_step": 1e-9, "cohesive_inserted": 9, "cohesive_broken": 10, "crack_length": 11,
    "crack_extent": [1, 2, 3, 4], "fragments": 12,
    "energy": {"initial": 1, "external": 2, "strain": 3, "kinetic": 4, "fracture": 5, "cohesive": 6, "contact": 7,
               "friction": 8, "damping": 9, "thermal": 10, "numerical": 11, "error": 12, "plastic": 13, "viscous": 14,
               "absorbed": 15, "local_damping": 16},
    "probes": {"tip": {"displacement": [1, 2], "velocity": [3, 4], "stress": [5, 6, 8], "temperature": 9}},
    "gauges": {"mouth": {"opening": 25, "slip": 26}},
    "state_hash": "ab", "overlap": {"depth": 21, "area": 22}, "added_mass": 23, "substeps": 24,
    "unconverged": {"sites": 27, "contact": 28},
    "seconds": {"setup": 1, "stepping": 2, "output": 3, "total": 6, "heat": 17, "static": 20, "kernels": {"forces": 1.5}},
    "element_steps_per_second": 13, "peak_bytes": {"host": 14, "device": 15}, "warnings": ["w"], "notes": ["n"],
    "heat": {"solver": "cg", "choice": "c", "iterations": 16},
    "static": {"solver": "gauss", "choice": "g", "iterations": 18, "residual": 19}})"));
}

TEST(SummaryJson, StaysValidWithNanAndBadBytes) {
  const auto json =
      nlohmann::json::parse(summary_json({.title = "caf\xe9", .energy = {.strain = NAN, .kinetic = INFINITY}}));
  EXPECT_EQ(json.at("title"), "caf\uFFFD");
  EXPECT_TRUE(json.at("energy").at("strain").is_null());
  EXPECT_TRUE(json.at("energy").at("kinetic").is_null());
  EXPECT_TRUE(json.at("crack_extent").is_null());
  EXPECT_EQ(json.at("probes"), nlohmann::json::object());
  EXPECT_FALSE(json.at("seconds").contains("kernels"));
}

TEST(SummaryJson, CountsTheTimeOfTheFinalFiles) {
  const ScratchFolder scratch;
  ResultFolder(scratch.path(), Mode::kNew, {}).finish({.seconds = {1, 2, 3, 6}}, {}, {});
  const auto seconds = nlohmann::json::parse(file_text(scratch / "summary.json")).at("seconds");
  EXPECT_EQ(seconds.at("stepping"), 2);
  EXPECT_GT(seconds.at("output"), 3);
  EXPECT_NEAR(seconds.at("total").get<double>() - seconds.at("output").get<double>(), 3, 1e-12);  // round-off
}

}  // namespace
}  // namespace cleave
