#pragma once

#include "src/model/draft.hpp"

namespace cleave {

/// The interior facets along a [[notch]]'s `from` and `to`.
std::vector<FacetId> facets_on_line(const Draft& draft, const Entry& table, ElementSearch& search);

}  // namespace cleave
