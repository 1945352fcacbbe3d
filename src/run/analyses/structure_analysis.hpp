#pragma once

#include <memory>

#include "src/run/analyses/analysis.hpp"

namespace cleave {

/// Checks a case that has [[member]]. Throws InputError, and writes nothing.
std::unique_ptr<Analysis> open_structure(CaseSource source);

}  // namespace cleave
