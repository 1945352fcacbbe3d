#pragma once

#include <span>

#include "kernels/contact/records.hpp"
#include "kernels/dynamics/part.hpp"
#include "topology/layout/layout.hpp"

// A problem's contact in a layout's numbering, and the way back.
namespace cleave::contact {

struct Rule {
  double friction;
  std::int32_t force_sum;  // its place among the boundaries' forces, or kNone
};

struct Tables {
  std::vector<ClosedNotch> closed_notches;  // sorted
  std::vector<Pad> pads;                    // sorted
  std::vector<Rule> rules;
  std::vector<ContactRoles> element_to_roles;
  std::int64_t first_faces = 0;  // on the boundary and on notches
  Scales scales{};
};
Tables tabulate(const Problem& problem, const Numbering& numbering);

/// Nine in ten of a plane mesh's edges are longer.
double short_edge(const Problem& problem);
SupportBoxes support_boxes(const Problem& problem);

// These four serve solids too.
MaterialRange material_range(const Problem& problem);
std::vector<Rule> rules_of(const Problem& problem);
std::vector<ClosedNotch> closed_notches_of(const Problem& problem, const std::vector<FacetId>& facet_to_input);
/// Those that the iterations need. Its lengths are zero.
Scales solver_scales(const Problem& problem);

/// About what contact takes of a device's memory until cracks open. It then grows with their faces.
std::size_t first_footprint(const Problem& problem);

/// Keeps the forces that push, and gives them the elements of another numbering.
State renumbered(State state, const std::vector<ElementId>& element_map);

/// See LastForcesView.
struct ForceChains {
  std::vector<std::int32_t> first_links;
  std::vector<ForceLink> links;
  std::vector<RoughVec2> forces;
};
std::vector<LastForce> named_by_sides(const ForceChains& chains, std::span<const Face> faces, int order);
/// Those between faces of an outline with so many faces. See OutlineView::side_to_face.
ForceChains named_by_points(std::span<const LastForce> forces, std::span<const std::int32_t> side_to_face, int order,
                            std::int32_t faces);

/// A small array doubles, since each growth makes a GPU record its steps again. A large one gains a quarter, or
/// `most_spare` if that is less.
std::int64_t with_spare_room(std::int64_t size, std::int64_t most_spare = INT32_MAX);

}  // namespace cleave::contact
