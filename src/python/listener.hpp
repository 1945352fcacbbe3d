#pragma once

#include <nanobind/nanobind.h>

#include <utility>

#include "src/python/results.hpp"
#include "src/run/run.hpp"
#include "src/run/stages/early_stages.hpp"
#include "topology/core/parallel.hpp"
#include "topology/exec/host_cores.hpp"

namespace cleave::python {

/// Joins a run to Python, whose GIL it takes only to tell of progress. That is also when Python notices a Ctrl-C.
/// Whatever Python raises then stops the run in good order, and is raised again once it has stopped.
class Listener {
 public:
  /// Has the run tell this listener, which must outlive it.
  RunOptions attach(RunOptions options) {
    options.stop = &stop_;
    options.on_progress = [this](const Progress& progress) { tell("progress", progress.step, progress.steps); };
    options.on_status = [this](const std::string& status) { tell("status", status); };
    options.on_warning = [this](const std::string& warning) { tell("warn", warning); };
    threads_ = options.target.threads > 0 ? options.target.threads : default_threads();
    return options;
  }

  /// Calls `work` without the GIL. Meanwhile `monitor` is told: see monitor.py.
  template <class Work>
  void during(nb::handle monitor, const Work& work) {
    monitor_ = monitor;
    stop_ = false;
    raised_ = nullptr;
    try {
      const nb::gil_scoped_release released;
      const ThreadLimit threads(threads_);
      work();
    } catch (const Interruption&) {
      CLEAVE_EXPECT(raised_ != nullptr);
    }
    if (raised_) std::rethrow_exception(std::exchange(raised_, nullptr));
  }

  /// Gives the warnings of a case that has been read. False if Python has raised meanwhile, as for a Ctrl-C: no file
  /// must be replaced then.
  bool may_begin(const Target& target, const std::vector<std::string>& warnings) {
    if (!target.note.empty()) tell("warn", target.note);
    for (const std::string& warning : warnings) tell("warn", warning);
    tell("status", std::string());
    return !stop_;
  }

  template <class... Arguments>
  void tell(const char* method, const Arguments&... arguments) {
    const nb::gil_scoped_acquire gil;
    if (raised_) return;
    try {
      monitor_.attr(method)(for_python(arguments)...);
    } catch (const nb::python_error&) {
      raised_ = std::current_exception();
      stop_ = true;
    }
  }

 private:
  static nb::str for_python(const std::string& text) { return to_str(text); }
  static auto for_python(const auto& number) { return number; }

  nb::handle monitor_;
  int threads_ = 1;
  std::atomic<bool> stop_ = false;
  std::exception_ptr raised_;
};

}  // namespace cleave::python
