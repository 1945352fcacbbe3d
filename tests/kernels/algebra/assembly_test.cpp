#include <set>

#include "kernels/algebra/assembler.hpp"
#include "kernels/algebra/linear_solver.hpp"
#include "tests/kernels/algebra/systems.hpp"
#include "topology/exec/checking.hpp"
#include "topology/exec/cpu.hpp"

namespace cleave {
namespace {

constexpr std::int32_t kNodeCount = 400;

/// Node 0 is in every third element, which takes more colors than a word has bits. The last node is in none.
std::vector<std::int32_t> random_elements(int count, int per_element, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<std::int32_t> others(kNodeCount - 2), nodes;
  std::iota(others.begin(), others.end(), 1);
  for (int element = 0; element < count; ++element) {
    std::shuffle(others.begin(), others.end(), random);
    nodes.insert(nodes.end(), others.begin(), others.begin() + per_element);
    if (element % 3 == 0) nodes.back() = 0;
  }
  return nodes;
}

template <int kSize>
struct RandomElement {
  algebra::ElementSystem<kSize> operator()(std::int32_t element) const {
    algebra::ElementSystem<kSize> share;
    for (int row = 0; row < kSize; ++row) {
      for (int column = 0; column < kSize; ++column)
        share.matrix[row][column] = uniform_draw(element, row * kSize + column);
      share.load[row] = uniform_draw(~element, row);
    }
    return share;
  }
};

const std::vector<std::int32_t> kPairs = random_elements(300, 2, 1), kFives = random_elements(240, 5, 2);

template <class X>
algebra::HostSystem assemble_both_kinds(X exec) {
  algebra::SparseMatrix<X> matrix(exec, algebra::make_pattern(kNodeCount, 3, {{2, kPairs}, {5, kFives}}));
  auto load = Array<double, X>::zeros(exec, matrix.size());
  const algebra::Assembler<X, 2, 3> pairs(matrix, kPairs);
  pairs.add(RandomElement<6>{}, matrix);
  pairs.add_load([](std::int32_t element) { return std::to_array(RandomElement<6>{}(element).load); }, load);
  algebra::Assembler<X, 5, 3>(matrix, kFives).add(RandomElement<15>{}, matrix, load);
  return {matrix.pattern(), matrix.values().download(), load.download()};
}

template <int kNodes>
void add_one_by_one(const std::vector<std::int32_t>& nodes, Entries& entries, std::vector<double>& load) {
  for (std::int32_t element = 0; element < std::ssize(nodes) / kNodes; ++element) {
    const auto share = RandomElement<3 * kNodes>{}(element);
    const auto unknown = [&](int k) { return 3 * nodes[element * kNodes + k / 3] + k % 3; };
    for (int row = 0; row < 3 * kNodes; ++row) {
      for (int column = 0; column < 3 * kNodes; ++column)
        entries[{unknown(row), unknown(column)}] += share.matrix[row][column];
      load[unknown(row)] += share.load[row];
    }
  }
}

TEST(Assembly, GivesTheSumOfElementsOfTwoKinds) {
  Entries entries;
  std::vector<double> load(3 * kNodeCount);
  for (int k = 0; k < 9 * kNodeCount; ++k) entries[{k / 3, k / 9 * 3 + k % 3}] = 0;
  add_one_by_one<2>(kPairs, entries, load);
  add_one_by_one<5>(kFives, entries, load);
  const algebra::HostSystem expected = system_of(entries, load), found = assemble_both_kinds(CpuExec(1, false));
  EXPECT_EQ(found.pattern.first, expected.pattern.first);
  EXPECT_EQ(found.pattern.items, expected.pattern.items);
  // Up to 180 terms below one, added in another order.
  EXPECT_THAT(found.values, testing::Pointwise(testing::DoubleNear(1e-12), expected.values));
  EXPECT_THAT(found.load, testing::Pointwise(testing::DoubleNear(1e-12), expected.load));
}

TEST(Assembly, HasTheSameBitsInAnyOrderOfWork) {
  const algebra::HostSystem expected = assemble_both_kinds(CpuExec(1, false)),
                            found = assemble_both_kinds(CheckingExec(5));
  EXPECT_EQ(found.values, expected.values);
  EXPECT_EQ(found.load, expected.load);
}

TEST(Assembly, NoTwoElementsOfAColorShareANode) {
  const algebra::ElementNodes elements{5, kFives};
  const Buckets<std::int32_t> colors = algebra::elements_by_color(kNodeCount, elements);
  EXPECT_GE(colors.count(), 80);
  EXPECT_EQ(std::set(colors.items.begin(), colors.items.end()).size(), 240);
  for (std::int32_t color = 0; color < colors.count(); ++color) {
    std::set<std::int32_t> nodes;
    for (const std::int32_t element : colors[color]) nodes.insert(elements[element].begin(), elements[element].end());
    EXPECT_EQ(std::ssize(nodes), 5 * colors.size(color));
  }
}

TEST(LinearSolver, FollowsChangesOfHeldValuesLoadsAndTheMatrix) {
  using Vector = Array<double, CheckingExec>;
  const std::vector<std::int32_t> springs{0, 1, 1, 2, 2, 3, 3, 4};
  for (const algebra::SolverKind kind : kEveryKind) {
    SCOPED_TRACE(algebra::solver_name(kind));
    CheckingExec exec(1);
    algebra::SparseMatrix<CheckingExec> matrix(exec, algebra::make_pattern(5, 1, {{2, springs}}));
    const algebra::Assembler<CheckingExec, 2> assembler(matrix, springs);
    algebra::LinearSolver<CheckingExec> solver(matrix, {1, 0, 0, 0, 1}, {.kind = kind});
    const auto stiffen = [&] {
      assembler.add([](std::int32_t) { return algebra::ElementSystem<2>{{{1, -1}, {-1, 1}}, {}}; }, matrix);
      solver.matrix_changed();
    };
    const auto expect = [&](const std::vector<double>& load, const std::vector<double>& start,
                            const std::vector<double>& solution) {
      Vector x(exec, start);
      solver.solve(Vector(exec, load), x);
      EXPECT_THAT(x.download(), testing::Pointwise(testing::DoubleNear(1e-12), solution));
    };
    stiffen();
    expect({9, 0, 0, 0, 9}, {1, 7, 7, 7, 5}, {1, 2, 3, 4, 5});  // loads on held rows do nothing
    expect({0, 0, 2, 0, 0}, {0, 0, 0, 0, 0}, {0, 1, 2, 1, 0});
    expect({0, 0, 0, 0, 0}, {0, 1, 2, 1, 0}, {0, 0, 0, 0, 0});
    stiffen();
    expect({0, 0, 2, 0, 0}, {0, 1, 2, 1, 0}, {0, 0.5, 1, 0.5, 0});
  }
}

TEST(LinearSolver, LeavesASystemThatIsAllHeldAsItIs) {
  algebra::HostSystem system = bench::axial_bar_system(1);
  system.held = {1, 1, 1};
  for (const algebra::SolverKind kind : kEveryKind) {
    EXPECT_THAT(algebra::solve_system(shuffled_target(), system, {.kind = kind}).x, testing::Each(0));
    EXPECT_THAT(algebra::solve_system(shuffled_target(), system_of({}, {}), {.kind = kind}).x, testing::IsEmpty());
  }
}

}  // namespace
}  // namespace cleave
