#include "src/cli/request.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/program_options/value_semantic.hpp>
#include <sstream>

#include "src/bench/catalog.hpp"
#include "src/cli/arguments.hpp"
#include "src/input/device_name.hpp"
#include "src/input/text.hpp"
#include "topology/core/errors.hpp"

namespace cleave::cli {
namespace {

using Flags = boost::program_options::options_description;

constexpr int kMaxThreads = 4096;

auto* takes(const char* placeholder) { return boost::program_options::value<std::string>()->value_name(placeholder); }

void add_json_flag(Flags& flags) { flags.add_options()("json", "print one JSON object instead of text"); }

void add_set_flag(Flags& flags) {
  flags.add_options()(
      "set", boost::program_options::value<std::vector<std::string>>()->value_name("KEY=VALUE"),
      "override or add a key of the case, as in time.end=8e-6 or 'mesh.cells=[384,96]'; may be repeated");
}

void add_target_flags(Flags& flags) {
  auto add = flags.add_options();
  add("device", takes("auto|cpu|cuda[:N]"), "where to compute (default: auto, a GPU if one works)");
  add("threads", takes("N"), "CPU threads (default: one for each processor)");
  add("schedule", takes("tiled|colored"), "tiled (the default) is tuned; colored is the published method");
}

Target read_target(const Arguments& arguments) {
  Target target = target_from_device_name(arguments.text("device").value_or("auto"), "--device");
  target.threads = arguments.whole_number("threads", 1, kMaxThreads).value_or(0);
  target.schedule =
      arguments.choice("schedule", {"tiled", "colored"}) == "tiled" ? Schedule::kTiled : Schedule::kColored;
  return target;
}

const std::string& read_case_name(const Arguments& arguments) {
  return arguments.required_operand("a case", "Give a TOML file, or a name that 'cleave example' lists");
}

void add_run_flags(Flags& flags) {
  flags.add_options()("output,o", takes("DIR"), "the folder to write to (default: results/<case name>)");
  add_set_flag(flags);
  add_target_flags(flags);
  auto add = flags.add_options();
  add("resume", "continue from the checkpoint in DIR; time.end may be later");
  add("overwrite", "replace an earlier run's files in DIR, and no others");
  add("profile", "time each kernel and print a table; slows a GPU down");
  add("quiet,q", "show only warnings, errors and the --profile table");
}

RunRequest read_run_flags(const Arguments& arguments) {
  RunRequest run{.case_name = read_case_name(arguments),
                 .overrides = arguments.texts("set"),
                 .target = read_target(arguments),
                 .output = arguments.text("output").value_or(""),
                 .resume = arguments.has("resume"),
                 .overwrite = arguments.has("overwrite"),
                 .quiet = arguments.has("quiet")};
  run.target.profile = arguments.has("profile");
  if (run.resume && run.overwrite)
    throw InputError({}, "", "--resume continues the earlier run, and --overwrite discards it",
                     "Give only one of them");
  return run;
}

Request read_run(const Arguments& arguments) { return read_run_flags(arguments); }

void add_sweep_flags(Flags& flags) {
  auto add = flags.add_options();
  add("vary", boost::program_options::value<std::vector<std::string>>()->value_name("KEY=VALUES"),
      "a key and its values, as in seed=1..64 or 'cohesive.strength=[1e8,2e8]'; may be repeated");
  add("output,o", takes("DIR"), "the folder to write to (default: results/<case name>_sweep)");
  add_set_flag(flags);
  add_target_flags(flags);
  add("resume", "skip the runs in DIR that have finished, and go on with the rest");
  add("overwrite", "replace an earlier sweep's files in DIR, and no others");
  add("quiet,q", "show only warnings and errors");
}

Request read_sweep(const Arguments& arguments) {
  return SweepRequest{.run = read_run_flags(arguments), .variations = arguments.texts("vary")};
}

void add_check_flags(Flags& flags) {
  add_json_flag(flags);
  add_set_flag(flags);
  add_target_flags(flags);
}

Request read_check(const Arguments& arguments) {
  return CheckRequest{.case_name = read_case_name(arguments),
                      .overrides = arguments.texts("set"),
                      .target = read_target(arguments),
                      .json = arguments.has("json")};
}

void add_mesh_flags(Flags& flags) {
  add_json_flag(flags);
  auto add = flags.add_options();
  add("kind", takes("KIND"), "plane, solid or structure (lines and triangles); by default, one of the first two");
  add("split-quads", "cut each quadrilateral in two, as mesh.split_quads does in a case");
}

Request read_mesh_request(const Arguments& arguments) {
  return MeshRequest{.file = arguments.required_operand("a file", "Give a mesh file, such as plate.msh"),
                     .kind = arguments.has("kind") ? arguments.choice("kind", {"plane", "solid", "structure"}) : "",
                     .split_quads = arguments.has("split-quads"),
                     .json = arguments.has("json")};
}

Request read_example(const Arguments& arguments) { return ExampleRequest{.name = arguments.operand().value_or("")}; }

void add_bench_flags(Flags& flags) {
  add_json_flag(flags);
  add_target_flags(flags);
  auto add = flags.add_options();
  add("scale", takes("N"), "multiply the elements by N squared, or in a solid cubed (default: 1)");
  add("largest", takes("N"), "where there are several sizes, leave out those of over N unknowns");
  add("element", takes("T6|T4|T10"), "for 'step' and 'fragmentation': T4 and T10 take a cube (default: T6)");
  add("kinematics", takes("small|finite"), "for 'step' only (default: small)");
}

const bench::Benchmark& find_benchmark(const Arguments& arguments) {
  std::vector<std::string> known;
  for (const bench::Benchmark& benchmark : bench::kBenchmarks) {
    if (arguments.operand() == benchmark.name) return benchmark;
    known.emplace_back(benchmark.name);
  }
  const std::string& name = arguments.required_operand("a benchmark", "Use " + listed(known));
  throw InputError({}, "", "there is no benchmark " + in_quotes(name), cure_for_unknown(name, known));
}

Request read_bench(const Arguments& arguments) {
  const bench::Benchmark& benchmark = find_benchmark(arguments);
  const auto refuse = [&](const std::string& flag, std::string_view why, const char* cure) {
    if (arguments.has(flag))
      throw InputError({}, "--" + flag, fmt::format("the {} benchmark {}", benchmark.name, why), cure);
  };
  if (benchmark.measure != bench::measure_step) {
    refuse("kinematics",
           benchmark.measure == bench::measure_insertion ? "has no mechanics" : "has no choice of kinematics",
           "Leave the flag out");
  }
  if (benchmark.measure != bench::measure_step && benchmark.measure != bench::measure_fragmentation)
    refuse("element", "has no choice of element", "Leave the flag out");
  const auto element = arguments.choice("element", {"t6", "t4", "t10"});
  const int solid_order = element == "t4" ? 1 : element == "t10" ? 2 : 0;
  if (benchmark.max_scale == 0) {
    refuse("scale", "has fixed sizes", "Use --largest to leave the larger ones out");
  } else {
    refuse("largest", "has one size", "Use --scale to change it");
  }
  constexpr int kAnySize = std::numeric_limits<int>::max();
  return BenchRequest{
      .benchmark = &benchmark,
      .target = read_target(arguments),
      .settings = {.scale =
                       arguments.whole_number("scale", 1, solid_order > 0 ? bench::kMaxSolidScale : benchmark.max_scale)
                           .value_or(1),
                   .largest = arguments.whole_number("largest", 1, kAnySize).value_or(kAnySize),
                   .finite_kinematics = arguments.choice("kinematics", {"small", "finite"}) == "finite",
                   .solid_order = solid_order},
      .json = arguments.has("json")};
}

std::string list_benchmarks() {
  std::string text;
  for (const bench::Benchmark& benchmark : bench::kBenchmarks)
    text += fmt::format("\n  {:<12}{}", benchmark.name, benchmark.purpose);
  return text;
}

struct Command {
  std::string_view name, operand, purpose, details;
  void (*add_flags)(Flags&);
  Request (*read)(const Arguments&);
  std::string (*more_details)() = [] { return std::string(); };
};

constexpr std::array kCommands{
    Command{"run", "CASE", "Run a case and write its results",
            "CASE is a TOML file, or a name that 'cleave example' lists. The device, threads and schedule never\n"
            "change a result. Ctrl-C writes a checkpoint and stops; a second one stops at once. Under mpirun the\n"
            "ranks share one run, unless CLEAVE_MPI=off is set, and SIGUSR1 is the way to stop it.",
            add_run_flags, read_run},
    Command{"sweep", "CASE", "Run a case with every combination of some keys' values, and compare the results",
            "Small runs share a GPU, and on a CPU each takes a core. Every run has the result that it has alone.\n"
            "Frames are off unless --set asks for them. Ctrl-C writes checkpoints and stops.",
            add_sweep_flags, read_sweep},
    Command{"check", "CASE", "Check a case without running it: sizes, stable step, memory, warnings",
            "CASE is a TOML file, or a name that 'cleave example' lists. Nothing is written.", add_check_flags,
            read_check},
    Command{"mesh", "FILE", "Show what a mesh file holds",
            "FILE is a .msh, .inp, .vtu, .vtk, .exo, .bdf, .unv or .med file. A case selects its groups with 'on'.",
            add_mesh_flags, read_mesh_request},
    Command{"example", "[NAME]", "List the built-in cases, or print one to start from",
            "To start a case of your own: cleave example notched_bar > my_case.toml", [](Flags&) {}, read_example},
    Command{"bench", "NAME", "Measure this machine's speed", "NAME is one of:", add_bench_flags, read_bench,
            list_benchmarks},
};

TextRequest program_help() {
  std::string text = "cleave simulates dynamic fracture and fragmentation, on a GPU or on CPUs.\n\nUsage:\n";
  for (const Command& command : kCommands)
    text += fmt::format("  cleave {:<16}{}\n", fmt::format("{} {}", command.name, command.operand), command.purpose);
  return {text +
          "  cleave COMMAND --help  Show a command's flags\n"
          "  cleave --version       Show the version\n\n"
          "For a first result: cleave run notched_bar\n"
          "Exit status: 0 done, 2 bad input, 3 the run failed, 130 interrupted.\n"};
}

TextRequest command_help(const Command& command, const Flags& flags) {
  std::ostringstream text;
  text << fmt::format("Usage: cleave {} {} [FLAGS]\n\n{}.\n{}{}\n\n", command.name, command.operand, command.purpose,
                      command.details, command.more_details())
       << flags;
  return {text.str()};
}

const Command& find_command(const std::string& word) {
  std::vector<std::string> known;
  for (const Command& command : kCommands) {
    if (command.name == word) return command;
    known.emplace_back(command.name);
  }
  if (word.ends_with(".toml"))
    throw InputError({}, "", "the command is missing", fmt::format("Did you mean 'cleave run {}'?", word));
  if (word.starts_with('-'))
    throw InputError({}, "", in_quotes(word) + " is unknown before a command",
                     suggestion(word, {"--help", "--version"}) + "Put a command's flags after the command");
  throw InputError({}, "", "there is no command " + in_quotes(word), cure_for_unknown(word, known));
}

}  // namespace

Request parse_request(const std::vector<std::string>& words) {
  if (words.empty())
    throw InputError({}, "", "the command is missing", "Try 'cleave run notched_bar', or 'cleave --help' for the list");
  if (words[0] == "--version" || words[0] == "version") return TextRequest{"cleave " CLEAVE_PROGRAM_VERSION "\n"};
  if (words[0] == "help" && words.size() > 1) return parse_request({words[1], "--help"});
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") return program_help();

  const Command& command = find_command(words[0]);
  constexpr unsigned kHelpWidth = 100;
  Flags flags("Flags", kHelpWidth, kHelpWidth / 2);
  command.add_flags(flags);
  flags.add_options()("help,h", "show this text");
  const Arguments arguments(words[0], flags, {words.begin() + 1, words.end()});
  return arguments.has("help") ? command_help(command, flags) : command.read(arguments);
}

}  // namespace cleave::cli
