#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

/// All that cleave promises to other programs. Later releases may add to it, but keep what is here working.
namespace cleave {  // NOLINT(modernize-concat-nested-namespaces): `cleave::inline v1` would need C++20
inline namespace v1 {

/// The case or an option is wrong, and nothing was written. The message names the cause and the cure.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The run went unstable, ran out of memory or disk, or failed in another way. What it wrote is kept.
class RunFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The flags of `cleave run`.
struct Options {
  std::vector<std::string> set;  // overrides, each "KEY=VALUE"
  std::filesystem::path output;  // the result folder; empty writes nothing
  bool overwrite = false;
  bool resume = false;
  std::string device = "auto";  // or "cpu", "cuda", "cuda:N"
  int threads = 0;              // at most; 0: one for each processor that the process may use
  /// Called now and then with the fraction of the steps that is done. If it throws, the run ends with RunFailed.
  std::function<void(double)> on_progress;
  /// Once this is set, from any thread or a signal handler, the run writes a checkpoint and returns.
  const std::atomic<bool>* stop = nullptr;
};

/// The state that a run ended in. Members mean what their namesakes in summary.json do.
struct Result {
  bool interrupted = false;  // by Options::stop
  std::string device;
  std::int64_t steps = 0;
  double time = 0;
  std::int64_t cohesive_inserted = 0;
  std::int64_t cohesive_broken = 0;
  std::int64_t fragments = 0;
  std::map<std::string, double> energy;  // "strain", "kinetic", "fracture" and the ledger's other terms
  std::string state_hash;
  std::vector<std::string> warnings;
};

/// Runs a case file, or a built-in case by name. Prints nothing. Throws BadInput or RunFailed, and nothing else.
/// Several threads may call it at once.
Result run_case(const std::string& file_or_name, const Options& options = {});

/// Such as "0.1.0".
std::string version();

}  // namespace v1
}  // namespace cleave
