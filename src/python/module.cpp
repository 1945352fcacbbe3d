// cleave._core. Users see only the package around it, and cleave/_core.pyi lists what it has.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <omp.h>

#include "outputs/json.hpp"
#include "src/cli/program.hpp"
#include "src/input/builtin_cases.hpp"
#include "src/python/inputs.hpp"
#include "src/python/listener.hpp"
#include "src/python/stepping.hpp"
#include "src/run/analyses/open_case.hpp"
#include "src/run/sweep/sweep.hpp"

namespace cleave::python {
namespace {

void raise_in_python(const char* kind, const std::string& message) {
  const nb::object errors = nb::module_::import_("cleave.errors");
  PyErr_SetObject(errors.attr(kind).ptr(), errors.attr("in_python_terms")(to_str(message)).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_in_python("BadInput", error.what());
  } catch (const std::bad_alloc&) {
    raise_in_python("RunFailed", kOutOfMemory);
  } catch (const std::exception& error) {
    raise_in_python("RunFailed", error.what());
  }
}

nb::tuple read_case(const std::filesystem::path& file_or_name) {
  const CaseSource source = load_case_source(file_or_name);
  return nb::make_tuple(to_node(source.root), to_str(source.name), source.folder);
}

nb::dict list_examples() {
  nb::dict titles;
  for (const auto& [name, title] : builtin_cases()) titles[to_str(name)] = to_str(title);
  return titles;
}

nb::str check_case(nb::handle source, nb::handle wishes, nb::handle monitor) {
  Listener listener;
  const RunOptions options = listener.attach(to_options(wishes));
  CaseSource converted = to_source(source);
  std::string json;
  listener.during(monitor, [&] {
    const Target target = resolve_target(options.target);
    const auto analysis = open_case(std::move(converted));
    json = json_text(plan_json(*analysis, analysis->plan(target), target));
  });
  return to_str(json);
}

nb::tuple run_case(nb::handle source, nb::handle wishes, nb::handle monitor) {
  Listener listener;
  RunOptions options = listener.attach(to_options(wishes));
  CaseSource converted = to_source(source);
  Contents contents;
  listener.during(monitor, [&] {
    options.target = resolve_target(options.target);
    const auto analysis = open_case(std::move(converted), options);
    if (listener.may_begin(options.target, analysis->plan(options.target).warnings))
      contents = analysis->run(options).contents;
  });
  return from_contents(std::move(contents));
}

/// The values are all nodes, or all meshes.
Variation to_variation(const std::string& key, nb::handle values) {
  Variation variation{key};
  std::vector<Listing> meshes;
  for (const nb::handle value : values) {
    if (nb::hasattr(value, "points")) {
      meshes.push_back(to_listing(value));
    } else {
      variation.values.push_back(inline_toml(to_value(value)));
    }
  }
  return meshes.empty() ? variation : vary_meshes(std::move(meshes));
}

/// For each run: why it failed, its folder, and its contents.
nb::list sweep_case(nb::handle source, const nb::dict& varied, nb::handle wishes, nb::handle monitor) {
  Listener listener;
  SweepOptions options{.run = listener.attach(to_options(wishes))};
  options.on_progress = [&](const SweepProgress& progress) {
    listener.tell("progress", progress.share * static_cast<double>(progress.runs), progress.runs);
  };
  std::vector<Variation> variations;
  variations.reserve(varied.size());
  for (const auto [key, values] : varied) variations.push_back(to_variation(nb::cast<std::string>(key), values));
  const CaseSource converted = to_source(source);
  std::vector<SweepRun> runs;
  listener.during(monitor, [&] { runs = run_sweep(converted, variations, options); });
  nb::list ended;
  for (SweepRun& run : runs)
    ended.append(nb::make_tuple(to_str(run.message), run.folder, from_contents(std::move(run.outcome.contents))));
  return ended;
}

int run_command(const nb::list& arguments) {
  std::vector<std::string> words;
  words.reserve(arguments.size());
  for (const nb::handle word : arguments) words.emplace_back(nb::cast<nb::bytes>(word).c_str());
  const nb::gil_scoped_release released;
  return cli::run_program(words);
}

}  // namespace
}  // namespace cleave::python

NB_MODULE(_core, module) {
  using namespace cleave::python;  // NOLINT(google-build-using-namespace)
  nb::register_exception_translator(translate);
  module.attr("version") = CLEAVE_PACKAGE_VERSION;
  module.def("read_case", read_case);
  module.def("examples", list_examples);
  module.def("check", check_case);
  module.def("run", run_case);
  module.def("sweep", sweep_case);
  module.attr("most_sweep_runs") = cleave::kMostSweepRuns;
  module.def("command", run_command);
  module.def("release_threads", [] { omp_pause_resource_all(omp_pause_soft); });
  bind_stepping(module);
}
