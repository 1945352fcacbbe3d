#include "src/bench/contact.hpp"

#include <algorithm>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "meshes/generators.hpp"
#include "meshes/given_mesh.hpp"
#include "src/bench/dynamics.hpp"
#include "src/run/stages/memory_need.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::bench {
namespace {

constexpr int kBlockCells = 64;

/// Waves run at 1. The blocks start with the uniform rate of strain that their platens keep up.
constexpr const char* kCrushedBlocks = R"toml(
mesh = { jitter = 0.15 }
material = [{ young = 1, poisson = 0.25, density = 1 }]
cohesive = [{ strength = 4e-3, fracture_energy = 3e-5, friction = 0.3, scatter = 0.2 }]
initial = [{ velocity = [0, "0.005 * (1 - y / 32)"] }]
boundary = [{ where = "abs(ny) > 0.9", velocity_x = 0, velocity_y = "0.005 * (1 - y / 32)" }]
time = { end = 1000 }
)toml";

Model row_of_blocks(int blocks, const Target& target) {
  const Mesh block = rectangle_mesh({kBlockCells, kBlockCells}, kBlockCells, kBlockCells);
  CaseSource source = parse_case_source(kCrushedBlocks, "benchmark");
  Mesh mesh;
  for (int k = 0; k < blocks; ++k) {
    const auto first = static_cast<SiteId>(mesh.points.size());
    for (const Vec2 point : block.points) mesh.points.push_back(point + Vec2{1.5 * kBlockCells * k, 0});
    for (const auto& [a, b, c] : block.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
  }
  source.mesh = list_given_mesh(std::exchange(mesh, {}));
  Model model = build_model(std::move(source));
  require_memory(model.problem, target);
  return model;
}

dynamics::State with_every_facet_free(const Problem& problem) {
  dynamics::State state = dynamics::initial_state(problem);
  for (FacetId facet = 0; facet < problem.facets.count(); ++facet) {
    if (problem.facet_to_law[facet] >= 0)
      state.cohesive.push_back({facet, 0, {7 * (CohesiveStatus::kFailed | CohesiveStatus::kFree), 0}});
  }
  state.nodes = label_nodes(problem.facets, problem.order, dynamics::cut_facets(problem, state.cohesive));
  state.displacement.assign(state.nodes.count, {0, 0});
  state.velocity = state.displacement;
  return state;
}

/// A run collects its events several times a second, which also puts the split sites in order.
void advance_as_a_run_does(dynamics::Engine& engine, Step steps) {
  constexpr Step kStretch = 100;
  for (Step taken = 0; taken < steps; taken += kStretch) {
    engine.advance(kStretch);
    engine.take_events();
  }
}

}  // namespace

ContactBenchmark benchmark_contact(const Target& target, int blocks) {
  // The blocks crack at a strain of under 1%. These steps take them from 2% to 4%.
  constexpr Step kUntimedSteps = 1000, kTimedSteps = 1000;
  Model model = row_of_blocks(blocks, target);
  Problem& problem = model.problem;
  ContactBenchmark result{.elements = problem.mesh.element_count()};
  const auto elements = static_cast<double>(result.elements);
  for (const bool is_general : {true, false}) {
    problem.contact.is_general = is_general;
    const auto engine = dynamics::make_engine(problem, dynamics::initial_state(problem), target);
    advance_as_a_run_does(*engine, kUntimedSteps);
    const Stopwatch watch;
    advance_as_a_run_does(*engine, kTimedSteps);
    (is_general ? result.crushed.with_contact : result.crushed.without) = elements * kTimedSteps / watch.seconds();
    const double bytes = static_cast<double>(engine->usage().peak_bytes()) / elements;
    result.crushed_bytes += is_general ? bytes : -bytes;
    if (!is_general) {
      result.loose_bytes -= bytes;
      continue;
    }
    const dynamics::State state = engine->state().get();
    const auto inner = static_cast<double>(std::ranges::count(problem.facet_to_law, 0));
    result.cut_share = static_cast<double>(state.cohesive.size()) / inner;
    result.free_share = dynamics::count_free_facets(state) / inner;
  }

  problem.contact.is_general = true;
  const auto loose_bytes = dynamics::make_engine(problem, with_every_facet_free(problem), target)->usage().peak_bytes();
  result.loose_bytes += static_cast<double>(loose_bytes) / elements;

  // Held by their platens and left to ring, far under their strength.
  for (Support& support : problem.supports) support.value = 0;
  problem.initial_velocity = {{[](Vec3 place) { return Vec3{0, 1e-5 * (1 - place.y / 32), 0}; }}};
  for (const bool is_general : {true, false}) {
    problem.contact.is_general = is_general;
    const auto engine = dynamics::make_engine(problem, dynamics::initial_state(problem), target);
    (is_general ? result.intact.with_contact : result.intact.without) = elements / median_step_seconds(*engine);
    CLEAVE_EXPECT(engine->take_events().inserted.empty());
  }
  return result;
}

}  // namespace cleave::bench
