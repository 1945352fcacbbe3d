#include "outputs/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "outputs/energy_terms.hpp"
#include "outputs/palette.hpp"
#include "outputs/png.hpp"
#include "outputs/readable.hpp"
#include "outputs/report/curves.hpp"
#include "outputs/report/html.hpp"
#include "outputs/viewport.hpp"
#include "report_assets.hpp"

namespace cleave {
namespace {

/// A hundred probes. No one reads more charts, and a browser is slow to draw them.
constexpr std::size_t kMostNamedCurves = 700;
constexpr std::size_t kMostPoints = 600;

std::string color_json(const Rgb& color) { return json_list(color, plot_number); }

std::string curve_json(const std::string& name, std::span<const Vec2> points, std::size_t most_points = kMostPoints) {
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), &Vec2::y);
  const std::vector<std::size_t> rows = thin_curve(values, most_points);
  return fmt::format(R"({{"name":{},"x":{},"y":{}}})", script_string(name),
                     json_list(rows, [&](std::size_t row) { return plot_number(points[row].x); }),
                     json_list(rows, [&](std::size_t row) { return plot_number(values[row]); }));
}

std::string curve_json(const std::string& name, std::span<const HistoryRow> history, std::size_t most_points,
                       const std::function<double(const HistoryRow&)>& value_in) {
  std::vector<Vec2> points;
  points.reserve(history.size());
  for (const HistoryRow& row : history) points.push_back({row.time, value_in(row)});
  return curve_json(name, points, most_points);
}

/// What a laboratory would plot.
std::string measurements_json(const ReportContent& content) {
  const std::string loads = json_list(content.load_curves, [](const LoadCurve& load) {
    return fmt::format(R"({{"against":{},"curve":{}}})", script_string(load.against),
                       curve_json(load.name, load.points));
  });
  const auto& [tensile, shear, speed] = content.cracks;
  return fmt::format("\"loads\":{},\n\"modes\":[{},{}],\n\"speed\":{}", loads, curve_json("tensile", tensile),
                     curve_json("shear", shear), curve_json("speed", speed));
}

std::string history_json(const ReportContent& content) {
  constexpr std::size_t kMostNamedPoints = 30'000;  // in all
  const auto curve = [&](const std::string& name, const std::function<double(const HistoryRow&)>& value_in) {
    return curve_json(name, content.history, kMostPoints, value_in);
  };
  const std::string energy = json_list(kAllEnergyTerms, [&](const EnergyTerm& term) {
    return curve(term.name, [&](const HistoryRow& row) { return row.energy.*term.value; });
  });
  const bool is_solid = content.summary.dimension == 3;
  const std::string census =
      fmt::format("[{},{},{},{}]",
                  curve("inserted", [](const HistoryRow& row) { return static_cast<double>(row.cracks.inserted); }),
                  curve("broken", [](const HistoryRow& row) { return static_cast<double>(row.cracks.broken); }),
                  curve("fragments", [](const HistoryRow& row) { return static_cast<double>(row.cracks.fragments); }),
                  curve(is_solid ? "area" : "length",
                        [&](const HistoryRow& row) { return is_solid ? row.cracks.area : row.cracks.length; }));
  const auto shown = content.named_columns.first(std::min(content.named_columns.size(), kMostNamedCurves));
  const std::size_t named_points = std::min(kMostNamedPoints / (shown.size() + 1), kMostPoints);
  const std::string named = json_list(shown, [&](const std::string& name) {
    const auto column = &name - content.named_columns.data();
    return curve_json(name, content.history, named_points, [&](const HistoryRow& row) { return row.named[column]; });
  });
  return fmt::format("\"energy\":{},\n\"census\":{},\n\"named\":{}", energy, census, named);
}

/// Evenly spaced, with the first and the last, and as many as fit.
std::vector<const Preview*> previews_that_fit(std::span<const Preview> previews) {
  constexpr std::size_t kMostBytes = 8'000'000;
  for (std::size_t stride = 1;; ++stride) {
    std::vector<const Preview*> kept;
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < previews.size(); ++index) {
      if (index % stride != 0 && index + 1 != previews.size()) continue;
      kept.push_back(&previews[index]);
      bytes += previews[index].json.size();
    }
    if (bytes <= kMostBytes || kept.size() <= 2) return kept;
  }
}

std::string pictures_json(const ReportContent& content) {
  const std::string palette = fmt::format(
      R"({{"stress":{},"speed":{},"pieces":{},"outline":{},"crack":{},"notch":{},"overlap":{},"obstacle":{},)"
      R"("notFinite":{},"lineLevels":{},"overlapFlag":{},"notchFlag":{},"thinnest":{}}})",
      json_list(kStressColors, color_json), json_list(kSpeedColors, color_json), json_list(kPieceColors, color_json),
      color_json(kOutlineColor), color_json(kCrackColor), color_json(kNotchColor), color_json(kOverlapColor),
      color_json(kObstacleColor), color_json(kNotFiniteColor), Preview::kLineLevels, Preview::kOverlap, Preview::kNotch,
      kThinnestShown);
  return fmt::format(
      R"("palette":{},"previews":{})", palette,
      json_list(previews_that_fit(content.previews), [](const Preview* preview) { return '\n' + preview->json; }));
}

