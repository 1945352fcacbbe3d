#include "src/python/stepping.hpp"

#include <nanobind/stl/string.h>

#include "outputs/csv.hpp"
#include "src/python/inputs.hpp"
#include "src/python/listener.hpp"
#include "src/results/named_columns.hpp"
#include "src/run/contents_of.hpp"
#include "src/run/steered_run.hpp"

namespace cleave::python {
namespace {

/// One thread at a time may call it.
class Stepping {
 public:
  Stepping(nb::handle source, nb::handle wishes, nb::handle monitor) {
    RunOptions options = listener_.attach(to_options(wishes));
    kept_ = options.kept;
    CaseSource converted = to_source(source);
    listener_.during(monitor, [&] {
      if (converted.root.find("member") != nullptr)
        throw InputError({converted.name}, "", "a structure has no steps to take", "Run it as a whole");
      options.target = resolve_target(options.target);
      Model model = build_model(std::move(converted));
      if (!options.target.note.empty()) options.on_warning(options.target.note);
      for (const std::string& warning : model.advice.warnings) options.on_warning(warning);
      options.on_status("");  // so that a Ctrl-C during the set-up comes before any file is replaced
      if (!*options.stop) run_.emplace(std::move(model), options, kept_ == Kept::kTablesAndBody);
    });
    columns_ = {column_names(run_->model()), extra_energy_terms(run_->model().extra_energies)};
  }

  [[nodiscard]] Step step() const { return run_->step(); }
  [[nodiscard]] Step steps() const { return run_->model().steps; }
  [[nodiscard]] double time_step() const { return run_->model().problem.time_step; }

  void advance(nb::handle monitor, std::int64_t steps) {
    listener_.during(monitor, [&] { run_->advance(steps); });
  }

  void set_amplitude(nb::handle monitor, const std::string& name, double amplitude) {
    listener_.during(monitor, [&] { run_->set_amplitude(name, amplitude); });
  }

  nb::dict energy(nb::handle monitor) {
    Energy energy;
    listener_.during(monitor, [&] { energy = run_->reading().row.energy; });
    nb::dict terms;
    for (const auto& [name, term] : kAllEnergyTerms) terms[name] = energy.*term;
    return terms;
  }

  nb::str history(nb::handle monitor, bool present_row_only) {
    std::string csv;
    listener_.during(monitor, [&] {
      csv = present_row_only ? columns_.csv({&run_->reading().row, 1}) : columns_.csv(run_->history());
    });
    return to_str(csv);
  }

  nb::tuple frame(nb::handle monitor) {
    Contents contents;
    listener_.during(monitor, [&] { contents = {{}, bulk_grid(run_->frame()), crack_grid(run_->frame())}; });
    return from_contents(std::move(contents));
  }

  nb::tuple finish(nb::handle monitor) {
    Contents contents;
    listener_.during(monitor, [&] { contents = contents_of(run_->model(), run_->finish(), kept_); });
    return from_contents(std::move(contents));
  }

 private:
  Listener listener_;
  Kept kept_;
  HistoryColumns columns_;
  std::optional<SteeredRun> run_;
};

}  // namespace

void bind_stepping(nb::module_& module) {
  nb::class_<Stepping>(module, "Stepping")
      .def(nb::init<nb::handle, nb::handle, nb::handle>())
      .def_prop_ro("step", &Stepping::step)
      .def_prop_ro("steps", &Stepping::steps)
      .def_prop_ro("time_step", &Stepping::time_step)
      .def("advance", &Stepping::advance)
      .def("set_amplitude", &Stepping::set_amplitude)
      .def("energy", &Stepping::energy)
      .def("history", &Stepping::history)
      .def("frame", &Stepping::frame)
      .def("finish", &Stepping::finish);
}

}  // namespace cleave::python
