#pragma once

#include <memory>

#include "kernels/algebra/assembler.hpp"
#include "kernels/heat/cell_shapes.hpp"
#include "kernels/heat/problem.hpp"
#include "topology/exec/launch.hpp"
#include "topology/exec/target.hpp"

namespace cleave::heat {

/// Calls `visit` with a std::type_identity of the shape.
template <class Visit>
auto with_shape(CellType type, const Visit& visit) {
  if (type == CellType::kT3) return visit(std::type_identity<T3Shape>{});
  if (type == CellType::kT6) return visit(std::type_identity<T6Shape>{});
  if (type == CellType::kTetrahedron) return visit(std::type_identity<TetrahedronShape>{});
  return visit(std::type_identity<PrismShape>{});
}

enum Field : int { kConductivity, kCapacity, kSource, kVelocityX, kVelocityY, kVelocityZ, kFieldCount };
inline constexpr std::array kFields{kConductivity, kCapacity, kSource, kVelocityX, kVelocityY, kVelocityZ};

/// The boundary faces that have one count of nodes, with their shares of the system, which the host works out.
struct FaceShares {
  std::vector<SiteId> nodes;
  std::vector<algebra::ElementSystem<4>> shares;
};
/// Of 2, 3 and 4 nodes.
using FacesByCount = std::array<FaceShares, 3>;

/// The matrix and the load of a heat problem, on a back end.
class System {
 public:
  System() = default;
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  virtual ~System() = default;

  /// One value for the whole block of cells, one for each cell, or one for each quadrature point, cell by cell.
  virtual void set_field(std::size_t block, Field field, const std::vector<double>& values) = 0;
  virtual void set_shares(const FacesByCount& faces) = 0;
  virtual void set_previous(std::span<const double> temperature) = 0;
  virtual void assemble(bool matrix_too) = 0;

  /// Needed before the first solve, and whenever other sites are held.
  virtual void hold(const std::vector<std::uint8_t>& held, const algebra::SolverOptions& options) = 0;
  /// The load less the matrix times `temperature`, in every row.
  virtual void find_residual(std::span<const double> temperature, std::span<double> residual) = 0;
  /// Solves for that residual. `correction` comes in with a first guess, which is zero at the held sites.
  virtual algebra::SolveReport solve_for_residual(std::span<double> correction) = 0;
  virtual std::vector<double> diagonal() = 0;

  virtual std::vector<double> matrix_values() = 0;
  [[nodiscard]] virtual int colors() const = 0;
  virtual void wait() = 0;
  virtual Usage usage() = 0;
};

/// On a resolved target. Every field starts as zero. Of `faces`, only the nodes are read.
std::unique_ptr<System> make_system(const Problem& problem, const FacesByCount& faces, const Target& target);

// Each back end is one translation unit that only instantiates.
std::unique_ptr<System> make_cpu_system(const Problem& problem, const FacesByCount& faces, const Target& target);
CLEAVE_TESTS_ONLY std::unique_ptr<System> make_checking_system(const Problem& problem, const FacesByCount& faces,
                                                               const Target& target);
std::unique_ptr<System> make_cuda_system(const Problem& problem, const FacesByCount& faces, const Target& target);

}  // namespace cleave::heat
