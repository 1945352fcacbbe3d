#pragma once

#include "meshes/irregular/skeleton.hpp"
#include "src/model/draft.hpp"

namespace cleave {

/// The lines that the facets of an irregular rectangle must follow, in the units before scaling: `mesh.embed`, and
/// each notch that is given by its ends.
std::vector<Segment> read_embedded_lines(const Draft& draft, const Entry& table, Vec2 size, double element_size);

/// How far from such a line its nodes may lie, since lines that nearly meet are made to. 0 on any other mesh.
double embedding_slack(const Draft& draft);

}  // namespace cleave
