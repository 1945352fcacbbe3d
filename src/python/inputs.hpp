#pragma once

#include <nanobind/nanobind.h>

#include "src/input/case_source.hpp"
#include "src/run/run.hpp"

// From Python's objects to ours. The package has checked and copied them: see case.py and options.py.
namespace cleave::python {

namespace nb = nanobind;

/// A node is (content, file, line), and its content a scalar, or a list or dict of nodes.
Value to_value(nb::handle node);
nb::object to_node(const Value& value);

Listing to_listing(nb::handle mesh);
CaseSource to_source(nb::handle source);
RunOptions to_options(nb::handle options);

}  // namespace cleave::python
