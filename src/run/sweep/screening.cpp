#include "src/run/sweep/screening.hpp"

#include <algorithm>
#include <set>

#include "src/run/analyses/open_case.hpp"

namespace cleave::sweeps {
namespace {

bool holds_text(const Value& value) { return value.is<std::string>() || std::ranges::any_of(value.items, holds_text); }

/// As a run that starts afresh would.
std::unique_ptr<Analysis> open_afresh(const Study& study, std::size_t run, RunOptions options) {
  options.resume = false;
  return open_case(study.source(run), options);
}

}  // namespace

OpenRun open_first_valid(const Study& study, const RunOptions& options, const std::atomic<bool>& stop) {
  // An error that all of so many varied runs share is the case's own, and opening each run could take hours.
  constexpr std::size_t kConvincing = 16;
  std::vector<std::size_t> order = study.sample(kConvincing);
  const std::set<std::size_t> sampled(order.begin(), order.end());
  for (std::size_t run = 0; run < study.runs(); ++run) {
    if (!sampled.contains(run)) order.push_back(run);
  }
  std::exception_ptr first_error;
  std::set<std::string> messages;
  for (std::size_t tried = 0; tried < order.size() && !stop; ++tried) {
    if (tried == kConvincing && messages.size() == 1) break;
    try {
      return {order[tried], open_afresh(study, order[tried], options)};
    } catch (const InputError& error) {
      if (!first_error) first_error = std::make_exception_ptr(InputError({}, "", study.blame(error.what()), ""));
      messages.insert(error.what());
    } catch (const std::exception& error) {
      if (!first_error) first_error = std::current_exception();
      messages.insert(error.what());
    }
  }
  if (stop) return {};
  std::rethrow_exception(first_error);
}

void require_same_files(const Study& study, const SweepFolder& folder, const RunOptions& options,
                        const std::atomic<bool>& stop) {
  // Only text can name a file, so one run for each varied text reads them all.
  std::set<std::string> seen;
  for (const auto& [run, entry] : folder.earlier()) {
    bool is_new = seen.insert("").second;
    for (const std::string& value : study.values(run))
      is_new |= holds_text(varied_value(value)) && seen.insert(value).second;
    if (stop) return;
    if (!is_new || open_afresh(study, run, options)->fingerprint() == entry.fingerprint) continue;
    throw InputError(
        {folder.path().string()}, "",
        "the mesh, a file that the case names, or a default of cleave has changed since " + study.label(run) + " began",
        "Undo the change, or start again with --overwrite, or give --output another folder");
  }
}

}  // namespace cleave::sweeps
