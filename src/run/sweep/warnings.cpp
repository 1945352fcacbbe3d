#include "src/run/sweep/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "src/input/remarks.hpp"
#include "src/input/text.hpp"

namespace cleave::sweeps {
namespace {

bool has_finished(const SweepRun& run) { return run.status == "finished"; }

/// A seed with nothing random to draw would pass for a spread of zero.
bool changes_nothing(const Study& study, const std::vector<SweepRun>& runs, std::size_t variation) {
  if (study.variations()[variation].values.size() == 1) return false;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const SweepRun& other = runs[study.with_first_value(run, variation)];
    if (!has_finished(runs[run]) || runs[run].outcome.summary.state_hash != other.outcome.summary.state_hash)
      return false;
  }
  return true;
}

}  // namespace

std::vector<std::string> gather_warnings(const Study& study, const std::vector<SweepRun>& runs) {
  std::vector<std::string> warnings;
  std::map<std::string, std::vector<std::string>> owners;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (!has_finished(runs[run])) continue;
    for (const std::string& warning : runs[run].outcome.summary.warnings) {
      std::vector<std::string>& names = owners[warning];
      if (names.empty()) warnings.push_back(warning);
      if (names.empty() || names.back() != study.name(run)) names.push_back(study.name(run));
    }
  }
  const auto finished = std::ranges::count_if(runs, has_finished);
  for (std::string& warning : warnings) {
    const std::vector<std::string>& names = owners[warning];
    if (std::ssize(names) < finished)
      warning = fmt::format("{} {}: {}", names.size() == 1 ? "run" : "runs", listed(names, "and"), warning);
  }
  fold_alike(warnings);
  for (std::size_t k = 0; k < study.variations().size(); ++k) {
    const std::string& key = study.variations()[k].key;
    if (!changes_nothing(study, runs, k)) continue;
    warnings.push_back(fmt::format(
        "{}: {}: all its values give the same final state.{}", kVaryFlag, key,
        key == "seed" ? " A seed matters only to what is drawn at random, such as cohesive.scatter or mesh.jitter."
                      : ""));
  }
  return warnings;
}

}  // namespace cleave::sweeps
