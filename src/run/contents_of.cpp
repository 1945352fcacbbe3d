#include "src/run/contents_of.hpp"

#include "outputs/csv.hpp"
#include "outputs/file_names.hpp"
#include "outputs/json.hpp"
#include "src/results/heat_frames.hpp"
#include "src/results/named_columns.hpp"

namespace cleave {

Contents contents_of(const Model& model, const RunResult& result, Kept kept) {
  Contents contents;
  if (kept == Kept::kNothing) return contents;
  const Frame& last = result.last_frame;
  if (model.stages.mechanics()) contents.texts = fracture_tables(last, result.fragments);
  contents.texts[file_names::kSummary] = summary_json(result.summary);
  contents.texts[file_names::kHistory] = history_columns(model).csv(result.history);
  if (kept == Kept::kTables || last.node_count() == 0) return contents;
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
