#pragma once

#include <array>
#include <utility>

#include "outputs/snapshot.hpp"

// The fields of a frame, by the names and in the order that its files and its arrays in Python share.

namespace cleave {

/// Calls `visit(name, values)` for each field that the frame has at its nodes.
template <class Visit>
void for_each_node_field(const Frame& frame, const Visit& visit) {
  const auto visit_any = [&](const char* name, const auto& values) {
    if (!values.empty()) visit(name, values);
  };
  const auto visit_motion = [&](const auto& fields) {
    visit_any("displacement", fields.displacement);
    visit_any("velocity", fields.velocity);
    visit_any("stress", fields.stress);
  };
  frame.solid ? visit_motion(*frame.solid) : visit_motion(frame);
  visit_any("principal_stress", frame.principal_stress);
  visit_any("temperature", frame.temperature);
  visit_any("plastic_strain", frame.plastic_strain);
}

/// VTK's number for the frame's elements.
inline std::uint8_t cell_type_of(const Frame& frame) {
  constexpr std::uint8_t kT3 = 5, kT6 = 22, kT4 = 10, kT10 = 24;
  const int nodes = frame.nodes_per_element;
  return nodes == 3 ? kT3 : nodes == 6 ? kT6 : nodes == 4 ? kT4 : kT10;
}

inline int order_of(const Frame& frame) { return frame.nodes_per_element > 4 ? 2 : 1; }

inline constexpr std::array kElementFields{std::pair{"fragment", &Frame::fragment},
                                           std::pair{"material", &Frame::material}};

inline constexpr std::array kCrackFields{
    std::pair{"damage", &Crack::damage},       std::pair{"opening", &Crack::opening},
    std::pair{"slip", &Crack::slip},           std::pair{"traction", &Crack::traction},
    std::pair{"strength", &Crack::strength},   std::pair{"inserted_at", &Crack::inserted_at},
    std::pair{"broken_at", &Crack::broken_at}, std::pair{"mode", &Crack::mode}};

}  // namespace cleave
