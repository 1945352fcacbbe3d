#pragma once

#include <vector>

#include "topology/connectivity.hpp"
#include "topology/core/vec3.hpp"

namespace cleave {

struct Cube {
  Vec3 low;
  double size;
};

/// What a layout must know of a mesh that is one rank's part of a larger one. The part has every element that touches a
/// site which the rank *owns*. Its other sites are *ghosts*.
struct MeshPart {
  int rank = 0;
  std::vector<std::int32_t> site_to_rank;
  Labels colors;  // as they are in the whole
  Cube around{};  // the whole

  [[nodiscard]] bool is_ghost(SiteId site) const { return site_to_rank[site] != rank; }
};

/// The sites that a rank owns, which a layout numbers first, and their nodes. Without ranks that is all of them. An
/// element goes with its first corner, and a facet with its first point.
struct Owned {
  SiteId sites;
  NodeId first_copy, end_of_copies;

  /// `incidences` is how many those sites have.
  static Owned of(SiteId sites, SiteId with_ghosts, std::int32_t incidences) {
    return {sites, with_ghosts, with_ghosts + incidences - sites};
  }

  [[nodiscard]] CLEAVE_HD bool is_all() const { return sites == first_copy; }
  [[nodiscard]] CLEAVE_HD bool has_site(SiteId site) const { return site < sites; }
  [[nodiscard]] CLEAVE_HD bool has_node(NodeId node) const {
    return node < sites || (node >= first_copy && node < end_of_copies);
  }
};

}  // namespace cleave
