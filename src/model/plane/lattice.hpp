#pragma once

#include "src/model/draft.hpp"

namespace cleave {

/// Measures how much the facets that may crack favor some directions, and warns where cracks may run on a lattice.
void check_alignment(Draft& draft);

}  // namespace cleave
