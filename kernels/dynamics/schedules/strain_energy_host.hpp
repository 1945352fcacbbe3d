#pragma once

#include "kernels/dynamics/schedules/element_packs.hpp"
#include "kernels/dynamics/step/measures.hpp"
#include "topology/exec/cpu.hpp"

namespace cleave::dynamics {

/// The strain energy of a measured step, as vector work on a CPU.
template <class F>
void make_terms(const StrainEnergy<F, CpuExec>& energy, ElementId first, std::int32_t count,
                double (&block)[1][kTermsAtOnce]) {
  constexpr int kLanes = 4;
  using Real = Pack<kLanes>;
  const StepView<CpuExec>& s = energy.s;
  std::int32_t item = 0;
  for (; item + kLanes <= count; item += kLanes) {
    const auto element_at = [&](int lane) { return first + item + lane; };
    const NodeId* const nodes = &s.mesh.element_to_nodes[F::kNodes * element_at(0)];
    NodalVectors<F::kOrder, Real> u;
    CLEAVE_UNROLL
    for (int k = 0; k < F::kNodes; ++k)
      u[k] = Real::gather([&](int lane) -> const Vec2& { return s.nodes.displacement[nodes[F::kNodes * lane + k]]; });
    const auto [g1, g2] = Real::load_rows(&s.elements.shapes[element_at(0)]);
    ElementThermalStrain<Real> heat{{0.0, 0.0, 0.0}, s.elements.plane_stress};
    if (!s.elements.thermal_strains.empty()) heat = pack_thermal_strain<kLanes>(s.elements, element_at);
    const Real energies = strain_energy<F::kOrder, F::kFinite, Real>(
        {g1, g2}, pack_lame<kLanes>(s.elements, element_at), s.elements.thickness, u, heat);
    std::memcpy(block[0] + item, &energies, sizeof energies);
  }
  for (std::int32_t k = 0; k < item && !s.mesh.own.is_all(); ++k)
    block[0][k] = s.mesh.owns(first + k) ? block[0][k] : 0;
  for (; item < count; ++item) block[0][item] = energy(first + item)[0];
}

}  // namespace cleave::dynamics
