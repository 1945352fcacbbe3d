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
  visit_any("displacement", frame.displacement);
  visit_any("velocity", frame.velocity);
  visit_any("stress", frame.stress);
  visit_any("principal_stress", frame.principal_stress);
  visit_any("temperature", frame.temperature);
  visit_any("plastic_strain", frame.plastic_strain);
}

inline constexpr std::array kElementFields{std::pair{"fragment", &Frame::fragment},
                                           std::pair{"material", &Frame::material}};

inline constexpr std::array kCrackFields{
    std::pair{"damage", &Crack::damage},       std::pair{"opening", &Crack::opening},
    std::pair{"slip", &Crack::slip},           std::pair{"traction", &Crack::traction},
    std::pair{"strength", &Crack::strength},   std::pair{"inserted_at", &Crack::inserted_at},
    std::pair{"broken_at", &Crack::broken_at}, std::pair{"mode", &Crack::mode}};

}  // namespace cleave
