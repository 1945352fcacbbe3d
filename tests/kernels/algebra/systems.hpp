#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <random>

#include "src/bench/sample_systems.hpp"
#include "tests/support/targets.hpp"
#include "topology/core/random.hpp"

namespace cleave {

inline constexpr algebra::SolverKind kEveryKind[] = {algebra::SolverKind::kAuto, algebra::SolverKind::kCg,
                                                     algebra::SolverKind::kBicgstab, algebra::SolverKind::kCholesky,
                                                     algebra::SolverKind::kGauss};

inline Target threads_target(int threads) { return cpu_target(Schedule::kTiled, threads); }
inline Target shuffled_target(std::uint32_t seed = 1) { return checking_target(Schedule::kTiled, seed); }
inline Target gpu_target() { return cuda_target(Schedule::kTiled); }

using Entries = std::map<std::pair<std::int32_t, std::int32_t>, double>;

inline algebra::HostSystem system_of(Entries entries, std::vector<double> load) {
  algebra::HostSystem system{.load = std::move(load)};
  for (std::int32_t row = 0; row < std::ssize(system.load); ++row) entries[{row, row}] += 0;
  system.pattern = sort_into_buckets<std::int32_t>(system.load.size(), [&](auto put) {
    for (const auto& [at, value] : entries) put(at.first, at.second);
  });
  for (const auto& [at, value] : entries) system.values.push_back(value);
  return system;
}

inline void add_spring(Entries& entries, std::int32_t a, std::int32_t b, double stiffness) {
  entries[{a, a}] += stiffness;
  entries[{b, b}] += stiffness;
  entries[{a, b}] -= stiffness;
  entries[{b, a}] -= stiffness;
}

/// A grid of unlike springs under random loads, numbered at random. Nothing holds it.
inline algebra::HostSystem spring_grid(std::int32_t across, std::int32_t along, std::uint32_t seed) {
  std::vector<std::int32_t> number(across * along);
  std::iota(number.begin(), number.end(), 0);
  std::shuffle(number.begin(), number.end(), std::mt19937(seed));
  Entries entries;
  std::vector<double> load;
  for (std::int32_t k = 0; k < across * along; ++k) {
    if (k % across > 0) add_spring(entries, number[k], number[k - 1], 0.1 + uniform_draw(seed, 3 * k));
    if (k >= across) add_spring(entries, number[k], number[k - across], 0.1 + uniform_draw(seed, 3 * k + 1));
    load.push_back(uniform_draw(seed, 3 * k + 2));
  }
  algebra::HostSystem system = system_of(entries, load);
  system.held.resize(load.size());
  return system;
}

inline algebra::HostSystem held_grid(std::int32_t across, std::int32_t along, std::uint32_t seed) {
  algebra::HostSystem system = spring_grid(across, along, seed);
  for (std::size_t k = 0; k < system.held.size(); k += 97) system.held[k] = 1;
  return system;
}

/// A beam of unit length and stiffness with a unit force on its tip. The unknowns are each node's deflection and slope.
inline algebra::HostSystem bent_beam(std::int32_t elements, bool is_clamped) {
  const double h = 1.0 / elements;
  const double shape[4][4] = {{12, 6 * h, -12, 6 * h},
                              {6 * h, 4 * h * h, -6 * h, 2 * h * h},
                              {-12, -6 * h, 12, -6 * h},
                              {6 * h, 2 * h * h, -6 * h, 4 * h * h}};
  Entries entries;
  for (std::int32_t first = 0; first < 2 * elements; first += 2) {
    for (int k = 0; k < 16; ++k) entries[{first + k / 4, first + k % 4}] += shape[k / 4][k % 4] / (h * h * h);
  }
  algebra::HostSystem system = system_of(entries, std::vector<double>(2 * elements + 2));
  system.load[2 * elements] = 1;
  system.held.resize(system.load.size());
  system.held[0] = 1;
  system.held[1] = is_clamped ? 1 : 0;
  return system;
}

/// The unknown that is blamed, or -1 if the system is solved.
inline std::int32_t blamed_unknown(const Target& target, const algebra::HostSystem& system,
                                   const algebra::SolverOptions& options) {
  try {
    algebra::solve_system(target, system, options);
  } catch (const algebra::SingularMatrix& error) {
    return error.unknown;
  }
  return -1;
}

/// Makes a test for the host's back ends and one for a GPU, which call `check` with each target.
#define CLEAVE_TEST_ON_EVERY_BACK_END(suite, name, check)                                    \
  TEST(suite, name) {                                                                        \
    for (const Target& target : {threads_target(1), threads_target(3), shuffled_target()}) { \
      SCOPED_TRACE(label(target));                                                           \
      check(target);                                                                         \
    }                                                                                        \
  }                                                                                          \
  TEST(Cuda##suite, name) {                                                                  \
    if (!has_gpu()) GTEST_SKIP() << "no GPU";                                                \
    check(gpu_target());                                                                     \
  }

}  // namespace cleave
