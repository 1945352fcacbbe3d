#include "src/python/stepping.hpp"

#include <nanobind/stl/string.h>
#include <unistd.h>

#include "outputs/csv.hpp"
#include "src/python/inputs.hpp"
#include "src/python/listener.hpp"
#include "src/results/named_columns.hpp"
#include "src/run/contents_of.hpp"
#include "src/run/steered_run.hpp"

namespace cleave::python {
namespace {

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
      if (listener_.may_begin(options.target, model.advice.warnings))
        run_ = std::make_unique<SteeredRun>(std::move(model), options, kept_ == Kept::kTablesAndBody);
    });
    columns_ = history_columns(run_->model());
  }
  Stepping(const Stepping&) = delete;
  Stepping& operator=(const Stepping&) = delete;
  ~Stepping() {
    // A forked child would wait for a writer's thread that it has not inherited.
    if (getpid() != process_) std::ignore = run_.release();
  }

  [[nodiscard]] Step step() const { return run_->step(); }
  [[nodiscard]] Step steps() const { return run_->model().steps; }
  [[nodiscard]] double time_step() const { return run_->model().problem.time_step; }

  void advance(nb::handle monitor, std::int64_t steps) {
    alone(monitor, [&] { run_->advance(steps); });
  }

  void set_amplitude(nb::handle monitor, const std::string& name, double amplitude) {
    alone(monitor, [&] { run_->set_amplitude(name, amplitude); });
  }

  nb::dict energy(nb::handle monitor) {
    Energy energy;
    alone(monitor, [&] { energy = run_->reading().row.energy; });
    nb::dict terms;
    for (const auto& [name, term] : kAllEnergyTerms) terms[name] = energy.*term;
    return terms;
  }

  nb::str history(nb::handle monitor, bool present_row_only) {
    std::string csv;
    alone(monitor, [&] {
      csv = present_row_only ? columns_.csv({&run_->reading().row, 1}) : columns_.csv(run_->history());
    });
    return to_str(csv);
  }

  nb::tuple frame(nb::handle monitor) {
    Contents contents;
    alone(monitor, [&] { contents = {{}, bulk_grid(run_->frame()), crack_grid(run_->frame())}; });
    return from_contents(std::move(contents));
  }

  void finish(nb::handle monitor) {
    alone(monitor, [&] { run_->finish(); });
  }

  /// None if it has failed before it could end.
  nb::object result(nb::handle monitor) {
    std::optional<Contents> contents;
    alone(monitor, [&] {
      if (const auto& result = run_->result()) contents = contents_of(run_->model(), *result, kept_);
    });
    return contents ? nb::object(from_contents(std::move(*contents))) : nb::none();
  }

 private:
  /// The GIL guards the flag.
  template <class Work>
  void alone(nb::handle monitor, const Work& work) {
    if (getpid() != process_)
      throw InputError({}, "", "the simulation belongs to another process", "Make a new Simulation in this one");
    if (std::exchange(is_busy_, true))
      throw InputError({}, "", "the simulation is busy with another call", "Use it from one thread at a time");
    const std::unique_ptr<bool, void (*)(bool*)> idle_again(&is_busy_, [](bool* flag) { *flag = false; });
    listener_.during(monitor, work);
  }

  pid_t process_ = getpid();
  bool is_busy_ = false;
  Listener listener_;
  Kept kept_;
  HistoryColumns columns_;
  std::unique_ptr<SteeredRun> run_;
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
      .def("finish", &Stepping::finish)
      .def("result", &Stepping::result);
}

}  // namespace cleave::python
