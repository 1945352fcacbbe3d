#pragma once

#include "outputs/contents.hpp"
#include "src/results/structures/results.hpp"

namespace cleave::structures {

/// The CSV files.
FileTexts result_tables(const StructureModel& model, const Results& results);
Grid result_grid(const StructureModel& model, const Results& results);

std::string summary_text(const StructureModel& model, const Results& results, const Summary& summary);
std::string report_page(const StructureModel& model, const Results& results, const Summary& summary);

/// At most one more than `intervals` of them, evenly spaced, with the first and the last.
std::vector<Residual> thinned(const std::vector<Residual>& history, std::int64_t intervals);

}  // namespace cleave::structures
