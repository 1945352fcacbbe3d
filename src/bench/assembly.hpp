#pragma once

#include <string>

#include "kernels/heat/problem.hpp"
#include "topology/exec/target.hpp"

namespace cleave::bench {

struct AssemblyBenchmark {
  std::int64_t elements = 0;
  std::int64_t unknowns = 0;
  std::int64_t entries = 0;  // of the matrix
  int colors = 0;
  double setup_seconds = 0;  // pattern, colors, positions and transfers, which a run pays once
  double seconds = 0;        // to clear and fill the matrix and the load: the median of several
  std::string hash;          // of the matrix's bits
};

/// The unit cube as 2 side^3 prisms, with its inner nodes moved so that no two are alike. It has no boundaries.
heat::Problem cube_of_prisms(int side);

/// Steady conduction with a source; or one implicit step with SUPG, in a flow that differs at each quadrature point.
AssemblyBenchmark benchmark_assembly(const Target& target, int side, bool convective);

}  // namespace cleave::bench
