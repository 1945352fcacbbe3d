#include "src/bench/fragmentation.hpp"

#include <fmt/format.h>

#include "src/results/state_hash.hpp"
#include "src/run/simulation.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::bench {
namespace {

struct Setting {
  const char* name;
  std::vector<std::string> overrides;
};

std::vector<std::string> size_of_body(int scale, int solid_order) {
  if (solid_order == 0)
    return {fmt::format("mesh.cells=[{0}, {0}]", 64 * scale), fmt::format("mesh.size=[{0}e-3, {0}e-3]", 5 * scale)};
  return {fmt::format("mesh.cells=[{0}, {0}, {0}]", 11 * scale),
          fmt::format("mesh.size=[{0}e-4, {0}e-4, {0}e-4]", 11 * scale), fmt::format("mesh.order={}", solid_order)};
}

std::vector<Setting> shattering_settings(bool is_solid) {
  const std::string wall =
      fmt::format("obstacle=[{{ shape = 'wall', point = [0, -1{0}], normal = [0, 1{0}] }}]", is_solid ? ", 0" : "");
  return {{"plain", {}},
          {"history", {"output.history=500"}},
          {"wall", {wall}},
          {"rough",
           {wall, "cohesive.0.friction=0.5", "cohesive.0.shear_strength=900e6", "model.kinematics=finite",
            "model.contact=crack_faces"}}};
}

}  // namespace

FragmentationBenchmark benchmark_fragmentation(const Target& target, int scale, int solid_order) {
  // A run looks in several times a second, which also puts the split sites in order.
  constexpr Step kStretch = 100;
  FragmentationBenchmark result;
  for (const auto& [name, own] : shattering_settings(solid_order > 0)) {
    std::vector<std::string> overrides = size_of_body(scale, solid_order);
    overrides.emplace_back("output.history=10");
    overrides.insert(overrides.end(), own.begin(), own.end());
    const Model model =
        build_model(load_case_source(solid_order > 0 ? "expanding_cube" : "expanding_plate", overrides));
    result.elements = model.problem.element_count();
    Simulation simulation(model, target);
    const Stopwatch watch;
    while (!simulation.is_at_end()) simulation.advance(kStretch);
    const double seconds = watch.seconds();
    CLEAVE_EXPECT(!simulation.instability());
    const dynamics::State state = simulation.save().get().state;
    const auto inner = static_cast<double>(std::ranges::count(model.problem.facet_to_law, 0));
    result.runs.push_back({name, static_cast<double>(result.elements * model.steps) / seconds,
                           static_cast<double>(state.cohesive.size()) / inner, state_hash(state)});
  }
  return result;
}

}  // namespace cleave::bench
