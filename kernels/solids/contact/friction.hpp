#pragma once

#include "kernels/solids/contact/views.hpp"

namespace cleave::solids {

struct SideFriction {
  contact::FaceKind kind;
  double friction;
};

/// That of its cohesive law or its notch.
template <class X>
CLEAVE_HD SideFriction friction_of(const StepView<X>& s, const ContactRulesView<X>& rules, ElementId element,
                                   int side) {
  using contact::FaceKind;
  if (s.mesh.facets.empty()) return {FaceKind::kBoundary, 0};
  const FacetId id = s.mesh.element_to_facets[element][side];
  if (!s.cracks.laws.empty() && s.cracks.facet_to_law[id] >= 0)
    return {FaceKind::kCrack, s.cracks.law_of(id).shared->friction};
  for (std::int32_t low = 0, high = rules.closed_notch_count; low < high;) {
    const std::int32_t middle = low + (high - low) / 2;
    const ClosedNotch notch = rules.closed_notches[middle];
    if (notch.facet == id) return {FaceKind::kClosedNotch, notch.friction};
    if (notch.facet < id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return {FaceKind::kBoundary, 0};
}

/// As in the plane, the last rule that fits the two elements gives it. With none, a crack does, or else a notch: the
/// smaller of two.
template <class X>
CLEAVE_HD double friction_between(const StepView<X>& s, const ContactRulesView<X>& rules, ElementId element, int side,
                                  ElementId other, int other_side) {
  const std::uint64_t fitting = rules.from(element, other) | rules.from(other, element);
  for (int rule = rules.count - 1; rule >= 0; --rule) {
    if ((fitting >> rule & 1U) != 0) return rules.rules[rule].friction;
  }
  const SideFriction a = friction_of(s, rules, element, side), b = friction_of(s, rules, other, other_side);
  if (a.kind == b.kind) return smaller(a.friction, b.friction);
  if (a.kind == contact::FaceKind::kCrack) return a.friction;
  return b.kind == contact::FaceKind::kCrack ? b.friction : larger(a.friction, b.friction);
}

}  // namespace cleave::solids
