#include <fmt/format.h>

#include "kernels/algebra/direct/factors.hpp"
#include "src/bench/peers/peers.hpp"
#include "topology/core/shared_library.hpp"
#include "topology/core/stopwatch.hpp"
#include "topology/exec/host_memory.hpp"

namespace cleave::bench {
namespace {

using Dpbsv = void(const char* triangle, const int* size, const int* below, const int* loads, double* band,
                   const int* stride, double* x, const int* x_stride, int* failed_at, std::size_t triangle_length);
using Dgesv = void(const int* size, const int* loads, double* matrix, const int* stride, int* swaps, double* x,
                   const int* x_stride, int* failed_at);

/// Whether this LAPACK takes the number of its threads as OpenBLAS does.
bool set_openblas_threads(const SharedLibrary& lapack, int threads) {
  try {
    lapack.find<void(int)>("openblas_set_num_threads")(threads);
  } catch (const RunError&) {
    return false;
  }
  return true;
}

}  // namespace

PeerSolution lapack_solve(const algebra::HostSystem& system, bool is_dense, int threads) {
  const SharedLibrary lapack("liblapack.so.3", "", "the comparison needs LAPACK", "Install OpenBLAS");
  const Stopwatch setup;
  const algebra::Pattern& pattern = system.pattern;
  const algebra::FactorPlan plan{
      .is_dense = is_dense,
      .order = algebra::given_order(pattern,
                                    system.held.empty() ? std::vector<std::uint8_t>(pattern.count()) : system.held)};
  const algebra::Ordering& order = plan.order;
  const int size = order.size(), stride = is_dense ? size : order.half_band, below = stride - 1, one = 1;
  algebra::expect_room_for_factors(plan, 8.0 * size * stride, free_host_bytes(), "this machine");
  std::vector<double> matrix(std::size_t{1} * size * stride);
  std::vector<double> x(size);
  for (std::int64_t i = 0; i < size; ++i) {
    const std::int32_t row = order.unknown_of[i];
    x[i] = system.load[row];
    for (std::int32_t k = pattern.first[row]; k < pattern.first[row + 1]; ++k) {
      const std::int64_t j = order.place_of[pattern.items[k]];
      if (j >= 0 && (is_dense || j <= i)) matrix[j * stride + (is_dense ? i : i - j)] = system.values[k];
    }
  }

  PeerSolution solution{.name = set_openblas_threads(lapack, threads) ? "OpenBLAS" : lapack.path_of("dpbsv_"),
                        .x = std::vector<double>(pattern.count()),
                        .setup_seconds = setup.seconds()};
  std::vector<int> swaps(size);
  int failed_at = 0;
  const Stopwatch watch;
  if (is_dense) {
    lapack.find<Dgesv>("dgesv_")(&size, &one, matrix.data(), &stride, swaps.data(), x.data(), &size, &failed_at);
  } else {
    lapack.find<Dpbsv>("dpbsv_")("L", &size, &below, &one, matrix.data(), &stride, x.data(), &size, &failed_at, 1);
  }
  solution.seconds = watch.seconds();
  if (failed_at != 0) throw RunError(fmt::format("LAPACK failed, with status {}", failed_at), "");
  for (int i = 0; i < size; ++i) solution.x[order.unknown_of[i]] = x[i];
  return solution;
}

}  // namespace cleave::bench
