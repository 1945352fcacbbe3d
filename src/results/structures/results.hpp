#pragma once

#include "src/solvers/structures/solve.hpp"

namespace cleave::structures {

/// What follows from a structure's displacements.
struct Results {
  Equilibrium equilibrium;
  std::vector<Six> reactions;   // of each node: what its supports put on it
  std::vector<Six> line_peaks;  // of each line's section forces
  std::vector<bool> is_slack;   // of each line: a cable that carries nothing
  std::int64_t slack_cables = 0;
  std::int64_t wrinkled_triangles = 0;
  std::vector<Six> boundaries;  // what each puts on the structure, about the mean of its nodes
  std::vector<Six> probes;

  Vec3 total_load{};
  Vec3 total_reaction{};
  double imbalance = 0;  // the size of the sum of those two, over the summed sizes of the loads and the reactions
  NodeId farthest_node = 0;
  std::string state_hash;
  std::vector<std::string> warnings;

  [[nodiscard]] double largest_displacement() const { return norm(equilibrium.displacements[farthest_node].linear); }
  [[nodiscard]] double residual() const { return equilibrium.history.back().fraction; }
};

Results derive_results(const StructureModel& model, Equilibrium equilibrium);

}  // namespace cleave::structures
