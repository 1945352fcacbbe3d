#include <fmt/format.h>

#include <algorithm>

#include "src/model/draft.hpp"

namespace cleave {
namespace {

/// A replay that lasts this many transits leaves waves of about a tenth of the thermal stress, or less.
constexpr double kFewestTransits = 10;

void check_replay(Draft& draft, const heat::Problem& heat) {
  const Model& model = draft.model;
  if (heat.is_steady()) {
    if (model.stages.statics) return;
    draft.warn(*draft.root.find("heat"),
               "the steady temperature strikes the body at once, which sets off waves. Add [static] to start from "
               "equilibrium");
    return;
  }
  const double speed = std::ranges::min(model.advice.wave_speeds, {}, &Advice::WaveSpeeds::pressure).pressure;
  const double transit = draft.body_size() / speed;
  if (draft.end_time >= kFewestTransits * transit || draft.end_time >= heat.end) return;
  draft.warn(*draft.root.find("time")->find("end"),
             fmt::format("the heat is replayed in only {:.2g} times the {:.3g} that a wave takes to cross the body, so "
                         "inertia adds stresses that the real heating would not. Use an end of {:.2g} or later",
                         std::min(draft.end_time / transit, 9.9), transit,
                         std::min(1.05 * kFewestTransits * transit, heat.end)));
}

}  // namespace

void advise_on_stages(Draft& draft) {
  Model& model = draft.model;
  check_loading(draft);
  if (model.stages.time) {
    advise(draft);
    if (model.heat) check_replay(draft, *model.heat);
  } else {
    model.advice.nodes = draft.nodes.count;
    model.advice.pieces = label_pieces(draft.problem, notched_facets(draft.problem)).count;
  }
}

}  // namespace cleave
