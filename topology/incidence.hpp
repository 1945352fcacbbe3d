#pragma once

#include "topology/core/host_device.hpp"
#include "topology/core/ids.hpp"

namespace cleave {

/// An incidence is one node of one element. A site's incidences are kept in color order, and an incidence's place
/// among them is its *slot*.
CLEAVE_HD std::int32_t make_incidence(ElementId element, int node) { return element << 3 | node; }
CLEAVE_HD ElementId incidence_element(std::int32_t incidence) { return incidence >> 3; }
CLEAVE_HD int incidence_node(std::int32_t incidence) { return incidence & 7; }

using Slot = std::uint16_t;

/// Where a site's incidences and spokes begin; they end where the next site's begin.
struct alignas(8) Site {
  std::int32_t first_incidence;
  std::int32_t first_spoke;
};

/// A facet as one of its sites sees it. A corner has one for each element, on the side that starts there. They are
/// kept counter-clockwise, so that each leads to the element of the next, unless it is on the boundary and leads
/// nowhere. The middle of an interior facet has just that one.
struct alignas(8) Spoke {
  std::uint32_t facet_and_point;
  Slot slot[2];  // of the element on each face; on the boundary, the same twice

  static constexpr std::uint32_t pack(FacetId facet, int point) {
    return static_cast<std::uint32_t>(facet) << 2 | static_cast<std::uint32_t>(point);
  }
  [[nodiscard]] CLEAVE_HD constexpr FacetId facet() const { return static_cast<FacetId>(facet_and_point >> 2); }
  [[nodiscard]] CLEAVE_HD constexpr int point() const { return static_cast<int>(facet_and_point & 3); }
  /// That of the element which it leads from, and of the one that it leads to.
  [[nodiscard]] CLEAVE_HD constexpr Slot from() const { return point() == 1 ? slot[1] : slot[0]; }
  [[nodiscard]] CLEAVE_HD constexpr Slot to() const { return point() == 1 ? slot[0] : slot[1]; }
};

// A mesh of loose triangles has three facets to an element.
static_assert(Spoke{Spoke::pack(3 * kMaxElements, 2)}.facet() == 3 * kMaxElements);
static_assert(kMaxElements < 1 << 28, "an incidence has three bits for its node");

}  // namespace cleave
