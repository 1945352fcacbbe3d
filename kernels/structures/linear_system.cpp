#include "kernels/structures/linear_system.hpp"

#include "kernels/algebra/assembler.hpp"
#include "kernels/structures/line_element.hpp"
#include "topology/exec/cpu.hpp"

namespace cleave::structures {
namespace {

/// Three where that covers all that can move, as in a truss or a plane frame.
std::vector<int> components_of(const Structure& structure) {
  Components used = 0;
  for (const Components movable : structure.movable) used |= movable;
  const int count = std::popcount(used) <= 3 ? 3 : 6;
  for (int spare = 0; std::popcount(used) < count; ++spare) used |= 1 << spare;
  std::vector<int> components;
  for (int component = 0; component < 6; ++component) {
    if (has(used, component)) components.push_back(component);
  }
  return components;
}

/// The lines that have one number of nodes.
struct LineSet {
  std::vector<std::int32_t> lines;
  std::vector<NodeId> nodes;
};

template <int kNodes, int kUnknowns>
void add_lines(const Structure& structure, const std::vector<double>& weights, const std::vector<int>& components,
               const LineSet& set, algebra::SparseMatrix<CpuExec>& matrix, Array<double, CpuExec>& load) {
  if (set.lines.empty()) return;
  constexpr int kSize = kNodes * kUnknowns;
  const auto place = [&](int unknown) { return 6 * (unknown / kUnknowns) + components[unknown % kUnknowns]; };
  const auto element = [&](std::int32_t item) {
    const std::int32_t line = set.lines[item];
    const LineElement whole = line_element(structure, line, weights.empty() ? 1 : weights[line]);
    algebra::ElementSystem<kSize> share{};
    for (int row = 0; row < kSize; ++row) {
      share.load[row] = whole.load[place(row)];
      for (int column = 0; column < kSize; ++column)
        share.matrix[row][column] = whole.stiffness[place(row)][place(column)];
    }
    return share;
  };
  algebra::Assembler<CpuExec, kNodes, kUnknowns>(matrix, set.nodes).add(element, matrix, load);
}

}  // namespace

LinearSystem assemble_system(const Structure& structure, const std::vector<double>& weights) {
  CLEAVE_EXPECT(structure.triangles.empty());
  LinearSystem system;
  system.components = components_of(structure);
  for (NodeId node = 0; node < structure.node_count(); ++node) {
    for (const int component : system.components) {
      system.load.push_back(structure.loads[node][component]);
      system.held.push_back(has(structure.unknown(node), component) ? 0 : 1);
      system.start.push_back(structure.held_at[node][component]);
    }
  }
  LineSet pairs;
  LineSet triples;
  for (std::int32_t k = 0; k < structure.line_count(); ++k) {
    const Line& line = structure.lines[k];
    LineSet& set = line.middle == kNone ? pairs : triples;
    set.lines.push_back(k);
    set.nodes.insert(set.nodes.end(), line.ends.begin(), line.ends.end());
    if (line.middle != kNone) set.nodes.push_back(line.middle);
  }
  const auto per_node = static_cast<int>(system.components.size());
  system.pattern = algebra::make_pattern(structure.node_count(), per_node, {{2, pairs.nodes}, {3, triples.nodes}});

  CpuExec exec(1, false);
  algebra::SparseMatrix<CpuExec> matrix(exec, system.pattern);
  Array<double, CpuExec> load(exec, system.load);
  (per_node == 3 ? add_lines<2, 3> : add_lines<2, 6>)(structure, weights, system.components, pairs, matrix, load);
  (per_node == 3 ? add_lines<3, 3> : add_lines<3, 6>)(structure, weights, system.components, triples, matrix, load);
  system.values = matrix.values().download();
  system.load = load.download();
  return system;
}

}  // namespace cleave::structures
