#pragma once

#include <array>

#include "kernels/algebra/host_system.hpp"

// Systems for benchmarks and tests.
namespace cleave::bench {

/// An implicit step of diffusion and upwind convection on a grid, with seven points to a row, zero all around and a
/// random load. The heat capacity varies from point to point. With a Peclet number of 0 it is symmetric.
algebra::HostSystem seven_point_system(std::array<std::int32_t, 3> points, double cell_peclet);

/// A bar of unit length and stiffness in elements of three nodes, on a unit spring at its start and pulled by a unit
/// force at its end. So it moves by 1 + x.
algebra::HostSystem axial_bar_system(std::int32_t elements);

/// The 2-norm of `load - matrix * x` over the load's, in the rows that are not held.
double relative_residual(const algebra::HostSystem& system, const std::vector<double>& x);

}  // namespace cleave::bench
