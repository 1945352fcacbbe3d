#pragma once

#include <nanobind/nanobind.h>

namespace cleave::python {

/// Adds the class that simulation.py wraps.
void bind_stepping(nanobind::module_& module);

}  // namespace cleave::python
