#pragma once

#include <array>
#include <map>

#include "kernels/dynamics/problem.hpp"
#include "topology/exec/ranks.hpp"
#include "topology/mesh_part.hpp"

namespace cleave {

/// Of the elements, as contact's iterations see them.
struct MaterialRange {
  double fastest_wave, lightest, heaviest;
};

/// What the bits of a step, or its messages, take from all of a body. A part cannot work these out for itself, so the
/// functions of these names give it the whole's.
struct WholeBody {
  bool has_couples, has_half_work, has_varying_drives;
  double fastest_bar_wave, short_edge;
  MaterialRange material_range;
};

/// For each corner on a supported side, the lowest and the highest corner of the box around all that join up with it.
using SupportBoxes = std::map<SiteId, std::array<Vec3, 2>>;

/// For each entry of a part's lists, its place in the whole's.
struct WholeIds {
  std::vector<FacetId> facets;
  std::vector<SiteId> sites;
  std::vector<std::int32_t> supports, loads, pressures, dashpots, probes;
};

/// What makes a Problem one rank's part of a larger one. Its elements keep the order that they have there. It has only
/// the probes and dashpots that its rank owns, and only rank 0 has the amplitudes.
struct Part {
  Ranks* ranks = nullptr;
  MeshPart mesh;
  std::vector<ElementId> element_to_whole;
  WholeIds ids;
  WholeBody whole{};
  SupportBoxes support_boxes;
  /// Contact has all the ghosts that it needs until two faces have moved this far against each other, along any axis.
  double leeway = 0;
};

inline const MeshPart* mesh_part(const Problem& problem) {
  return problem.part != nullptr ? &problem.part->mesh : nullptr;
}

}  // namespace cleave
