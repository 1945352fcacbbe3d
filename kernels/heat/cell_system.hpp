#pragma once

#include "kernels/algebra/assembler.hpp"
#include "kernels/heat/cell_shapes.hpp"

// One cell's share of an implicit Euler step of  rho c (dT/dt + v . grad T) = div (k grad T) + source.
namespace cleave::heat {

/// The coefficients at one quadrature point.
struct Medium {
  double conductivity;
  double capacity;  // per unit volume
  double source;
  Vec3 velocity;
};

struct Scheme {
  double rate = 0;  // 1 / step; 0 if steady
  double thickness = 1;
  bool convects = false;
  bool supg = false;
};

/// SUPG's time scale (Brooks and Hughes, 1982), as h / 2|v| times Pe / sqrt(9 + Pe^2). That has the limits of the
/// optimal coth Pe - 1 / Pe, and is never below it. h is the cell's length along the flow, or half that in T6.
template <class Shape, class Vector>
CLEAVE_HD double upwind_time(const Shape& shape, Vector velocity, const PerNode<Shape::kNodes>& along,
                             double diffusivity) {
  double crossing = 0;  // 2 |v| / h
  double least_diffusion = 0;
  if constexpr (Shape::kQuadratic) {
    CLEAVE_UNROLL
    for (int k = 0; k < 3; ++k) {
      crossing += 2 * std::abs(dot(velocity, shape.flat.linear[k]));
      least_diffusion += 3 * shape.laplacian(k);  // or the Laplacian in the residual could outweigh conduction
    }
  } else {
    CLEAVE_UNROLL
    for (int a = 0; a < Shape::kNodes; ++a) crossing += std::abs(along[a]);
  }
  const double speed_squared = dot(velocity, velocity);
  if (!(speed_squared > 1e-200)) return 0;
  const double diffusion = diffusivity * larger(3 * crossing * crossing / speed_squared, least_diffusion);
  return 1 / std::sqrt(mul_add(crossing, crossing, diffusion * diffusion));
}

template <int kNodes, class Vector>
CLEAVE_HD void add_conduction(const PerNode<kNodes, Vector>& gradient, double conductance,
                              algebra::ElementSystem<kNodes>& system) {
  CLEAVE_UNROLL
  for (int a = 0; a < kNodes; ++a) {
    CLEAVE_UNROLL
    for (int b = a; b < kNodes; ++b) {
      const double overlap = dot(gradient[a], gradient[b]);
      system.matrix[a][b] = mul_add(conductance, overlap, system.matrix[a][b]);
      if (b > a) system.matrix[b][a] = mul_add(conductance, overlap, system.matrix[b][a]);
    }
  }
}

/// Adds what one quadrature point stands for. With `kMatrix` false, only the load.
template <bool kMatrix, class Shape>
CLEAVE_HD void add_point(const Shape& shape, int q, const Medium& medium, const PerNode<Shape::kNodes>& previous,
                         const Scheme& scheme, algebra::ElementSystem<Shape::kNodes>& system) {
  constexpr int kNodes = Shape::kNodes;
  const PerNode<kNodes> value = Shape::values(q);
  const auto slopes = shape.slopes(q);
  const double volume = slopes.volume * scheme.thickness;
  const double storage = medium.capacity * scheme.rate;
  if constexpr (kMatrix) add_conduction(slopes.gradient, volume * medium.conductivity, system);

  if (!Shape::kQuadratic && !scheme.convects) {
    // A lumped capacity keeps short steps from overshooting beside a quenched surface.
    CLEAVE_UNROLL
    for (int a = 0; a < kNodes; ++a) {
      system.load[a] = mul_add(volume * value[a], mul_add(storage, previous[a], medium.source), system.load[a]);
      if constexpr (kMatrix) system.matrix[a][a] = mul_add(volume * value[a], storage, system.matrix[a][a]);
    }
    return;
  }

  PerNode<kNodes> along{};  // v . grad N
  double delay = 0;
  if (scheme.convects) {
    typename Shape::Vector velocity{};
    CLEAVE_UNROLL
    for (int axis = 0; axis < static_cast<int>(sizeof velocity / sizeof(double)); ++axis)
      velocity[axis] = medium.velocity[axis];
    CLEAVE_UNROLL
    for (int a = 0; a < kNodes; ++a) along[a] = dot(velocity, slopes.gradient[a]);
    if (scheme.supg) delay = upwind_time(shape, velocity, along, medium.conductivity / medium.capacity);
  }
  double supply = medium.source;
  CLEAVE_UNROLL
  for (int a = 0; a < kNodes; ++a) supply = mul_add(storage * value[a], previous[a], supply);
  CLEAVE_UNROLL
  for (int a = 0; a < kNodes; ++a) {
    const double upwind = delay * along[a];
    const double test = value[a] + upwind;
    system.load[a] = mul_add(volume * test, supply, system.load[a]);
    if constexpr (kMatrix) {
      CLEAVE_UNROLL
      for (int b = 0; b < kNodes; ++b) {
        // Grouped so that, with no flow, the matrix is symmetric to the bit.
        double entry = mul_add(storage, test * value[b], medium.capacity * test * along[b]);
        if constexpr (Shape::kQuadratic) entry = mul_add(-medium.conductivity * upwind, shape.laplacian(b), entry);
        system.matrix[a][b] = mul_add(volume, entry, system.matrix[a][b]);
      }
    }
  }
}

/// `medium_at(q)` gives the Medium at quadrature point q, and `previous` the temperatures a step ago.
template <bool kMatrix, class Shape, class MediumAt>
CLEAVE_HD algebra::ElementSystem<Shape::kNodes> cell_system(const Shape& shape, const MediumAt& medium_at,
                                                            const PerNode<Shape::kNodes>& previous,
                                                            const Scheme& scheme) {
  algebra::ElementSystem<Shape::kNodes> system{};
  for (int q = 0; q < Shape::kPoints; ++q) add_point<kMatrix>(shape, q, medium_at(q), previous, scheme, system);
  return system;
}

}  // namespace cleave::heat
