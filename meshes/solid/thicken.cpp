#include "meshes/solid/thicken.hpp"

#include <algorithm>

#include "topology/core/buckets.hpp"

namespace cleave {
namespace {

constexpr int kThickeningRounds = 30;
constexpr double kFarthestMove = 0.5;  // in element sizes
constexpr double kThickEnough = 0.65;  // likewise; a regular tetrahedron has 0.82

/// A tetrahedron's other three corners, counter-clockwise seen from outside it.
using FarFace = std::array<Vec3, 3>;

/// A tetrahedron's highest frequency grows as the root of Σ |∇N|², over its four shape functions N. Its thickness is
/// 2 over that root. A high power of the sum, added up around a node, is a smooth stand-in for the worst of them.
struct Thinness {
  double penalty = 0.0;
  double largest_sum = 0.0;
  Vec3 downhill{};
};

Thinness thinness_at(Vec3 point, const std::vector<FarFace>& star) {
  Thinness thinness;
  for (const FarFace& face : star) {
    const Vec3 a = face[0] - point;
    const Vec3 b = face[1] - point;
    const Vec3 c = face[2] - point;
    const double six_volumes = dot(a, cross(b, c));
    if (!(six_volumes > 0.0)) return {.penalty = HUGE_VAL};
    const double scale = 1.0 / six_volumes;
    const Vec3 own = scale * cross(c - a, b - a);
    double sum = 0.0;
    Vec3 downhill{};
    for (const Vec3 gradient : {own, scale * cross(b, c), scale * cross(c, a), scale * cross(a, b)}) {
      sum += dot(gradient, gradient);
      downhill += dot(gradient, own) * gradient;
    }
    double power = sum;
    for (int k = 0; k < 3; ++k) power *= power;
    thinness.penalty += power;
    thinness.largest_sum = larger(thinness.largest_sum, sum);
    thinness.downhill += (power / sum) * downhill;
  }
  return thinness;
}

class Thickener {
 public:
  Thickener(SolidMesh& mesh, double element_size, const NodeRestraint& restrain)
      : mesh_(mesh), element_size_(element_size), restrain_(restrain), home_(mesh.points) {
    node_to_cells_ = sort_into_buckets<ElementId>(home_.size(), [&](auto put) {
      for (ElementId cell = 0; cell < std::ssize(mesh.cells); ++cell) {
        for (const SiteId node : mesh.cells[cell].corners()) put(node, cell);
      }
    });
  }

  /// After the first round, only the nodes beside one that has moved are looked at.
  void run() {
    std::vector<bool> is_due(home_.size(), true);
    for (int round = 0; round < kThickeningRounds; ++round) {
      for (SiteId node = 0; node < node_to_cells_.count(); ++node) {
        if (!is_due[node]) continue;
        is_due[node] = false;
        if (!step_downhill(node)) continue;
        for (const ElementId cell : node_to_cells_[node]) {
          for (const SiteId neighbor : mesh_.cells[cell].corners()) is_due[neighbor] = true;
        }
      }
    }
  }

 private:
  /// From the node's home, in element sizes, so that no unit of length can overflow the powers.
  [[nodiscard]] Vec3 local(SiteId node, Vec3 point) const { return (1.0 / element_size_) * (point - home_[node]); }

  void gather_star(SiteId node) {
    constexpr std::array kFaceOpposite{2, 3, 1, 0};
    const auto faces = faces_of_cell(false);
    star_.clear();
    for (const ElementId cell : node_to_cells_[node]) {
      const auto& corners = mesh_.cells[cell].corner;
      const auto& face = faces[kFaceOpposite[std::ranges::find(corners, node) - corners.begin()]];
      const auto at = [&](int k) { return local(node, mesh_.points[corners[face[k]]]); };
      star_.push_back({at(0), at(1), at(2)});
    }
  }

  /// False if the node stays where it is.
  bool step_downhill(SiteId node) {
    gather_star(node);
    Vec3& point = mesh_.points[node];
    const Thinness here = thinness_at(local(node, point), star_);
    if (here.largest_sum * kThickEnough * kThickEnough < 4.0 || !(norm(here.downhill) > 0.0)) return false;
    const Vec3 probe = (0.01 * element_size_ / norm(here.downhill)) * here.downhill;
    const Vec3 way = restrain_(node, point + probe) - point;
    if (norm(way) < 0.01 * norm(probe)) return false;
    for (const double stride : {0.1, 0.03, 0.01}) {
      const Vec3 trial = restrain_(node, point + (stride * element_size_ / norm(way)) * way);
      const Vec3 shift = local(node, trial);
      if (norm(shift) > kFarthestMove || thinness_at(shift, star_).penalty >= here.penalty) continue;
      point = trial;
      return true;
    }
    return false;
  }

  SolidMesh& mesh_;
  double element_size_;
  const NodeRestraint& restrain_;
  std::vector<Vec3> home_;
  Buckets<ElementId> node_to_cells_;
  std::vector<FarFace> star_;
};

}  // namespace

void thicken_tetrahedra(SolidMesh& mesh, double element_size, const NodeRestraint& restrain) {
  Thickener(mesh, element_size, restrain).run();
}

}  // namespace cleave
