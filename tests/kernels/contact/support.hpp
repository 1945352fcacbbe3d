#pragma once

#include <gmock/gmock.h>

#include "kernels/elements/lumped_mass.hpp"
#include "src/results/frame_builder.hpp"
#include "src/run/run.hpp"
#include "src/run/simulation.hpp"
#include "tests/kernels/dynamics/balance.hpp"
#include "tests/support/bodies.hpp"
#include "tests/support/targets.hpp"
#include "topology/overlap.hpp"

namespace cleave {

struct Momenta {
  Vec2 linear{};
  double angular = 0;
  double linear_size = 0, angular_size = 0;  // the sums of the nodes' magnitudes
};

inline Momenta momenta_of(const Problem& problem, const Frame& frame) {
  Momenta sum;
  for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
    const double mass = problem.materials[problem.element_to_material[element]].density * problem.mesh.area(element);
    for (int k = 0; k < frame.nodes_per_element; ++k) {
      const NodeId node = frame.element_to_nodes[frame.nodes_per_element * element + k];
      const Vec2 own = mass * mass_share(problem.order, k) * frame.velocity[node];
      const Vec2 place = frame.points[node] + frame.displacement[node];
      sum = {sum.linear + own, sum.angular + cross(place, own), sum.linear_size + norm(own),
             sum.angular_size + norm(place) * norm(own)};
    }
  }
  return sum;
}

/// A run that is looked at in 200 frames, among all its elements.
struct WatchedRun {
  explicit WatchedRun(const Model& model) {
    Simulation simulation(model, cpu_target());
    const Problem& problem = model.problem;
    const auto look = [&](const Frame& frame) {
      const auto place = [&](ElementId element, int k) {
        const NodeId node = frame.element_to_nodes[frame.nodes_per_element * element + k];
        return frame.points[node] + frame.displacement[node];
      };
      const std::vector<bool> all(problem.mesh.triangles.size(), true);
      depth = std::max(depth, measure_overlap({problem.mesh, problem.order, place}, all).depth);
      after = momenta_of(problem, frame);
      if (frame.time == 0) before = after;
    };
    while (!simulation.is_at_end()) {
      look(simulation.advance_observed().get());
      simulation.advance(model.steps / 200);
    }
    EXPECT_EQ(simulation.instability(), std::nullopt);
    if (!simulation.instability()) look(last = simulation.finish().get().frame);
    history = simulation.history();
  }

  void expect_momenta_kept(double angular_tolerance = 1e-3) const {
    EXPECT_LE(norm(after.linear - before.linear), 1e-12 * before.linear_size);
    EXPECT_LE(std::abs(after.angular - before.angular), angular_tolerance * before.angular_size);
  }

  [[nodiscard]] const Energy& energy() const { return history.back().energy; }

  double depth = 0;  // in edges
  Momenta before, after;
  Frame last;
  std::vector<HistoryRow> history;
};

inline double column_of(const RunResult& run, const HistoryRow& row, const std::string& name) {
  return row.named.at(std::ranges::find(run.named_columns, name) - run.named_columns.begin());
}

inline RunResult run_on_cpu(const Model& model) { return run_model(model, {.target = cpu_target()}); }

/// Waves run at 1.
inline constexpr const char* kUnitMaterial = "material = [{ young = 1, poisson = 0.25, density = 1 }]\n";

}  // namespace cleave
