#include "kernels/algebra/direct/ordering.hpp"
#include "src/bench/peers/peers.hpp"
#include "tests/kernels/algebra/systems.hpp"

namespace cleave {
namespace {

using ::testing::HasSubstr;

void expect_exact_bar(const Target& target) {
  const algebra::HostSystem bar = bench::axial_bar_system(40);
  for (const algebra::SolverKind kind : kEveryKind) {
    const algebra::HostSolution solution = algebra::solve_system(target, bar, {.kind = kind});
    for (int node = 0; node <= 80; ++node)
      EXPECT_NEAR(solution.x[node], 1 + node / 80.0, 1e-9) << algebra::solver_name(kind);
    EXPECT_EQ(std::ssize(solution.report.history), solution.report.iterations + 1);
    EXPECT_EQ(solution.report.history[0], 1);
  }
}
CLEAVE_TEST_ON_EVERY_BACK_END(LinearSolver, EveryMethodStretchesABarExactly, expect_exact_bar)

void expect_true_residuals(const Target& target) {
  // The sizes lie on both sides of the edges of slices, chunks and panels.
  std::uint32_t seed = 0;
  for (const auto& [across, along] : {std::pair{1, 2}, {1, 34}, {7, 7}, {16, 16}, {1, 260}, {19, 27}, {30, 31}}) {
    const algebra::HostSystem system = held_grid(across, along, ++seed);
    for (const algebra::SolverKind kind : kEveryKind) {
      SCOPED_TRACE(fmt::format("{} on {} x {}", algebra::solver_name(kind), across, along));
      const algebra::HostSolution solution = algebra::solve_system(target, system, {.kind = kind, .tolerance = 1e-9});
      const double residual = bench::relative_residual(system, solution.x);
      EXPECT_LE(residual, 1e-9);
      EXPECT_NEAR(solution.report.residual, residual, 1e-11);  // the two round differently
      EXPECT_EQ(solution.x[0], 0);
    }
  }
}
CLEAVE_TEST_ON_EVERY_BACK_END(LinearSolver, TheResidualIsTheTrueOneAndMeetsTheTolerance, expect_true_residuals)

void expect_one_substitution(const Target& target) {
  algebra::HostSystem system = bench::seven_point_system({21, 22, 20}, 0);
  const algebra::HostSolution solution =
      algebra::solve_system(target, system, {.kind = algebra::SolverKind::kCholesky});
  EXPECT_GT(solution.report.half_band, 256);
  EXPECT_EQ(solution.report.iterations, 1);  // refinement would hide a slightly wrong factor
  EXPECT_LE(bench::relative_residual(system, solution.x), 1e-14);
}
CLEAVE_TEST_ON_EVERY_BACK_END(LinearSolver, ABandOfManyPanelsIsFactoredToRoundOff, expect_one_substitution)

void expect_unsymmetric_solutions(const Target& target) {
  // The second has a zero diagonal, which needs pivoting, and turns every vector by a right angle, which breaks
  // BiCGSTAB's first step.
  const algebra::HostSystem flow = bench::seven_point_system({9, 8, 8}, 5),
                            turn = system_of({{{0, 1}, 2}, {{1, 0}, -2}}, {2, 6});
  for (const algebra::SolverKind kind :
       {algebra::SolverKind::kAuto, algebra::SolverKind::kBicgstab, algebra::SolverKind::kGauss}) {
    for (const algebra::HostSystem& system : {flow, turn}) {
      EXPECT_LE(
          bench::relative_residual(system, algebra::solve_system(target, system, {.kind = kind, .symmetric = false}).x),
          1e-10)
          << algebra::solver_name(kind);
    }
  }
}
CLEAVE_TEST_ON_EVERY_BACK_END(LinearSolver, UnsymmetricSystemsAreSolved, expect_unsymmetric_solutions)

void expect_same_bits(const Target& target, std::array<std::int32_t, 3> points, double tolerance) {
  for (const algebra::SolverKind kind : {algebra::SolverKind::kCg, algebra::SolverKind::kBicgstab}) {
    const bool symmetric = kind == algebra::SolverKind::kCg;
    const algebra::SolverOptions options{.kind = kind, .tolerance = tolerance, .symmetric = symmetric};
    for (const algebra::HostSystem& system :
         {bench::seven_point_system(points, symmetric ? 0 : 0.5), held_grid(4, 300, 5)}) {
      const algebra::HostSolution expected = algebra::solve_system(threads_target(1), system, options),
                                  found = algebra::solve_system(target, system, options);
      EXPECT_EQ(found.report.history, expected.report.history);
      EXPECT_EQ(std::memcmp(found.x.data(), expected.x.data(), expected.x.size() * sizeof(double)), 0);
    }
  }
}

TEST(LinearSolver, IterationsHaveTheSameBitsOnEveryHostBackEnd) {
  for (const Target& target : {threads_target(2), threads_target(3), shuffled_target(7)})
    expect_same_bits(target, {20, 17, 13}, 1e-10);
}

TEST(CudaLinearSolver, IterationsHaveTheBitsOfTheCpu) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  expect_same_bits(gpu_target(), {20, 17, 13}, 1e-10);
  expect_same_bits(gpu_target(), {110, 100, 101}, 1e-2);  // several rows to a lane, and more chunks than lanes
}

TEST(LinearSolver, ChunksOfSeveralRowsToALaneCoverEveryRow) {
  const algebra::HostSystem system = bench::seven_point_system({110, 100, 101}, 0);
  const algebra::HostSolution solution =
      algebra::solve_system(threads_target(2), system, {.kind = algebra::SolverKind::kCg, .tolerance = 0.1});
  EXPECT_NEAR(solution.report.history.back(), bench::relative_residual(system, solution.x), 1e-12);
}

TEST(LinearSolver, CholeskyHasTheSameBitsOnAnyNumberOfThreads) {
  const algebra::HostSystem system = bench::seven_point_system({20, 20, 16}, 0);
  const algebra::SolverOptions options{.kind = algebra::SolverKind::kCholesky};
  EXPECT_EQ(algebra::solve_system(threads_target(3), system, options).x,
            algebra::solve_system(threads_target(1), system, options).x);
}

TEST(LinearSolver, BicgstabNeedsNoMoreIterationsThanEigens) {
  const algebra::HostSystem system = bench::seven_point_system({12, 11, 10}, 0.5);
  const algebra::SolveReport ours =
      algebra::solve_system(threads_target(1), system, {.kind = algebra::SolverKind::kBicgstab, .symmetric = false})
          .report;
  const auto eigens = [&](std::int64_t iterations) {
    return bench::relative_residual(system, bench::peer_bicgstab(threads_target(1), system, iterations).x);
  };
  EXPECT_GT(eigens(ours.iterations - 3), ours.residual);
  EXPECT_LT(eigens(2 * ours.iterations), ours.residual);
}

TEST(CudaLinearSolver, TheLoopOfLibraryCallsTakesEigensSteps) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const algebra::HostSystem system = bench::seven_point_system({12, 11, 10}, 0.5);
  // Far from converged, so only the same method gets the same numbers.
  EXPECT_THAT(bench::peer_bicgstab(gpu_target(), system, 6).x,
              testing::Pointwise(testing::DoubleNear(1e-10), bench::peer_bicgstab(threads_target(1), system, 6).x));
}

