#include "src/run/sweep/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "outputs/readable.hpp"
#include "outputs/report/html.hpp"
#include "outputs/report/report.hpp"
#include "src/run/sweep/sweep_folder.hpp"
#include "sweep_report_assets.hpp"
#include "topology/core/hasher.hpp"

namespace cleave::sweeps {
namespace {

/// A browser is slow to show more, and sweep.csv has them all.
constexpr std::size_t kMostListedRuns = 2'000, kMostCharts = 60;

std::string key_json(const Variation& variation) {
  const std::string values = json_list(variation.values, [](const std::string& typed) {
    const Value value = varied_value(typed);
    const bool is_number =
        value.is<std::int64_t>() || (value.is<double>() && std::isfinite(std::get<double>(value.content)));
    return is_number ? inline_toml(value) : script_string(shown_value(value));
  });
  // Meshes in memory are mostly specimens of several seeds.
  const bool is_seed = variation.key == "seed" || variation.key.ends_with(".seed") || !variation.meshes.empty();
  return fmt::format(R"({{"name":{},"values":{},"isSeed":{}}})", script_string(variation.key), values, is_seed);
}

std::string column_json(const Column& column) {
  return fmt::format(R"({{"name":{},"values":{}}})", script_string(column.name),
                     json_list(column.values, [](const std::optional<double>& value) {
                       return value && std::isfinite(*value) ? fmt::format("{:.9g}", *value) : "null";
                     }));
}

std::string runs_html(const Study& study, const std::vector<Row>& rows) {
  std::string html = "<tr><th>run</th>";
  for (const Variation& variation : study.variations()) html += fmt::format("<td>{}</td>", html_text(variation.key));
  html += "<td>status</td><td>state hash</td></tr>\n";
  for (std::size_t run = 0; run < std::min(rows.size(), kMostListedRuns); ++run) {
    const Row& row = rows[run];
    html += row.status == "finished"
                ? fmt::format(R"(<tr><th><a href="{0}/{1}/report.html">{1}</a></th>)", kRunsFolder, study.name(run))
                : fmt::format("<tr><th>{}</th>", study.name(run));
    for (const std::string& value : study.values(run))
      html += fmt::format("<td>{}</td>", html_text(shown_value(varied_value(value))));
    html += fmt::format("<td>{}</td><td><code>{}</code></td></tr>\n", row.status, row.state_hash);
  }
  return html;
}

}  // namespace

std::string sweep_report(const Study& study, const std::vector<Row>& rows, const std::string& title,
                         const std::vector<std::string>& warnings) {
  constexpr std::size_t kMostFailures = 20;
  Summary summary{.title = title, .version = CLEAVE_VERSION, .status = "finished"};
  Hasher hashes;
  for (std::size_t run = 0; run < rows.size(); ++run) {
    const Row& row = rows[run];
    for (const char digit : row.state_hash) hashes.add_word(static_cast<unsigned char>(digit));
    if (row.status == "failed" && summary.warnings.size() < kMostFailures)
      summary.warnings.push_back(fmt::format("{} failed: {}", study.label(run), row.message));
    if (row.status != "finished" && summary.status != "interrupted")
      summary.status = row.status == "failed" ? "some failed" : "interrupted";
  }
  summary.warnings.insert(summary.warnings.end(), warnings.begin(), warnings.end());
  summary.state_hash = hashes.text();

  std::string facts = fact_html("runs", readable_count(std::ssize(rows)));
  for (const char* status : {"finished", "failed", "interrupted", "waiting"}) {
    if (const auto count = std::ranges::count(rows, status, &Row::status))
      facts += fact_html(status, readable_count(count));
  }
  for (const auto& [key, values, meshes] : study.variations())
    facts += fact_html(html_text(key), readable_count(std::ssize(values), "value"));

  std::vector<Column> columns = columns_of(rows);
  std::ranges::move(unconverged_columns(rows), std::back_inserter(columns));
  std::erase_if(columns, [](const Column& column) {
    return std::ranges::all_of(column.values, [](const auto& value) { return value.value_or(0) == 0; });
  });
  const bool is_cut = columns.size() > kMostCharts || rows.size() > kMostListedRuns;
  columns.resize(std::min(columns.size(), kMostCharts));
  const std::string sections = fill_in(
      report_assets::kPage,
      {{"runs", runs_html(study, rows)}, {"left_out", is_cut ? "This page leaves out some runs or figures. " : ""}});
  const std::string data = fmt::format("{{\"keys\":{},\n\"figures\":{}}}", json_list(study.variations(), key_json),
                                       json_list(columns, column_json));
  return framed_page(summary, {facts, sections, data, report_assets::kScript});
}

}  // namespace cleave::sweeps
