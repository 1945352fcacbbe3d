#pragma once

#include <nanobind/nanobind.h>

#include "outputs/contents.hpp"

// From our results to Python's objects. Arrays own their memory.
namespace cleave::python {

namespace nb = nanobind;

/// Bytes that are not UTF-8, as a file's name may have, become the replacement character.
nb::str to_str(const std::string& text);

/// A dict of its members.
nb::object from_grid(std::optional<Grid> grid);
/// (texts, body, cracks)
nb::tuple from_contents(Contents contents);

}  // namespace cleave::python
