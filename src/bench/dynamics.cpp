#include "src/bench/dynamics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "src/bench/copy_rate.hpp"
#include "src/model/model.hpp"
#include "src/run/stages/memory_need.hpp"
#include "topology/core/hasher.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::bench {
namespace {

constexpr std::string_view kPmma = R"(
[[material]]
young = 3.24e9
poisson = 0.35
density = 1190
[[cohesive]]
strength = 129.6e6
fracture_energy = 352
[time]
end = 1e-6
)";

/// What the roofline allows a step to move for each element: for its two nodes u and v in and out and a mass, then
/// six node ids and four gradients.
constexpr int kRooflineBytes = 200;

/// The same for a T4 and a T10: their forces out and in, three lists of ids, and their share of the nodes.
constexpr std::array kSolidRooflineBytes{270, 760};

Model checked_model(const std::string& text, const Target& target) {
  Model model = parse_model(text + std::string(kPmma), "benchmark");
  require_memory(model.problem, target);
  return model;
}

}  // namespace

double median_step_seconds(dynamics::Engine& engine) {
  const auto time = [&](Step steps) {
    const Stopwatch watch;
    engine.advance(steps);
    engine.wait();
    return watch.seconds();
  };
  time(2);
  Step steps = 2;
  while (time(steps) < 0.05) steps *= 2;
  std::array<double, 7> trials{};
  for (double& trial : trials) trial = time(steps) / steps;
  std::sort(trials.begin(), trials.end());
  return trials[trials.size() / 2];
}

std::vector<std::uint8_t> random_batches(const Facets& facets, int batches, std::uint64_t seed) {
  std::vector<std::pair<double, FacetId>> draws;
  for (FacetId facet = 0; facet < facets.count(); ++facet) {
    if (facets.list[facet].interior()) draws.emplace_back(uniform_draw(seed, facet), facet);
  }
  std::sort(draws.begin(), draws.end());
  std::vector<std::uint8_t> facet_to_batch(facets.list.size(), static_cast<std::uint8_t>(batches));
  for (std::size_t k = 0; k < draws.size(); ++k) {
    facet_to_batch[draws[k].second] = static_cast<std::uint8_t>(k * batches / draws.size());
  }
  return facet_to_batch;
}

StepBenchmark benchmark_step(const Target& wish, int scale, bool finite_kinematics, int solid_order) {
  const Target target = resolve_target(wish);
  // Stretched and left to ring, well under its strength: no value is zero and nothing cracks.
  constexpr std::string_view kStrip = R"toml(
[mesh]
generate = "rectangle"
size = [16e-3, 4e-3]
cells = [{}, {}]
[model]
kinematics = "{}"
contact = "crack_faces"
[initial]
displacement = ["1e-3 * (x - 8e-3)", "2e-3 * (y - 2e-3)"]
velocity = ["100 * (y - 2e-3)", "50 * (x - 8e-3)"]
)toml";
  constexpr std::string_view kCube = R"toml(
[mesh]
generate = "box"
size = [4e-3, 4e-3, 4e-3]
cells = [{0}, {0}, {0}]
order = {1}
[model]
kinematics = "{2}"
contact = "crack_faces"
[initial]
displacement = ["1e-3 * (x - 2e-3)", "2e-3 * (y - 2e-3)", "-1e-3 * (z - 2e-3)"]
velocity = ["100 * (y - 2e-3)", "50 * (z - 2e-3)", "70 * (x - 2e-3)"]
)toml";
  const char* const kinematics = finite_kinematics ? "finite" : "small";
  const Model model = checked_model(
      solid_order > 0 ? fmt::format(kCube, 12 * scale, solid_order, kinematics)
                      : fmt::format(kStrip, std::int64_t{192} * scale, std::int64_t{48} * scale, kinematics),
      target);
  StepBenchmark result{.elements = model.problem.element_count(),
                       .copy_bytes_per_second = measure_copy_rate(target),
                       .roofline_bytes = solid_order > 0 ? kSolidRooflineBytes.at(solid_order - 1) : kRooflineBytes};
  const auto engine = dynamics::make_engine(model.problem, dynamics::initial_state(model.problem), target);
  result.element_steps_per_second = static_cast<double>(result.elements) / median_step_seconds(*engine);
  result.roofline_fraction = result.element_steps_per_second * result.roofline_bytes / result.copy_bytes_per_second;
  result.device_bytes = static_cast<double>(engine->usage().peak_bytes()) / static_cast<double>(result.elements);
  CLEAVE_EXPECT(engine->take_events().inserted.empty());
  return result;
}

InsertionBenchmark benchmark_insertion(const Target& wish, int scale) {
  const Target target = resolve_target(wish);
  constexpr int kBatches = 20;
  constexpr std::string_view kRing = R"toml(
[mesh]
generate = "ring"
radii = [0.05, 0.15]
cells = [{}, {}]
[model]
contact = "crack_faces"
)toml";
  const Model model = checked_model(fmt::format(kRing, std::int64_t{600} * scale, std::int64_t{100} * scale), target);
  const Problem& problem = model.problem;
  const auto facet_to_batch = random_batches(problem.facets, kBatches, 1);
  const dynamics::State start = dynamics::initial_state(problem);
  const auto planned_engine = [&] {
    auto engine = dynamics::make_engine(problem, start, target);
    engine->plan_cuts(facet_to_batch);
    return engine;
  };

  // The topology is hashed after each batch, in a pass of its own: a GPU that idles meanwhile is slow to wake.
  InsertionBenchmark result{.elements = problem.mesh.element_count(), .nodes_initial = start.nodes.count};
  auto engine = planned_engine();
  Hasher hasher;
  Labels nodes;
  for (int batch = 0; batch < kBatches; ++batch) {
    engine->cut(batch);
    nodes = engine->nodes();
    for (const NodeId node : nodes.of) hasher.add_word(node);
  }
  result.nodes = nodes.count;
  result.topology_hash = hasher.text();

  engine.reset();
  engine = planned_engine();
  engine->cut(kBatches + 1);  // an empty batch, so that allocating is not timed
  engine->wait();
  const Stopwatch watch;
  for (int batch = 0; batch < kBatches; ++batch) engine->cut(batch);
  engine->wait();
  const double seconds = watch.seconds();
  CLEAVE_EXPECT(engine->nodes().of == nodes.of);
  result.cohesive_inserted = std::ssize(engine->take_events().inserted);
  result.facets_per_second = static_cast<double>(result.cohesive_inserted) / seconds;
  return result;
}

}  // namespace cleave::bench
