#pragma once

#include <string>
#include <vector>

#include "src/model/draft.hpp"

// A `where` that picks a line out of a rectangle's `cells` picks next to nothing out of an irregular rectangle.
// The same holds for a plane in a solid.
namespace cleave {

/// The cure, as a sentence and a space; empty on any other mesh.
std::string how_to_embed(const Draft& draft);

/// Warns if the `facets` that `where` selects in such a mesh do not join up into lines or surfaces.
void warn_of_scattered_facets(Draft& draft, const Entry& where, const std::vector<FacetId>& facets);

}  // namespace cleave