TEST(Ordering, FindsTheWidthOfAStripWhateverItsNumbering) {
  const algebra::HostSystem strip = spring_grid(6, 200, 3);
  EXPECT_GT(algebra::given_order(strip.pattern, strip.held).half_band, 1000);
  const algebra::Ordering order = algebra::narrow_order(strip.pattern, strip.held);
  EXPECT_LE(order.half_band, 8);
  EXPECT_EQ(order.levels, 205);
}

TEST(AutoSolver, PicksByTheMatrixAndSaysWhy) {
  const auto choice = [](const algebra::HostSystem& system, const algebra::SolverOptions& options) {
    return algebra::solve_system(threads_target(1), system, options).report.choice;
  };
  const algebra::HostSystem bar = bench::axial_bar_system(100), cube = bench::seven_point_system({25, 25, 25}, 0);
  EXPECT_EQ(choice(bar, {}), "cholesky with a half-band of 3, picked since it should cost less than iterating");
  EXPECT_EQ(choice(bar, {.repeatable = true}), "cg, picked since its result has the same bits on every device");
  EXPECT_EQ(choice(bar, {.symmetric = false}), "gauss, picked since the matrix is small and unsymmetric");
  EXPECT_EQ(choice(bar, {.kind = algebra::SolverKind::kCg}), "cg");
  EXPECT_THAT(choice(cube, {}), HasSubstr("cg, picked since iterating should cost less"));
  EXPECT_THAT(choice(cube, {.prefer_direct = true}), HasSubstr("cholesky"));
  EXPECT_EQ(choice(cube, {.symmetric = false}), "bicgstab, picked since the matrix is unsymmetric");
  EXPECT_THAT(choice(cube, {.most_iterations = 3}), HasSubstr("picked since cg did not converge"));
}

}  // namespace
}  // namespace cleave
