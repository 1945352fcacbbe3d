#include "kernels/structures/relaxer.hpp"

#include "kernels/structures/device_relaxer.hpp"
#include "topology/exec/cpu.hpp"

namespace cleave::structures {
namespace {

template <class VectorOf>
std::vector<double> by_component(NodeId nodes, const VectorOf& vector_of) {
  std::vector<double> values(std::size_t{3} * nodes);
  for (NodeId node = 0; node < nodes; ++node) {
    const Vec3 vector = vector_of(node);
    for (int axis = 0; axis < 3; ++axis) values[std::size_t{1} * axis * nodes + node] = vector[axis];
  }
  return values;
}

std::vector<Links> link_nodes(const Structure& structure) {
  CLEAVE_EXPECT(structure.sections.size() <= UINT16_MAX);
  const auto no_bars = [&](NodeId node) {
    return Links{{node, node, node, node}, {}, kNone, static_cast<Components>(structure.unknown(node) & kTranslations)};
  };
  std::vector<Links> links(structure.points.size());
  std::vector<std::int32_t> last(links.size());
  for (NodeId node = 0; node < structure.node_count(); ++node) links[last[node] = node] = no_bars(node);
  for (const Line& line : structure.lines) {
    CLEAVE_EXPECT(line.middle == kNone && structure.kind(line) != MemberKind::kBeam);
    for (int end = 0; end < 2; ++end) {
      const NodeId node = line.ends[end];
      if (links[last[node]].other[Links::kWidth - 1] != node) {
        last[node] = links[last[node]].next = static_cast<std::int32_t>(links.size());
        links.push_back(no_bars(node));
      }
      Links& record = links[last[node]];
      const auto free = std::ranges::find(record.other, node) - std::begin(record.other);
      record.other[free] = line.ends[1 - end];
      record.law[free] = static_cast<std::uint16_t>(line.section);
    }
  }
  return links;
}

RelaxationTables make_tables(const Structure& structure, const std::vector<Patch>& patches) {
  const NodeId nodes = structure.node_count();
  std::vector<Six> loads = structure.loads;
  for (std::size_t k = 0; k < structure.line_loads.size(); ++k) {
    const Line& line = structure.lines[k];
    const auto shares = end_shares(structure.line_loads[k], norm(structure.span(line)));
    for (int end = 0; end < 2; ++end) loads[line.ends[end]].linear += shares[end];
  }
  RelaxationTables tables{.points = by_component(nodes, [&](NodeId node) { return structure.points[node]; }),
                          .displacements = by_component(nodes, [&](NodeId n) { return structure.held_at[n].linear; }),
                          .loads = by_component(nodes, [&](NodeId node) { return loads[node].linear; }),
                          .links = link_nodes(structure),
                          .patches = patches,
                          .large_displacements = structure.large_displacements};
  for (const Section& section : structure.sections) tables.laws.push_back(bar_law(section));
  if (patches.empty()) return tables;
  tables.node_to_corners = sort_into_buckets<std::int32_t>(nodes, [&](auto put) {
    for (std::int32_t k = 0; k < 3 * std::ssize(patches); ++k) put(patches[k / 3].corners[k % 3], k);
  });
  return tables;
}

}  // namespace

std::unique_ptr<Relaxer> make_relaxer(const Structure& structure, const std::vector<Patch>& patches,
                                      const Target& target) {
  RelaxationTables tables = make_tables(structure, patches);
#ifdef CLEAVE_HAS_CUDA
  if (target.device == Target::Device::kCuda) return make_cuda_relaxer(std::move(tables), target);
#endif
  if (target.device == Target::Device::kChecking) return make_checking_relaxer(std::move(tables), target);
  CLEAVE_EXPECT(target.device == Target::Device::kCpu && target.threads > 0);
  // Threads meet at every iteration, which costs more than a few members do.
  constexpr std::int64_t kMembersPerThread = 2500;
  const std::int64_t worth = 1 + (std::ssize(structure.lines) + 3 * std::ssize(patches)) / kMembersPerThread;
  const auto threads = static_cast<int>(std::min<std::int64_t>(target.threads, worth));
  return make_device_relaxer(std::make_unique<CpuExec>(threads, target.profile), std::move(tables));
}

}  // namespace cleave::structures
