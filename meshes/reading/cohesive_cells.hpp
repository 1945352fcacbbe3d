#pragma once

#include "meshes/reading/listing.hpp"

namespace cleave {

/// Refuses quadrilaterals and prisms of no thickness, which is how formats without a type for cohesive elements hold
/// them. `shape` says which of the two to look at.
void refuse_cohesive_cells(const Listing& listing, CellShape shape);

}  // namespace cleave
