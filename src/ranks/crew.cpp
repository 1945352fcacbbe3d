#include "src/ranks/crew.hpp"

#include "src/ranks/deal_out.hpp"
#include "src/run/recorded_run.hpp"
#include "topology/core/parallel.hpp"

namespace cleave::ranks {
namespace {

/// The others sleep until the first says whether there is a run for them.
bool call_to_run(Peers peers, bool has_run = false) { return peers.of_first(has_run); }

}  // namespace

RunResult Crew::run(Model& model, const RunOptions& options, int threads) {
  std::optional<ThreadLimit> limit;
  const auto wake_others = [&](Outset& outset) {
    is_listening_ = false;
    call_to_run(peers_, true);
    limit.emplace(outset.target.threads = threads);
    deal_out(peers_, model, outset);
  };
  try {
    RunResult result = run_model(model, options, wake_others);
    is_listening_ = true;
    return result;
  } catch (const WentUnstable&) {
    is_listening_ = true;
    throw;
  }
}

void Crew::dismiss() const { call_to_run(peers_); }

void follow(Ranks& ranks, const Target& wish, const std::atomic<bool>& stop) {
  const ThreadLimit threads(wish.threads);
  const Peers peers(&ranks);
  while (call_to_run(peers)) {
    Model model;
    Outset outset{.target = wish};
    deal_out(peers, model, outset);
    RecordedRun run(model, std::move(outset), {.stop = &stop});
    run.advance_to(model.steps);
    run.finish();
  }
}

}  // namespace cleave::ranks
