#pragma once

#include <memory>

#include "kernels/structures/bar.hpp"
#include "kernels/structures/membrane.hpp"
#include "topology/core/buckets.hpp"
#include "topology/exec/launch.hpp"
#include "topology/exec/target.hpp"

namespace cleave::structures {

/// Up to four bars of one node, in the 32 bytes that a GPU reads at once. Record n is node n's first.
struct alignas(32) Links {
  static constexpr int kWidth = 4;

  NodeId other[kWidth];  // the node itself where there is no bar
  std::uint16_t law[kWidth];
  std::int32_t next;  // the record with its further bars, or kNone
  Components unknown;
};

/// A structure laid out for a thread to a node. Vectors are stored as all x, then all y, then all z.
struct RelaxationTables {
  std::vector<double> points, displacements, loads;
  std::vector<Links> links;
  std::vector<BarLaw> laws;
  std::vector<Patch> patches;
  Buckets<std::int32_t> node_to_corners;  // 3 x patch + corner; empty if there are no patches
  bool large_displacements = true;
};

/// Roots of sums of squares over the nodes.
struct Balance {
  double residual = 0;   // of the forces out of balance
  double external = 0;   // of the loads and the reactions
  double round_off = 0;  // the residual that rounding the displacements and the forces would leave
  double displacement = 0;
};

/// A structure in motion on one device. Every device gives the same bits.
class Relaxer {
 public:
  static constexpr int kIterationsPerTest = 100;  // of convergence, for which the host must wait

  virtual ~Relaxer() = default;
  /// By an even number of iterations.
  virtual void advance(int iterations) = 0;
  virtual Balance measure() = 0;
  /// Also brings the nodes to rest.
  virtual void replace_patches(const std::vector<Patch>& patches) = 0;
  virtual std::vector<double> displacements() = 0;
  virtual const Usage& usage() = 0;
};

/// For cables, two-node trusses and membranes, on a resolved target. `patches` has one for each triangle.
std::unique_ptr<Relaxer> make_relaxer(const Structure& structure, const std::vector<Patch>& patches,
                                      const Target& target);
std::unique_ptr<Relaxer> make_cuda_relaxer(RelaxationTables tables, const Target& target);
CLEAVE_TESTS_ONLY std::unique_ptr<Relaxer> make_checking_relaxer(RelaxationTables tables, const Target& target);

}  // namespace cleave::structures
