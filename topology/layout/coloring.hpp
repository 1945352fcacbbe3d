#pragma once

#include "topology/connectivity.hpp"
#include "topology/core/buckets.hpp"

namespace cleave {

/// The elements at each corner point, in input order.
Buckets<ElementId> elements_at_corners(const Mesh& mesh);

/// Gives each element, in input order, the lowest color that no element sharing a node with it has.
/// Every sum over a node's elements runs in color order, so the colors are part of a run's bits.
Labels color_elements(const Mesh& mesh, const Buckets<ElementId>& corner_to_elements);

}  // namespace cleave
