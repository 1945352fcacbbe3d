#pragma once

#include "kernels/dynamics/schedules/element_packs.hpp"
#include "kernels/dynamics/step/measures.hpp"
#include "topology/exec/cpu.hpp"

namespace cleave::dynamics {

/// The strain energy of a measured step, as vector work on a CPU.
template <class F>
[[gnu::flatten, gnu::noinline]] void add_run(ElementId first, ElementId end, const StrainEnergy<F, CpuExec>& energy,
                                             BlockedSums<1>& sums) {
  constexpr int kLanes = 4;
  using Real = Pack<kLanes>;
  const StepView<CpuExec>& s = energy.s;
  for (; end - first >= kLanes; first += kLanes) {
    const auto element_at = [&](int lane) { return first + lane; };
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
    sums.add_several(
        kLanes, [&](std::size_t /*sum*/, int lane) { return s.mesh.owns(first + lane) ? energies.lanes[lane] : 0; });
  }
  for (; first < end; ++first) sums.add(energy(first));
}

}  // namespace cleave::dynamics
