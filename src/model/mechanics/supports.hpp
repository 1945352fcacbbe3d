#pragma once

#include "src/model/selection/boundary_selection.hpp"

namespace cleave {

/// Adds the supports of one boundary. False if the table has no support keys.
bool read_supports(Draft& draft, const Entry& table, const BoundaryPart& part, int boundary);

/// Refuses two supports that differ on one component of one node at one time, and warns of a support that makes
/// the displacement jump at the start. Values that agree to round-off are made equal.
void reconcile_supports(Draft& draft);

}  // namespace cleave
