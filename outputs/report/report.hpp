#pragma once

#include <span>
#include <string>
#include <string_view>

#include "outputs/crack_catalog.hpp"
#include "outputs/fragment_sizes.hpp"
#include "outputs/load_curve.hpp"
#include "outputs/preview.hpp"
#include "outputs/snapshot.hpp"

namespace cleave {

/// What differs between the kinds of report.
struct PageParts {
  std::string facts;     // each made by fact_html
  std::string sections;  // HTML
  std::string data;      // JSON, in the element with the id "data"
  std::string script;    // runs after charts.js
};

/// Puts them under the title and the warnings, with the shared style and charts.
std::string framed_page(const Summary& summary, const PageParts& parts);

struct ReportContent {
  const Summary& summary;
  std::span<const std::string> named_columns;
  std::span<const HistoryRow> history;
  std::span<const SizeClass> sizes;
  std::span<const Preview> previews;
  std::string_view cracks_png;
  std::string_view deformed_png;
  CrackCurves cracks;
  std::span<const LoadCurve> load_curves;
};

/// One page that needs no other file, of a few megabytes at most. All that depends on the machine and the clock is on
/// the one line that holds `id="timings"`.
std::string report_html(const ReportContent& content);

}  // namespace cleave
