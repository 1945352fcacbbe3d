#pragma once

#include <vector>

#include "src/input/expression.hpp"
#include "src/model/draft.hpp"

namespace cleave {

// Each reads a table's `on` and `where`, gives ids in rising order, and refuses a selection that is empty.

std::vector<ElementId> select_elements(Draft& draft, const Entry& table);

struct FacetSelection {
  std::vector<FacetId> facets;
  bool is_interface = false;  // chosen by `between`, or as grouped lines
};

/// Among the interior facets that no notch has cut. Also reads `between`.
FacetSelection select_interior_facets(Draft& draft, const Entry& table, const Dimensions& dimensions);

/// The middle of one side of an element, and the unit normal that leaves the element there.
Sample side_sample(const Mesh& mesh, ElementId element, int side);

inline Sample facet_sample(const Mesh& mesh, const Facet& facet) {
  return side_sample(mesh, facet.element[0], facet.side[0]);
}

/// `why` may say what the selection cannot reach.
[[noreturn]] void refuse_empty_selection(const Draft& draft, const Entry& table, std::string_view items,
                                         std::string_view why = "");

}  // namespace cleave
