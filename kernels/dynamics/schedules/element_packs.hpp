#pragma once

#include "kernels/dynamics/group_layout.hpp"
#include "kernels/dynamics/step/views.hpp"
#include "kernels/math/simd_pack.hpp"

// The constants of several elements, in the lanes of a CPU vector. `element_at(lane)` gives each one's id.
namespace cleave::dynamics {

template <int kLanes, class X, class ElementAt>
Lame<Pack<kLanes>> pack_lame(const ElementsView<X>& elements, const ElementAt& element_at) {
  Vec2 constants[kLanes];
  for (int lane = 0; lane < kLanes; ++lane) {
    const Lame<double> own = elements.lame(element_at(lane));
    constants[lane] = {own.lambda, own.mu};
  }
  const auto packed = Pack<kLanes>::gather([&](int lane) -> const Vec2& { return constants[lane]; });
  return {packed.x, packed.y};
}

template <int kLanes, class X, class ElementAt>
PlaneStiffness<Pack<kLanes>> pack_plane_stiffness(const ElementsView<X>& elements, const ElementAt& element_at) {
  const PlaneStiffness<double>* own[kLanes];
  for (int lane = 0; lane < kLanes; ++lane) own[lane] = &elements.plane_stiffness(element_at(lane));
  return {Pack<kLanes>::gather([&](int lane) -> const Vec2& { return own[lane]->normal; }),
          Pack<kLanes>::gather([&](int lane) -> const Vec2& { return own[lane]->coupling; }),
          Pack<kLanes>::gather([&](int lane) -> const Vec2& { return own[lane]->others; })};
}

/// There must be a pass for them.
template <int kLanes, int kOrder, class X, class ElementAt>
auto pack_stresses(const ElementsView<X>& elements, const ElementAt& element_at) {
  constexpr int kPoints = stress_points(kOrder);
  const Vec2* own[kLanes];
  for (int lane = 0; lane < kLanes; ++lane)
    own[lane] = &elements.stresses[stress_layout(kPoints).place(element_at(lane), 0)];
  const auto column = [&](std::ptrdiff_t k) {
    return Pack<kLanes>::gather([&](int lane) -> const Vec2& { return own[lane][k * GroupLayout::kGroup]; });
  };
  std::array<Matrix2<Pack<kLanes>>, kPoints> packed;
  for (int k = 0; k < kPoints; ++k) packed[k] = {column(2 * k), column(2 * k + 1)};
  return packed;
}

/// There must be heat.
template <int kLanes, class X, class ElementAt>
ElementThermalStrain<Pack<kLanes>> pack_thermal_strain(const ElementsView<X>& elements, const ElementAt& element_at) {
  double strains[3][kLanes];
  for (int lane = 0; lane < kLanes; ++lane) {
    const std::array<double, 3>& own = elements.thermal_strains[element_at(lane)];
    for (int side = 0; side < 3; ++side) strains[side][lane] = own[side];
  }
  ElementThermalStrain<Pack<kLanes>> packed{.plane_stress = elements.plane_stress};
  for (int side = 0; side < 3; ++side) std::memcpy(&packed.strain[side].lanes, strains[side], sizeof strains[side]);
  return packed;
}

}  // namespace cleave::dynamics