std::string data_json(const ReportContent& content) {
  constexpr std::array kStageNames{"heat", "static", "time"};
  const std::string sizes = json_list(content.sizes, [](const SizeClass& size) {
    return fmt::format(R"({{"from":{},"to":{},"count":{},"countPassing":{},"massPassing":{}}})", plot_number(size.from),
                       plot_number(size.to), size.count, plot_number(size.count_passing),
                       plot_number(size.mass_passing));
  });
  return fmt::format("{{\"lastStage\":\"{}\",{},\n{},\n\"sizes\":{},\n{}}}",
                     kStageNames[static_cast<int>(content.summary.last_stage)], history_json(content),
                     measurements_json(content), sizes, pictures_json(content));
}

std::string stage_facts_html(const Summary& summary) {
  std::string html;
  for (const StageSummary& stage : summary.stages) {
    html += fact_html(stage.name == "heat" ? "Heat solver" : "Static solver",
                      fmt::format("{}, {}", stage.solver, readable_count(stage.iterations, "iteration")));
    if (summary.last_stage == LastStage::kStatic && stage.name == "static")
      html += fact_html("Out of balance", fmt::format("{:.2g}", stage.residual));
  }
  return html;
}

std::string unconverged_html(const std::optional<Unconverged>& shares) {
  if (!shares) return "";
  return fact_html("Sites unconverged", fmt::format("{:.3g}% of solves", 100 * shares->sites)) +
         fact_html("Contact unconverged", fmt::format("{:.0f}% of steps", 100 * shares->contact));
}

std::string facts_html(const Summary& summary) {
  std::string html = fact_html("Elements", readable_count(summary.elements)) + stage_facts_html(summary);
  if (summary.last_stage == LastStage::kStatic)
    return html + fact_html("Strain energy", fmt::format("{:.4g}", summary.energy.strain));
  if (summary.last_stage == LastStage::kHeat) {
    if (summary.steps == 0) return html;
    return html + fact_html("Steps", readable_count(summary.steps)) +
           fact_html("Time reached", fmt::format("{:.4g}", summary.time));
  }
  return html + fact_html("Steps", readable_count(summary.steps)) +
         fact_html("Time reached", fmt::format("{:.4g}", summary.time)) +
         fact_html("Cohesive elements", readable_count(summary.cracks.inserted)) +
         fact_html("Broken", readable_count(summary.cracks.broken)) +
         fact_html("Fragments", readable_count(summary.cracks.fragments)) +
         fact_html("Deepest overlap", fmt::format("{:.2g} of an edge", summary.overlap.depth)) +
         fact_html("Fracture energy", fmt::format("{:.4g}", summary.energy.fracture)) +
         (summary.added_mass > 0 ? fact_html("Added mass", fmt::format("{:.3g}%", 100 * summary.added_mass)) : "") +
         fact_html("Ledger error", fmt::format("{:.2g}", summary.energy.error)) + unconverged_html(summary.unconverged);
}

std::string warnings_html(const Summary& summary) {
  std::string items;
  if (summary.status == "unstable")
    items += "<li>The run went unstable and was stopped. Its last states are not physical.</li>";
  if (summary.status == "not converged") items += "<li>This is not an equilibrium, only where the solver stopped.</li>";
  if (summary.status == "interrupted") {
    items += summary.last_stage == LastStage::kTime
                 ? "<li>The run was interrupted. Add <code>--resume</code> to continue it.</li>"
                 : "<li>The run was interrupted.</li>";
  }
  for (const std::string& warning : summary.warnings) items += fmt::format("<li>{}</li>", html_text(warning));
  return items.empty() ? "" : fmt::format(R"(<section class="warnings"><h2>Warnings</h2><ul>{}</ul></section>)", items);
}

std::string columns_left_out_html(std::size_t columns) {
  if (columns <= kMostNamedCurves) return "";
  return fmt::format(R"(<p class="note">These are the first {} of {} columns. <code>history.csv</code> has all.</p>)",
                     kMostNamedCurves, readable_count(static_cast<std::int64_t>(columns)));
}

/// The player shows a solid's fragments where they are, which may be too close to tell them apart.
std::string fragments_picture_html(const ReportContent& content) {
  const Summary& summary = content.summary;
  if (summary.dimension != 3 || summary.last_stage != LastStage::kTime || summary.cracks.broken == 0) return "";
  return fmt::format(R"(<section><h2>The pieces at the end</h2><img alt="The deformed body at the end of the run" )"
                     R"(style="display:block;margin:auto;max-width:100%;max-height:720px" )"
                     R"(src="data:image/png;base64,{}"></section>)",
                     encode_base64(content.deformed_png));
}

