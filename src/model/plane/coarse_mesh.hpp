#pragma once

#include "src/model/draft.hpp"

namespace cleave {

/// Warns where the cohesive zone spans too few elements, with the keys that make this kind of mesh fine enough.
void check_zone_resolution(Draft& draft);

}  // namespace cleave
