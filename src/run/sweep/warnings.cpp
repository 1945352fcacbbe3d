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

struct AlikeWarnings {
  std::string first;
  std::vector<std::string> runs;
  bool differ = false;
};

std::vector<AlikeWarnings> group_alike(const Study& study, const std::vector<SweepRun>& runs) {
  std::vector<AlikeWarnings> groups;
  std::map<std::pair<std::string, int>, std::size_t> places;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (!has_finished(runs[run])) continue;
    std::map<std::string, int> counts;  // a run may warn alike of two of its tables
    for (const std::string& warning : runs[run].outcome.summary.warnings) {
      const std::string wording = wording_of(warning);
      const auto [place, is_new] = places.emplace(std::pair(wording, counts[wording]++), groups.size());
      AlikeWarnings& group = is_new ? groups.emplace_back(AlikeWarnings{warning}) : groups[place->second];
      group.runs.push_back(study.name(run));
      group.differ |= warning != group.first;
    }
  }
  return groups;
}

}  // namespace

std::vector<std::string> gather_warnings(const Study& study, const std::vector<SweepRun>& runs,
                                         const std::vector<std::string>& told) {
  const auto finished = std::ranges::count_if(runs, has_finished);
  std::vector<std::string> warnings;
  for (const auto& [first, owners, differ] : group_alike(study, runs)) {
    const bool is_shared = std::ssize(owners) == finished;
    if (is_shared && std::ranges::find(told, first) != told.end()) continue;
    const std::string whose = fmt::format("{} {}: ", owners.size() == 1 ? "run" : "runs", listed(owners, "and"));
    warnings.push_back((is_shared ? "" : whose) + first);
    if (differ) warnings.back() += fmt::format(" These figures are those of run {}.", owners.front());
  }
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
