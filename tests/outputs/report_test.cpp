#include "outputs/report/report.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "outputs/report/curves.hpp"
#include "tests/outputs/readers.hpp"

namespace cleave {
namespace {

TEST(Report, HoldsTheRunAndRefersToNothingOutside) {
  const ScratchFolder scratch;
  ResultFolder results(scratch.path(), Mode::kNew, {sample_columns()});
  add_steps(results, 0, 3);
  results.finish({.status = "interrupted",
                  .elements = 1234567,
                  .kernels = {{"insert", 1, 10}, {"forces", 3, 1000}},
                  .warnings = {"too coarse"},
                  .unconverged = Unconverged{0.0123, 0.456}},
                 sample_frame(1), std::vector<Fragment>{{.area = 2, .mass = 2}, {.area = 1, .mass = 1}});
  const std::string page = file_text(scratch / "report.html");
  for (const char* part : {"1,234,567", "<li>too coarse</li>", "--resume", "75.0%", "<td>3000.0</td>",
                           ">1.23% of solves<", ">46% of steps<"}) {
    EXPECT_NE(page.find(part), std::string::npos) << part;
  }
  EXPECT_EQ(page.find("://"), std::string::npos);
  for (const char* link : {"src=\"", "href=\""}) {
    for (const std::string& target : texts_between(page, link, "\"")) EXPECT_TRUE(target.starts_with("data:"));
  }
  const nlohmann::json data = report_data(page);
  ASSERT_EQ(data.at("previews").size(), 4);  // the frames, then the last state, which was not one of them
  EXPECT_EQ(data.at("previews").at(3).at("time"), 1);
  EXPECT_EQ(data.at("energy").at(2).at("y"), nlohmann::json::parse("[1, 0.5, 0.333333]"));
  EXPECT_EQ(data.at("named").at(1).at("name"), "tip.ux");
  EXPECT_EQ(data.at("sizes").size(), 2);
}

TEST(Report, UsersTextStaysText) {
  const std::string text = "</script><b id=\"x\"><!-- & {{data}}";
  const Summary summary{.title = text, .device = text, .kernels = {{text, 1, 1}}, .warnings = {text}};
  const std::string page = report_html({.summary = summary, .named_columns = {&text, 1}});
  EXPECT_EQ(page.find("<b "), std::string::npos);
  EXPECT_EQ(page.find("<!--"), std::string::npos);
  EXPECT_THAT(texts_between(page, "<li>", "</li>"),
              ElementsAre("&lt;/script&gt;&lt;b id=&quot;x&quot;&gt;&lt;!-- &amp; {{data}}"));
  EXPECT_EQ(report_data(page).at("named").at(0).at("name"), text);
}

TEST(Report, NumbersThatAreNotFiniteBecomeGaps) {
  const std::vector<HistoryRow> history{
      {.energy = {.strain = 1}}, {.energy = {.strain = NAN}}, {.energy = {.strain = INFINITY}}};
  const std::string page = report_html({.summary = {.status = "unstable"}, .history = history});
  EXPECT_EQ(report_data(page).at("energy").at(2).at("y"), nlohmann::json::parse("[1, null, null]"));
  EXPECT_NE(page.find("The run went unstable"), std::string::npos);
}

TEST(Report, StaysSmallHoweverLongAndNoisyTheRun) {
  const std::vector<std::string> columns(300, "probe.ux");
  std::vector<HistoryRow> history(5000);
  for (int row = 0; row < 5000; ++row) history[row] = {.time = row / 3e6, .named = std::vector(300, std::sin(row))};
  std::vector<Preview> previews(65, {.json = std::string(300'000, '1')});
  previews.back().json = R"({"time":9,"shading":[0,1]})";
  const std::string page =
      report_html({.summary = {}, .named_columns = columns, .history = history, .previews = previews});
  EXPECT_LT(page.size(), 9'000'000);
  EXPECT_NE(page.find("{\"time\":9,"), std::string::npos);
}

TEST(ThinCurve, KeepsTheEndsAndEveryPeak) {
  std::vector<double> values(100'000, 1.0);
  values[31'415] = 9;
  values[31'416] = -9;
  const std::vector<std::size_t> kept = thin_curve(values, 50);
  EXPECT_LE(kept.size(), 50);
  EXPECT_TRUE(std::is_sorted(kept.begin(), kept.end()));
  EXPECT_THAT(kept, testing::IsSupersetOf({0, 31'415, 31'416, 99'999}));
}

TEST(Report, ChartsOnlyTheFirstOfVeryManyProbesAndSaysSo) {
  const std::vector<std::string> columns(70'000, "probe.ux");
  const std::vector<HistoryRow> history(20, {.named = std::vector(columns.size(), 1.0 / 3)});
  const std::string page = report_html({.summary = {}, .named_columns = columns, .history = history});
  EXPECT_LT(page.size(), 500'000);
  EXPECT_NE(page.find("the first 700 of 70,000 columns"), std::string::npos);
}

}  // namespace
}  // namespace cleave
