#include "src/run/contents_of.hpp"

#include "outputs/csv.hpp"
#include "outputs/file_names.hpp"
#include "outputs/json.hpp"
#include "src/results/heat_frames.hpp"

namespace cleave {

Contents contents_of(const Model& model, const RunResult& result, Kept kept) {
  Contents contents;
  if (kept == Kept::kNothing) return contents;
  const Frame& last = result.last_frame;
  if (model.stages.mechanics()) contents.texts = fracture_tables(last.cracks, result.fragments);
  contents.texts[file_names::kSummary] = summary_json(result.summary);
  contents.texts[file_names::kHistory] =
      HistoryColumns{result.named_columns, extra_energy_terms(model.extra_energies)}.csv(result.history);
  if (kept == Kept::kTables || last.points.empty()) return contents;
  if (model.stages.mechanics()) {
    contents.body = bulk_grid(last);
    contents.cracks = crack_grid(last);
  } else {
    Grid& body = contents.body.emplace(heat_grid(model.heat.value()));
    body.point_arrays[0].values = last.temperature;
    body.time = last.time;
  }
  return contents;
}

}  // namespace cleave