std::string share_row_html(std::string_view name, double seconds, double whole, std::string_view more_cells = "") {
  const double percent = seconds > 0 && whole > 0 ? std::min(100 * seconds / whole, 100.0) : 0;
  return fmt::format(R"(<tr><th>{0}</th><td class="share"><i style="width:{1:.1f}%"></i></td><td>{1:.1f}%</td>)"
                     "<td>{2:.3f}</td>{3}</tr>",
                     html_text(name), percent, seconds, more_cells);
}

std::string notes_html(const Summary& summary) {
  std::string items;
  for (const std::string& note : summary.notes) items += fmt::format("<li>{}</li>", html_text(note));
  return items.empty() ? "" : fmt::format("<section><h2>Notes</h2><ul>{}</ul></section>", items);
}

std::string kernels_html(std::vector<KernelTime> kernels) {
  if (kernels.empty()) return R"(<p class="note">Run with <code>--profile</code> for the time of each kernel.</p>)";
  std::sort(kernels.begin(), kernels.end(), [](const auto& a, const auto& b) { return a.seconds > b.seconds; });
  double total = 0;
  for (const KernelTime& kernel : kernels) total += kernel.seconds;
  std::string html =
      "<table><tr><th>Kernel</th><td></td><td>Share</td><td>Seconds</td><td>Launches</td>"
      "<td>Mean, &micro;s</td></tr>";
  for (const KernelTime& kernel : kernels) {
    const double mean = 1e6 * kernel.seconds / static_cast<double>(std::max<std::int64_t>(kernel.launches, 1));
    html += share_row_html(kernel.name, kernel.seconds, total,
                           fmt::format("<td>{}</td><td>{:.1f}</td>", readable_count(kernel.launches), mean));
  }
  return html + "</table>";
}

std::string timings_html(const Summary& summary) {
  const auto megabytes = [](std::int64_t bytes) { return readable_count((bytes + 500'000) / 1'000'000) + " MB"; };
  const Summary::Seconds& seconds = summary.seconds;
  const std::string facts =
      fact_html("Device", summary.device) + fact_html("Schedule", summary.schedule) +
      fact_html("Threads", readable_count(summary.threads)) +
      fact_html("Total", fmt::format("{:.2f} s", seconds.total)) +
      (summary.element_steps_per_second > 0
           ? fact_html("Element-steps/s", fmt::format("{:.1f} M", summary.element_steps_per_second / 1e6))
           : "") +
      fact_html("Host memory", megabytes(summary.peak_host_bytes)) +
      (summary.peak_device_bytes > 0 ? fact_html("Device memory", megabytes(summary.peak_device_bytes)) : "");
  std::string stages;
  for (const StageSummary& stage : summary.stages) stages += share_row_html(stage.name, stage.seconds, seconds.total);
  return fmt::format(R"(<dl>{}</dl><div class="grid"><table><tr><th>Stage</th><td></td><td>Of total</td>)"
                     "<td>Seconds</td></tr>{}{}{}</table>{}</div>",
                     facts, share_row_html("set-up", seconds.setup, seconds.total) + stages,
                     share_row_html("stepping", seconds.stepping, seconds.total),
                     share_row_html("output", seconds.output, seconds.total), kernels_html(summary.kernels));
}

}  // namespace

std::string framed_page(const Summary& summary, const PageParts& parts) {
  return fill_in(report_assets::kFrame, {{"style", report_assets::kStyle},
                                         {"charts", report_assets::kCharts},
                                         {"title", html_text(summary.title.empty() ? "Untitled run" : summary.title)},
                                         {"status", html_text(summary.status)},
                                         {"version", html_text(summary.version)},
                                         {"state_hash", html_text(summary.state_hash)},
                                         {"warnings", warnings_html(summary)},
                                         {"facts", parts.facts},
                                         {"sections", parts.sections},
                                         {"data", parts.data},
                                         {"script", parts.script}});
}

std::string report_html(const ReportContent& content) {
  const Summary& summary = content.summary;
  // Over time, the player shows the deformed body.
  const std::string_view png = summary.last_stage == LastStage::kStatic ? content.deformed_png : content.cracks_png;
  const std::string sections =
      fill_in(report_assets::kPage, {{"timings", timings_html(summary)},
                                     {"picture", encode_base64(png)},
                                     {"fragments_picture", fragments_picture_html(content)},
                                     {"left_out", columns_left_out_html(content.named_columns.size())},
                                     {"notes", notes_html(summary)}});
  return framed_page(summary, {facts_html(summary), sections, data_json(content), report_assets::kScript});
}

}  // namespace cleave
