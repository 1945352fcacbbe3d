#include "tests/kernels/algebra/systems.hpp"

namespace cleave {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

void expect_loose_piece_named(const Target& target) {
  Entries entries;
  for (std::int32_t k = 1; k < 600; ++k) {
    if (k != 300 && k != 320) add_spring(entries, k - 1, k, 0.1 + uniform_draw(4, k));
  }
  algebra::HostSystem chains = system_of(entries, std::vector<double>(600, 1.0));
  chains.held.resize(600);
  chains.held.front() = chains.held.back() = 1;
  for (const algebra::SolverKind kind : kEveryKind) {
    EXPECT_THAT(blamed_unknown(target, chains, {.kind = kind}), AllOf(testing::Ge(300), testing::Lt(320)))
        << algebra::solver_name(kind);
  }
}
CLEAVE_TEST_ON_EVERY_BACK_END(SingularSystem, EveryMethodNamesAnUnknownOfTheLoosePiece, expect_loose_piece_named)

void expect_mechanism_told_from_slenderness(const Target& target) {
  for (const algebra::SolverKind kind : {algebra::SolverKind::kCholesky, algebra::SolverKind::kGauss}) {
    for (const std::int32_t elements : {1, 7, 30, 131, 300}) {
      SCOPED_TRACE(fmt::format("{}, {} elements", algebra::solver_name(kind), elements));
      algebra::HostSystem hinged = bent_beam(elements, false);
      hinged.load.assign(hinged.load.size(), 0);  // so that no residual gives it away
      EXPECT_GT(blamed_unknown(target, hinged, {.kind = kind}), 0);
      // The condition number grows as the fourth power of the elements, to 1e10.
      EXPECT_NEAR(algebra::solve_system(target, bent_beam(elements, true), {.kind = kind}).x[2 * elements], 1.0 / 3,
                  1e-6);
    }
  }
}
CLEAVE_TEST_ON_EVERY_BACK_END(SingularSystem, AHingedBeamIsAMechanismAndAClampedOneIsNot,
                              expect_mechanism_told_from_slenderness)

TEST(SingularSystem, AFreeBodyIsFoundWhereverRoundOffPutsItsLastPivot) {
  for (std::uint32_t seed = 1; seed <= 12; ++seed) {
    algebra::HostSystem system = spring_grid(3 * seed, 40, seed);
    EXPECT_GE(blamed_unknown(threads_target(1), system, {.kind = algebra::SolverKind::kCg}), 0) << seed;
    system.load.assign(system.load.size(), 0);
    EXPECT_GE(blamed_unknown(threads_target(1), system, {.kind = algebra::SolverKind::kCholesky}), 0) << seed;
  }
}

void expect_bad_rows_named(const Target& target) {
  for (const algebra::SolverKind kind : kEveryKind) {
    const algebra::SolverOptions options{.kind = kind,
                                         .name_unknown = [](std::int32_t k) { return fmt::format("node {}", k + 1); }};
    const auto solving = [&](const Entries& entries, double load) {
      return [=] { algebra::solve_system(target, system_of(entries, {load, 1, 1}), options); };
    };
    EXPECT_THAT(solving({{{0, 0}, 1}, {{2, 2}, 1}}, 1),
                ThrowsMessage<algebra::SingularMatrix>(
                    testing::StrEq("the matrix is singular: nothing determines node 2. Hold that "
                                   "part of the model, or join it to one that is held.")));
    EXPECT_THAT(solving({{{0, 0}, 1}, {{1, 1}, 1}, {{2, 2}, NAN}}, 1),
                ThrowsMessage<RunError>(HasSubstr("the matrix is not finite at node 3")));
    EXPECT_THAT(solving({{{0, 0}, 1}, {{1, 1}, 1}, {{2, 2}, 1}}, INFINITY),
                ThrowsMessage<RunError>(HasSubstr("a load or a prescribed value is not finite")));
  }
}
CLEAVE_TEST_ON_EVERY_BACK_END(SingularSystem, EmptyRowsAndNumbersThatAreNotFiniteAreNamed, expect_bad_rows_named)

TEST(SingularSystem, AnIndefiniteMatrixIsRefusedWhereItMustBeDefinite) {
  const algebra::HostSystem saddle = system_of({{{0, 0}, 1}, {{0, 1}, 2}, {{1, 0}, 2}, {{1, 1}, 1}}, {1, 0});
  for (const algebra::SolverKind kind : {algebra::SolverKind::kCg, algebra::SolverKind::kCholesky})
    EXPECT_GE(blamed_unknown(threads_target(1), saddle, {.kind = kind}), 0);
}

void expect_failures_explained(const Target& target) {
  const algebra::HostSystem system = held_grid(12, 12, 2);
  for (const algebra::SolverKind kind : {algebra::SolverKind::kCg, algebra::SolverKind::kBicgstab}) {
    EXPECT_THAT([&] { algebra::solve_system(target, system, {.kind = kind, .most_iterations = 5}); },
                ThrowsMessage<algebra::OutOfIterations>(
                    AllOf(HasSubstr("did not converge"), HasSubstr("after 5 iterations, and that is the limit"))));
    EXPECT_THAT([&] { algebra::solve_system(target, system, {.kind = kind, .tolerance = 1e-30}); },
                ThrowsMessage<algebra::NotConverged>(HasSubstr("round-off allows no less. Raise the tolerance")));
  }
  for (const algebra::SolverKind kind : kEveryKind) {
    EXPECT_THAT(algebra::solve_system(target, system, {.kind = kind, .tolerance = 1e-16}).report.warning,
                HasSubstr("round-off keeps the residual at"));
  }
}
CLEAVE_TEST_ON_EVERY_BACK_END(UnsolvedSystem, SaysWhatStoppedIt, expect_failures_explained)

TEST(UnsolvedSystem, ALooseToleranceDoesNotLetRoundOffPassForASolution) {
  // The stiff spring's stretch is some fifty units in the last place of its ends' motion.
  Entries entries{{{0, 0}, 1}};
  add_spring(entries, 0, 1, 1e14);
  const algebra::HostSystem springs = system_of(entries, {0, 0.6});
  EXPECT_THAT(
      [&] {
        algebra::solve_system(threads_target(1), springs, {.kind = algebra::SolverKind::kCholesky, .tolerance = 1e-5});
      },
      ThrowsMessage<algebra::NotConverged>(HasSubstr("too ill-conditioned for double precision")));
}

TEST(UnsolvedSystem, MethodsForSymmetricMatricesRefuseOthers) {
  for (const algebra::SolverKind kind : {algebra::SolverKind::kCg, algebra::SolverKind::kCholesky}) {
    EXPECT_THAT(
        [&] {
          algebra::solve_system(threads_target(1), bench::seven_point_system({2, 2, 2}, 1),
                                {.kind = kind, .symmetric = false});
        },
        ThrowsMessage<RunError>(HasSubstr("needs a symmetric matrix")));
  }
}

void expect_huge_factors_refused(const Target& target) {
  // Every unknown is tied to the first, which no order makes narrow: the factors would take terabytes.
  constexpr std::int32_t kSize = 1'500'000;
  static const algebra::HostSystem star_system = [] {
    std::vector<std::int32_t> ties(2 * (kSize - 1));
    for (std::int32_t k = 1; k < kSize; ++k) ties[2 * k - 1] = k;
    algebra::HostSystem star{.pattern = algebra::make_pattern(kSize, 1, {{2, ties}}),
                             .load = std::vector<double>(kSize)};
    star.values.resize(star.pattern.items.size());
    return star;
  }();
  for (const algebra::SolverKind kind : {algebra::SolverKind::kCholesky, algebra::SolverKind::kGauss}) {
    EXPECT_THAT([&] { algebra::solve_system(target, star_system, {.kind = kind}); },
                ThrowsMessage<RunError>(AllOf(HasSubstr("GB for 1500000 unknowns"), HasSubstr("GB free"))));
  }
}
CLEAVE_TEST_ON_EVERY_BACK_END(UnsolvedSystem, FactorsThatDoNotFitAreRefusedBeforeTheyAreAllocated,
                              expect_huge_factors_refused)

}  // namespace
}  // namespace cleave
