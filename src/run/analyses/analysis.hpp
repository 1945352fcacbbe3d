#pragma once

#include <nlohmann/json.hpp>

#include "src/run/run.hpp"
#include "src/run/stages/memory_need.hpp"

namespace cleave {

/// What `check` and the start of a run say about a case.
struct Plan {
  std::string lines;            // each made by `labelled`
  nlohmann::ordered_json json;  // the keys of `check --json` that this kind of case adds
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::optional<std::string> shortage;  // of memory: a warning in `check`, since a larger machine may run the case
  int ranks = 1;                        // that take its steps

  /// Those that `check` gives.
  [[nodiscard]] std::vector<std::string> all_warnings(const Target& target) const {
    std::vector<std::string> all = warnings;
    if (!target.note.empty()) all.push_back(target.note);
    if (shortage) all.push_back(*shortage);
    return all;
  }
};

/// What the end of a run says.
struct Outcome {
  Summary summary;
  std::string headline;      // "Finished 200 steps in 1.2 s."
  std::string lines;         // each made by `labelled`
  std::string for_paraview;  // a file in the result folder, if there is one
  bool can_resume = false;   // if it was interrupted
  Contents contents;         // as RunOptions::kept asks
};

/// A checked case of any kind, as the commands and the library see it. Targets must be resolved.
class Analysis {
 public:
  Analysis() = default;
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;
  virtual ~Analysis() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::string title() const = 0;
  [[nodiscard]] virtual Plan plan(const Target& target) const = 0;
  /// Zero if this kind of case cannot tell.
  [[nodiscard]] virtual MemoryNeed memory(Schedule /*schedule*/) const { return {}; }
  /// Changes with what the case's files hold, which its text does not show.
  [[nodiscard]] virtual std::string fingerprint() const = 0;
  /// Throws InputError before anything is written, or RunError with all it wrote kept. If ranks share
  /// the run, no further call may follow.
  [[nodiscard]] virtual Outcome run(const RunOptions& options) = 0;
};

/// What `check --json` prints.
nlohmann::ordered_json plan_json(const Analysis& analysis, const Plan& plan, const Target& target);

}  // namespace cleave
