#pragma once

#include <memory>

#include "src/run/analyses/analysis.hpp"

namespace cleave {

/// Checks a case as the kind that its tables make it. Throws InputError, and writes nothing.
std::unique_ptr<Analysis> open_case(CaseSource source, const RunOptions& options = {});

}  // namespace cleave
