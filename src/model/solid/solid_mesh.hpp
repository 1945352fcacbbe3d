#pragma once

#include "src/model/draft.hpp"

namespace cleave {

/// A "box", a "cylinder" or a "sphere", from the keys of [mesh].
SolidMesh generated_solid(const Entry& table, const std::string& shape);

/// Reads the rest of a [mesh] that is a solid. `source` is its file, or the table itself if it has none.
void adopt_solid(Draft& draft, SolidMesh mesh, const Entry& source, std::string_view subject);

/// By `fraction` of their shortest edge, at most. The regions of `labels` keep their borders.
void jitter_solid(Draft& draft, const Mesh& labels, double fraction, std::uint64_t seed);

/// Warns of a mesh that is too coarse for the cohesive zone, or a lattice.
void advise_on_solid_mesh(Draft& draft);

}  // namespace cleave
