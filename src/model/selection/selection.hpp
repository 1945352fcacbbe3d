#pragma once

#include <vector>

#include "src/input/expression.hpp"
#include "src/model/draft.hpp"

namespace cleave {

// Each reads a table's `on` and `where`, gives ids in rising order, and refuses a selection that is empty.

std::vector<ElementId> select_elements(Draft& draft, const Entry& table);

struct FacetSelection {
  std::vector<FacetId> facets;
  bool is_interface = false;  // chosen by `between`, or as grouped facets
};

/// Among the interior facets that no notch has cut. Also reads `between`.
FacetSelection select_interior_facets(Draft& draft, const Entry& table, const Dimensions& dimensions);

inline Sample sample_of(const SideShape& side) { return sample_at(side.middle, side.normal); }

/// `why` may say what the selection cannot reach.
[[noreturn]] void refuse_empty_selection(const Draft& draft, const Entry& table, std::string_view items,
                                         std::string_view why = "");

}  // namespace cleave
