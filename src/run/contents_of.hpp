#pragma once

#include "src/run/run.hpp"

namespace cleave {

Contents contents_of(const Model& model, const RunResult& result, Kept kept);

}  // namespace cleave
