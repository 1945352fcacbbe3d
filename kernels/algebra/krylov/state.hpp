#pragma once

#include <cstdint>

#include "topology/core/host_device.hpp"

namespace cleave::algebra {

/// Below this fraction of its diagonal, a matrix's stiffness against some motion is round-off.
inline constexpr double kSingularStiffness = 2e-15;

/// The scalars of an iterative solve. They stay on the device, and its kernels stop by themselves.
struct KrylovState {
  enum class Status : std::int32_t {
    kRunning,
    kConverged,
    kOutOfIterations,
    kBrokeDown,    // a recurrence would divide by zero
    kDiverged,     // the correction is of no use
    kNotDefinite,  // nothing resists the direction
  };

  Status status = Status::kRunning;
  std::int64_t iterations = 0;
  std::int64_t most_iterations = 0;
  double goal = 0;     // for the residual's square
  double ceiling = 0;  // likewise
  double rho = 0, alpha = 0, beta = 0, omega = 0;
  double direction_weight = 0;  // of cg: the direction's square, weighted by the diagonal

  [[nodiscard]] CLEAVE_HD bool is_running() const { return status == Status::kRunning; }
};

}  // namespace cleave::algebra
