#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "src/bench/catalog.hpp"
#include "src/run/run.hpp"
#include "topology/exec/target.hpp"

namespace cleave::cli {

/// --help and --version.
struct TextRequest {
  std::string text;
};

struct RunRequest {
  std::string case_name;  // a file or a built-in case
  std::vector<std::string> overrides;
  Target target;
  std::filesystem::path output;  // empty: results/<case name>
  bool resume = false;
  bool overwrite = false;
  bool quiet = false;
  RunOnRanks on_ranks;  // if the target has several
};

struct SweepRequest {
  RunRequest run;                       // an empty output: results/<case name>_sweep
  std::vector<std::string> variations;  // as typed
};

struct CheckRequest {
  std::string case_name;
  std::vector<std::string> overrides;
  Target target;
  bool json = false;
};

struct MeshRequest {
  std::filesystem::path file;
  std::string kind;  // "plane", "solid", "structure", or empty for either of the first two
  bool split_quads = false;
  bool json = false;
};

struct ExampleRequest {
  std::string name;  // empty: list them
};

struct BenchRequest {
  const bench::Benchmark* benchmark = nullptr;
  Target target;
  bench::Settings settings;
  bool json = false;
};

using Request =
    std::variant<TextRequest, RunRequest, SweepRequest, CheckRequest, MeshRequest, ExampleRequest, BenchRequest>;

/// Reads the words after the program's name. Throws InputError.
Request parse_request(const std::vector<std::string>& words);

enum ExitStatus { kDone = 0, kBadInput = 2, kRunFailed = 3, kInterrupted = 130 };

ExitStatus execute(const TextRequest& request);
// One for each command, in a file named after it.
ExitStatus execute(const RunRequest& request);
ExitStatus execute(const SweepRequest& request);
ExitStatus execute(const CheckRequest& request);
ExitStatus execute(const MeshRequest& request);
ExitStatus execute(const ExampleRequest& request);
ExitStatus execute(const BenchRequest& request);

}  // namespace cleave::cli
