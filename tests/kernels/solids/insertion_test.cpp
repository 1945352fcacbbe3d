#include <map>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "kernels/solids/engine/footprint.hpp"
#include "src/bench/dynamics.hpp"
#include "tests/support/solid_meshes.hpp"
#include "topology/core/disjoint_sets.hpp"

namespace cleave::solids {
namespace {

/// By union-find on the nodes' places, so that it knows nothing of how facets are numbered and turned.
std::vector<NodeId> nodes_by_union_find(const Problem& problem, const std::vector<bool>& is_cut) {
  const int nodes = nodes_per_element(problem);
  DisjointSets sets(nodes * problem.element_count());
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    const auto [first, second] = problem.facets.list[id].element;
    for (int pair = 0; second != kNone && !is_cut[id] && pair < nodes * nodes; ++pair) {
      if (position_of(problem, {first, pair / nodes}) == position_of(problem, {second, pair % nodes}))
        sets.join(nodes * first + pair / nodes, nodes * second + pair % nodes);
    }
  }
  std::map<std::int32_t, NodeId> root_to_node;
  std::vector<NodeId> labels(nodes * problem.element_count());
  for (std::int32_t k = 0; k < std::ssize(labels); ++k)
    labels[k] = root_to_node.try_emplace(sets.root(k), root_to_node.size()).first->second;
  return labels;
}

void expect_splits_by_union_find(const Target& target, std::uint32_t seed) {
  constexpr int kBatches = 7;
  const int order = 1 + static_cast<int>(seed % 2);
  SCOPED_TRACE(fmt::format("seed {} on {}", seed, label(target)));
  const Model model = solid_on(
      holed_box_and_spindle(3, 0.12 * (seed % 3), 3 + 11 * static_cast<int>(seed), seed),
      of_order(order) + Keys{"cohesive=[{ strength = 1, fracture_energy = 1 }]", "initial.velocity=['y', 'z * x', 1]"});
  const Problem& problem = model.problem;
  const auto engine = dynamics::make_engine(problem, dynamics::initial_state(problem), target);
  const auto facet_to_batch = bench::random_batches(problem.facets, kBatches, seed);
  engine->plan_cuts(facet_to_batch);
  std::vector<bool> is_cut(facet_to_batch.size());
  for (int batch = 0; batch < kBatches; ++batch) {
    engine->cut(batch);
    for (std::size_t id = 0; id < is_cut.size(); ++id) is_cut[id] = facet_to_batch[id] <= batch;
    const std::vector<NodeId> expected = nodes_by_union_find(problem, is_cut);
    ASSERT_EQ(engine->nodes().of, expected) << "after batch " << batch;
    ASSERT_EQ(label_nodes(problem, is_cut).of, expected);
  }

  const dynamics::State state = engine->state().get();
  const std::vector<double> masses = engine->node_masses();
  ASSERT_EQ(state.nodes.count, (order == 1 ? 4 : 10) * problem.element_count());
  for (NodeId node = 0; node < state.nodes.count; ++node) {
    const ElementNode at{node / nodes_per_element(problem), node % nodes_per_element(problem)};
    const auto [x, y, z] = position_of(problem, at);
    ASSERT_NEAR(masses[node], size_of(problem, at.element) * mass_share(problem, at.node), 1e-16);
    ASSERT_TRUE((state.solid.velocity[node] == Vec3{y, z * x, 1}));
  }
}

TEST(SolidInsertion, SplitsNodesAsUnionFindDoes) {
  for (std::uint32_t seed = 0; seed < 8; ++seed)
    expect_splits_by_union_find(
        seed % 4 < 2 ? checking_target(Schedule::kTiled, seed) : cpu_target(Schedule::kTiled, 3), seed);
}

TEST(CudaSolids, SplitNodesAsUnionFindDoes) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  for (std::uint32_t seed = 0; seed < 8; ++seed) expect_splits_by_union_find(cuda_target(Schedule::kTiled), seed);
}

TEST(SolidFootprint, IsKnownBeforeTheRunAndWithinItsLimits) {
  for (const auto& [order, most] : {std::pair{1, 900}, {2, 1800}}) {
    const Problem problem = solid_block(of_order(order) + Keys{"mesh.cells=[14, 14, 14]", "mesh.jitter=0",
                                                               "cohesive=[{ strength = 1, fracture_energy = 1 }]"})
                                .problem;
    const auto used = static_cast<double>(
        dynamics::make_engine(problem, dynamics::initial_state(problem), cpu_target())->usage().peak_bytes());
    EXPECT_LT(used, most * problem.element_count());
    const auto foreseen = static_cast<double>(solver_footprint(problem, Schedule::kTiled));
    EXPECT_GE(foreseen, used);
    EXPECT_LT(foreseen, 1.05 * used);
  }
}

/// Without the notes of its cohesive points, contact would book their work as its own.
TEST(SolidFootprint, WithContactIsAllTaken) {
  const Problem problem = solid_block({"mesh.order=1", "mesh.cells=[14, 14, 14]", "model.kinematics=finite",
                                       "cohesive=[{ strength = 1, fracture_energy = 1 }]"})
                              .problem;
  const auto engine = dynamics::make_engine(problem, dynamics::initial_state(problem), cpu_target());
  engine->advance(1);
  EXPECT_NEAR(static_cast<double>(engine->usage().peak_bytes()) /
                  static_cast<double>(solver_footprint(problem, Schedule::kTiled)),
              1, 0.05);
}

}  // namespace

}  // namespace cleave::solids
