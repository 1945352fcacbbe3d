#include "kernels/solids/free_motions.hpp"

#include <Eigen/Eigenvalues>

#include "kernels/dynamics/geometry.hpp"

namespace cleave::solids {
namespace {

// A rigid motion is a shift, and then a turn times the body's size.
using Motion6 = Eigen::Matrix<double, 6, 1>;
using Matrix6 = Eigen::Matrix<double, 6, 6>;

/// Calls `visit(node, force)`.
template <class Visit>
void for_each_load(const Problem& problem, const Visit& visit) {
  for (const NodalLoad& load : problem.loads) visit(load.at, load.force);
  for (const PressureLoad& load : problem.pressures) {
    const SideShape side = side_shape(problem, load.element, load.side);
    for (int point = 0; point < points_per_facet(problem); ++point)
      visit(ElementNode{load.element, side_node(problem, load.side, point)},
            -load.pressure[point] * point_weight(problem, point) * side.size * side.normal);
  }
  for (ElementId element = 0; element < problem.element_count() && problem.gravity != Vec3{}; ++element) {
    const Vec3 weight = problem.constants_of(element).density * size_of(problem, element) * problem.gravity;
    for (int k = 0; k < kCorners; ++k) visit(ElementNode{element, k}, 0.25 * weight);
  }
}

/// Sums `weight(value) v v'` over the eigenvectors v. A value that is only round-off is given as zero.
template <class Weight>
Matrix6 by_eigenvalues(const Matrix6& matrix, const Weight& weight) {
  const Eigen::SelfAdjointEigenSolver<Matrix6> solver(matrix);
  const Motion6 weights = solver.eigenvalues().unaryExpr([&](double value) {
    constexpr double kNegligible = 1e-13;
    return weight(value > kNegligible * solver.eigenvalues()[5] ? value : 0);
  });
  return solver.eigenvectors() * weights.asDiagonal() * solver.eigenvectors().transpose();
}

struct RigidPiece {
  Vec3 center{};
  double volume = 0, gross = 0;
  Matrix6 held = Matrix6::Zero(), loaded = Matrix6::Zero();
  Motion6 load = Motion6::Zero(), relief = Motion6::Zero();

  /// How far each rigid motion moves that point along `way`.
  [[nodiscard]] Motion6 along(Vec3 point, Vec3 way) const {
    const Vec3 turn = 1 / std::cbrt(volume) * cross(point - center, way);
    return {way.x, way.y, way.z, turn.x, turn.y, turn.z};
  }
};

constexpr std::array<Vec3, 3> kUnitVectors{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

}  // namespace

FreeMotions find_free_motions(const Problem& frozen) {
  constexpr double kBalanced = 1e-6, kExact = 1e-13;  // shares of the loads' sum
  const Labels labels = label_pieces(frozen, notched_facets(frozen));
  std::vector<RigidPiece> pieces(labels.count);
  for (ElementId element = 0; element < frozen.element_count(); ++element) {
    RigidPiece& piece = pieces[labels.of[element]];
    piece.volume += size_of(frozen, element);
    piece.center += size_of(frozen, element) / piece.volume * (centroid_of(frozen, element) - piece.center);
  }
  for (const Support& support : frozen.supports) {
    RigidPiece& piece = pieces[labels.of[support.at.element]];
    const Motion6 stopped = piece.along(position_of(frozen, support.at), kUnitVectors[support.component]);
    piece.held += stopped * stopped.transpose();
  }
  for_each_load(frozen, [&](ElementNode at, Vec3 force) {
    RigidPiece& piece = pieces[labels.of[at.element]];
    piece.load += piece.along(position_of(frozen, at), force);
    piece.gross += norm(force);
    for (const Vec3 way : kUnitVectors) {
      const Motion6 moved = piece.along(position_of(frozen, at), way);
      piece.loaded += norm(force) * moved * moved.transpose();
    }
  });

  FreeMotions found{.may_be_held = !frozen.obstacles.empty() || (frozen.contact.is_on() && labels.count > 1)};
  for (RigidPiece& piece : pieces) {
    const Matrix6 free = by_eigenvalues(piece.held, [](double value) { return value > 0 ? 0.0 : 1.0; });
    if (free.trace() < 0.5) continue;
    const Motion6 drive = free * piece.load;
    const Motion6 shown = (drive.array().abs() > 1e-3 * drive.norm()).select(drive, 0);
    found.loose.push_back({piece.center,
                           static_cast<int>(std::lround(free.trace())),
                           {shown[0], shown[1], shown[2]},
                           std::cbrt(piece.volume) * Vec3{shown[3], shown[4], shown[5]},
                           drive.norm() > kBalanced * piece.gross});
    if (found.loose.back().is_driven || drive.norm() <= kExact * piece.gross) continue;
    // Each load changes by its size times one free motion.
    piece.relief =
        by_eigenvalues(free * piece.loaded * free, [](double value) { return value > 0 ? -1 / value : 0; }) * drive;
  }
  for_each_load(frozen, [&](ElementNode at, Vec3 force) {
    const RigidPiece& piece = pieces[labels.of[at.element]];
    if (piece.relief.isZero(0)) return;
    NodalLoad& load = found.relief.emplace_back(NodalLoad{at, kNone, {}});
    for (int axis = 0; axis < 3; ++axis)
      load.force[axis] = norm(force) * piece.along(position_of(frozen, at), kUnitVectors[axis]).dot(piece.relief);
  });
  return found;
}

}  // namespace cleave::solids
