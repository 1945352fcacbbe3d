#pragma once

#include "src/run/run.hpp"
#include "topology/exec/peers.hpp"

namespace cleave::ranks {

/// The other ranks, as the first sees them. Each of them must `follow`.
class Crew {
 public:
  explicit Crew(Ranks& ranks) : peers_(&ranks) {}

  /// As run_model, on all the ranks. It leaves the model hollow. This rank takes `threads` once the others have woken.
  RunResult run(Model& model, const RunOptions& options, int threads);

  /// False once this rank has failed in the middle of a run. The others then wait for it, and must be ended by force.
  [[nodiscard]] bool is_listening() const { return is_listening_; }
  void dismiss() const;

 private:
  Peers peers_;
  bool is_listening_ = true;
};

/// The life of any rank but the first: it takes part in that one's runs until it is dismissed. `wish` gives its threads
/// and its GPU. Once `stop` is set, it asks for the run to stop. If this throws, the caller must end all the ranks.
void follow(Ranks& ranks, const Target& wish, const std::atomic<bool>& stop);

}  // namespace cleave::ranks
