#pragma once

#include <cstdint>
#include <string>

#include "kernels/dynamics/engine/engine.hpp"
#include "topology/exec/target.hpp"
#include "topology/facets.hpp"

namespace cleave::bench {

/// The median of seven stretches of at least 50 ms.
double median_step_seconds(dynamics::Engine& engine);

struct StepBenchmark {
  std::int64_t elements = 0;
  double element_steps_per_second = 0;
  double copy_bytes_per_second = 0;  // read plus written, measured in the same process
  double roofline_fraction = 0;      // the rate x those bytes / the copy rate
  int roofline_bytes = 0;            // that an element-step must move
  double device_bytes = 0;           // for each element, with room for a crack on every facet
};

/// Steps the intact strip of 36,864 x scale^2 elements, checking for cracks every step. With a `solid_order` it
/// is a cube of 10,368 x scale^3 tetrahedra.
StepBenchmark benchmark_step(const Target& wish, int scale, bool finite_kinematics = false, int solid_order = 0);

struct InsertionBenchmark {
  std::int64_t elements = 0, nodes_initial = 0, nodes = 0, cohesive_inserted = 0;
  double facets_per_second = 0;
  std::string topology_hash;  // of the nodes of every element after every batch
};

/// Cuts every interior facet of a ring of 240,000 x scale^2 elements, in 20 random batches.
InsertionBenchmark benchmark_insertion(const Target& wish, int scale);

/// Deals the interior facets at random into batches of equal size. Boundary facets get the number `batches`.
std::vector<std::uint8_t> random_batches(const Facets& facets, int batches, std::uint64_t seed);

}  // namespace cleave::bench
