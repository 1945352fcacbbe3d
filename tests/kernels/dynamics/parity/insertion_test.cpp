#include <gtest/gtest.h>

#include <map>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "src/bench/dynamics.hpp"
#include "tests/support/sample_meshes.hpp"
#include "tests/support/targets.hpp"

namespace cleave {
namespace {

/// The fan of each element's each node, numbered in order of first use. It shares no code with the solver, and finds
/// the nodes that meet across a facet by their points.
Labels fans_by_union_find(const Problem& problem, const std::vector<bool>& is_cut) {
  const int per_element = nodes_per_element(problem.order);
  const auto& triangles = problem.mesh.triangles;
  std::vector<int> parent(per_element * triangles.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](int item) {
    while (parent[item] != item) item = parent[item] = parent[parent[item]];
    return item;
  };
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    const Facet& facet = problem.facets.list[id];
    if (!facet.interior() || is_cut[id]) continue;
    const auto [a, b] = facet.element;
    const auto join = [&](int i, int j) { parent[root(per_element * a + i)] = root(per_element * b + j); };
    for (int pair = 0; pair < 9; ++pair) {
      if (triangles[a][pair / 3] == triangles[b][pair % 3]) join(pair / 3, pair % 3);
    }
    if (problem.order == 2) join(3 + facet.side[0], 3 + facet.side[1]);
  }
  Labels fans;
  std::vector<int> root_to_fan(parent.size(), kNone);
  for (int item = 0; item < std::ssize(parent); ++item) {
    int& fan = root_to_fan[root(item)];
    if (fan == kNone) fan = fans.count++;
    fans.of.push_back(fan);
  }
  return fans;
}

/// Two materials at random, and a few facets notched. Odd seeds also make a few unbreakable.
Problem random_problem(std::uint32_t seed) {
  std::mt19937 random(seed);
  Problem problem{.mesh = random_mesh(seed), .order = seed % 4 < 2 ? 2 : 1, .thickness = 0.5, .time_step = 1e-9};
  problem.facets = find_facets(problem.mesh);
  problem.materials = {{1e9, 0.3, 1000}, {2e9, 0.2, 7000}};
  problem.element_to_material.resize(problem.mesh.element_count());
  for (std::int32_t& material : problem.element_to_material) material = static_cast<std::int32_t>(random() % 2);
  problem.laws = {{}};
  for (const Facet& facet : problem.facets.list) {
    const auto draw = random() % 25;
    const bool unbreakable = !facet.interior() || (draw == 0 && seed % 2 == 1);
    problem.facet_to_law.push_back(unbreakable ? kUnbreakable : draw == 1 ? kNotch : std::int16_t{0});
  }
  problem.facet_strength.assign(problem.facets.count(), {1e6, 1e6, 100});
  problem.initial_displacement = {{[](Vec3 p) { return Vec3{1e-5 * p.y, 1e-6 * p.x * p.x}; }}};
  problem.initial_velocity = {{[](Vec3 p) { return Vec3{3 + p.x * p.y * p.y, 2 + p.x + p.y * p.y}; }}};
  return problem;
}

std::vector<double> fan_masses(const Problem& problem, const Labels& fans) {
  const int per_element = nodes_per_element(problem.order);
  std::vector<double> masses(fans.count);
  for (int item = 0; item < std::ssize(fans.of); ++item) {
    const ElementId element = item / per_element;
    const double share = problem.order == 1 ? 1.0 / 3 : item % per_element < 3 ? 3.0 / 57 : 16.0 / 57;
    const double density = problem.materials[problem.element_to_material[element]].density;
    masses[fans.of[item]] += share * density * problem.thickness * problem.mesh.area(element);
  }
  return masses;
}

/// Mass, then momentum in x and y.
std::array<double, 3> conserved_totals(const std::vector<double>& masses, const dynamics::State& state) {
  std::array<double, 3> totals{};
  for (std::size_t node = 0; node < masses.size(); ++node) {
    totals[0] += masses[node];
    totals[1] += masses[node] * state.velocity[node].x;
    totals[2] += masses[node] * state.velocity[node].y;
  }
  return totals;
}

/// How many nodes of elements differ between two states in their displacement or velocity.
int count_disturbed(const dynamics::State& before, const dynamics::State& after) {
  const auto same = [](Vec2 a, Vec2 b) { return a.x == b.x && a.y == b.y; };
  int disturbed = 0;
  for (std::size_t item = 0; item < before.nodes.of.size(); ++item) {
    const NodeId parent = before.nodes.of[item];
    const NodeId copy = after.nodes.of[item];
    disturbed += !same(before.displacement[parent], after.displacement[copy]) ||
                 !same(before.velocity[parent], after.velocity[copy]);
  }
  return disturbed;
}

void expect_sound_splits(dynamics::Engine& engine, const Problem& problem, const dynamics::State& start,
                         const std::vector<bool>& is_cut) {
  // Sums of at most 10,000 positive terms, each rounded at 1.1e-16.
  constexpr double kRoundOff = 1e-12;
  const Labels fans = fans_by_union_find(problem, is_cut);
  const dynamics::State state = engine.state().get();
  ASSERT_EQ(state.nodes.count, fans.count);
  ASSERT_TRUE(state.nodes.of == fans.of);
  ASSERT_EQ(count_disturbed(start, state), 0);

  const std::vector<double> masses = engine.node_masses();
  const std::vector<double> expected = fan_masses(problem, fans);
  double worst = 0;
  for (NodeId node = 0; node < fans.count; ++node) worst = std::max(worst, std::abs(masses[node] / expected[node] - 1));
  ASSERT_LT(worst, kRoundOff);
  const auto before = conserved_totals(fan_masses(problem, start.nodes), start);
  const auto after = conserved_totals(masses, state);
  for (int k = 0; k < 3; ++k) ASSERT_NEAR(after[k] / before[k], 1, kRoundOff);
}

void cut_in_random_batches(std::uint32_t seed, const Target& target) {
  SCOPED_TRACE(fmt::format("seed {} on {}", seed, label(target)));
  const Problem problem = random_problem(seed);
  const int batches = std::array{7, 2, 12, 1, 4}[seed % 5];
  const std::vector<std::uint8_t> facet_to_batch = bench::random_batches(problem.facets, batches, seed);
  const dynamics::State start = dynamics::initial_state(problem);
  const auto engine = dynamics::make_engine(problem, start, target);
  engine->plan_cuts(facet_to_batch);
  std::vector<bool> is_cut = notched_facets(problem);
  for (int batch = 0; batch < batches; ++batch) {
    SCOPED_TRACE(fmt::format("batch {}", batch));
    std::vector<FacetId> planned;
    for (FacetId facet = 0; facet < problem.facets.count(); ++facet) {
      if (facet_to_batch[facet] != batch || problem.facet_to_law[facet] < 0) continue;
      is_cut[facet] = true;
      planned.push_back(facet);
    }
    engine->cut(batch);
    if (batch == 1) engine->cut(batch);  // a facet is never inserted twice
    std::vector<FacetId> inserted;
    for (const dynamics::CrackEvent& event : engine->take_events().inserted) inserted.push_back(event.facet);
    std::ranges::sort(inserted);
    ASSERT_FALSE(planned.empty());
    ASSERT_EQ(inserted, planned);
    ASSERT_NO_FATAL_FAILURE(expect_sound_splits(*engine, problem, start, is_cut));
  }
}

/// The counts follow from the ring's 600 x 100 cells times the scale: six nodes an element once every facet is cut.
std::string expect_published_counts(const Target& target, int scale) {
  using Counts = std::array<std::int64_t, 4>;
  const std::map<int, Counts> table = {{1, {240'000, 481'200, 359'400, 1'440'000}},
                                       {2, {960'000, 1'922'400, 1'438'800, 5'760'000}}};
  const bench::InsertionBenchmark ring = bench::benchmark_insertion(target, scale);
  EXPECT_EQ((Counts{ring.elements, ring.nodes_initial, ring.cohesive_inserted, ring.nodes}), table.at(scale))
      << label(target);
  return ring.topology_hash;
}

TEST(Insertion, GivesEachFanItsOwnNodeAndKeepsMassAndMomentum) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    cut_in_random_batches(seed, reference_target());
    for (const Target& target : other_host_targets(seed)) cut_in_random_batches(seed, target);
  }
}

TEST(InsertionTable, HoldsAtScaleOneWithOneTopologyOnEveryBackEnd) {
  const std::string hash = expect_published_counts(reference_target(), 1);
  EXPECT_EQ(expect_published_counts(cpu_target(Schedule::kTiled, 3), 1), hash);
  EXPECT_EQ(expect_published_counts(checking_target(Schedule::kTiled, 1), 1), hash);
}

TEST(InsertionTable, HoldsAtScaleTwo) { expect_published_counts(cpu_target(Schedule::kTiled, 2), 2); }

TEST(CudaInsertion, GivesEachFanItsOwnNodeAndKeepsMassAndMomentum) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    for (const Target& target : cuda_targets()) cut_in_random_batches(seed, target);
  }
}

TEST(CudaInsertionTable, HoldsAtBothScalesWithTheTopologyOfTheCpu) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const std::string hash = expect_published_counts(cpu_target(), 1);
  for (const Target& target : cuda_targets()) EXPECT_EQ(expect_published_counts(target, 1), hash) << label(target);
  expect_published_counts(cuda_target(Schedule::kTiled), 2);
}

}  // namespace
}  // namespace cleave
