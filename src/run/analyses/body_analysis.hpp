#pragma once

#include <memory>

#include "src/run/analyses/analysis.hpp"

namespace cleave {

std::unique_ptr<Analysis> body_analysis(Model model);

}  // namespace cleave
