#pragma once

#include "src/model/draft.hpp"

namespace cleave {

/// The facets that the initial displacement already loads to their strength.
struct Overload {
  std::int64_t facets = 0;
  FacetId worst = kNone;
  double worst_ratio = 0;  // effective traction over strength
};

Overload initial_overload(const Draft& draft);

}  // namespace cleave
