#include <algorithm>

#include "kernels/structures/relaxer.hpp"
#include "src/solvers/structures/equilibrium.hpp"

namespace cleave::structures {
namespace {

using Status = Equilibrium::Status;

constexpr std::int64_t kMostIterations = 10'000'000;
/// The residual stops falling within this many times the estimate of its round-off.
constexpr double kRoundOffMargin = 2;
constexpr double kMostRoundOff = 1e-4;
/// In sizes of the structure.
constexpr double kRunawayDistance = 1000;

constexpr int kMostFilmUpdates = 300;
constexpr double kFilmGoal = 1e-4;
/// The most that is accepted from a mesh whose triangles only slide over the surface.
constexpr double kFilmLimit = 1e-2;
constexpr double kCollapsedArea = 1e-4;

class Relaxation {
 public:
  Relaxation(const Structure& structure, const algebra::SolverOptions& options, const Target& target)
      : structure_(structure), options_(options) {
    result_.solver = "relaxation";
    for (const Triangle& triangle : structure.triangles) result_.patches.push_back(make_patch(structure, triangle, {}));
    relaxer_ = make_relaxer(structure, result_.patches, target);
  }

  Equilibrium run() && {
    measure();
    const double first_residual = balance_.residual;
    if (std::ranges::any_of(structure_.triangles, [&](const Triangle& triangle) { return is_film(triangle); })) {
      find_form();
    }
    // Both, since a prestress may dwarf the loads, and a moved support may start with forces far above the last ones.
    if (result_.status == Status::kFound)
      settle([&] { return options_.tolerance * smaller(first_residual, balance_.external); });
    fetch_displacements();
    if (result_.status == Status::kRunaway) result_.at_fault = largest_motion();
    if (result_.status == Status::kFound || result_.status == Status::kOutOfTries) inspect_cables();
    result_.usage = relaxer_->usage();
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_film(const Triangle& triangle) const { return structure_.sections[triangle.section].is_film(); }

  void measure() {
    balance_ = relaxer_->measure();
    if (result_.history.empty()) fallback_scale_ = larger(balance_.residual, 0x1p52 * balance_.round_off);
    // A structure that only pulls against itself has no forces from outside to go by.
    const double scale = balance_.external > 1000 * balance_.round_off ? balance_.external : fallback_scale_;
    result_.history.push_back({result_.iterations, balance_.residual == 0 ? 0 : balance_.residual / scale});
    if (options_.on_progress) options_.on_progress(result_.iterations, result_.history.back().fraction);
  }

  template <class Goal>
  void settle(const Goal& goal) {
    const std::int64_t most = options_.most_iterations > 0 ? options_.most_iterations : kMostIterations;
    const double farthest = kRunawayDistance * structure_.size * std::sqrt(structure_.node_count());
    for (;; measure()) {
      if (!(balance_.displacement < farthest && std::isfinite(balance_.residual))) {
        result_.status = Status::kRunaway;
        return;
      }
      if (balance_.residual <= goal()) return;
      if (balance_.residual <= kRoundOffMargin * balance_.round_off) {
        if (result_.history.back().fraction > larger(kMostRoundOff, options_.tolerance))
          result_.status = Status::kOutOfTries;
        return;
      }
      if (result_.iterations >= most) {
        result_.status = Status::kOutOfTries;
        return;
      }
      relaxer_->advance(Relaxer::kIterationsPerTest);
      result_.iterations += Relaxer::kIterationsPerTest;
    }
  }

  /// Each update makes the films' last shape their reference, which brings their true stress nearer the prestress.
  void find_form() {
    for (double earlier_error = 0;; earlier_error = result_.film_error) {
      settle([goal = 1e-3 * balance_.residual] { return goal; });
      if (result_.status != Status::kFound) return;
      std::vector<Six> earlier = std::move(result_.displacements);
      earlier.resize(structure_.points.size());
      fetch_displacements();
      const double drift = inspect_films(earlier);
      const double error = result_.film_error;
      const bool has_stalled = result_.film_updates > 0 && error > 0.99 * earlier_error;
      // A film that is about to collapse also stalls for a while, but its surface keeps moving.
      const bool only_slides = error <= kFilmLimit && drift <= kFilmGoal;
      if (result_.status != Status::kFound || error <= kFilmGoal || (has_stalled && only_slides)) return;
      if (result_.film_updates == kMostFilmUpdates) {
        if (!only_slides) result_.status = Status::kFilmUnsettled;
        return;
      }
      for (std::size_t k = 0; k < result_.patches.size(); ++k) {
        const Triangle& triangle = structure_.triangles[k];
        if (is_film(triangle)) result_.patches[k] = make_patch(structure_, triangle, result_.displacements);
      }
      relaxer_->replace_patches(result_.patches);
      ++result_.film_updates;
      measure();
    }
  }

  /// Returns how far they have moved along their normals, on average, over the root of their area.
  double inspect_films(const std::vector<Six>& earlier) {
    double swept = 0;
    double area = 0;
    double squares = 0;
    double count = 0;
    for (std::size_t k = 0; k < result_.patches.size(); ++k) {
      const Patch& patch = result_.patches[k];
      if (!is_film(structure_.triangles[k])) continue;
      const PatchState state = patch_state(patch, result_.displacements);
      const double given_area = patch.area * norm(cross(patch.tangent[0], patch.tangent[1]));
      const Vec3 facing = area_vector(patch, state);
      if (!(norm(facing) > kCollapsedArea * given_area)) {
        result_.status = Status::kFilmCollapsed;
        result_.at_fault = {patch.corners[0]};
        return 0;
      }
      Vec3 moved{};
      for (const NodeId node : patch.corners) moved += result_.displacements[node].linear - earlier[node].linear;
      swept += std::abs(dot(facing, moved)) / 3;
      area += norm(facing);
      for (const double stress : principal_stresses(state)) {
        squares += (stress / patch.prestress - 1) * (stress / patch.prestress - 1);
        ++count;
      }
    }
    result_.film_error = std::sqrt(squares / count);
    return swept / (area * std::sqrt(area));
  }

  /// Nothing keeps a node from sliding along a cable whose force is fixed.
  void inspect_cables() {
    for (const Line& line : structure_.lines) {
      if (structure_.sections[line.section].young > 0) continue;
      const Vec3 span = structure_.span(line);
      const Vec3 shift = result_.displacements[line.ends[1]].linear - result_.displacements[line.ends[0]].linear;
      if (norm(span + shift) > 1e-6 * norm(span)) continue;
      result_.status = Status::kCableCollapsed;
      result_.at_fault = {line.ends[0]};
      return;
    }
  }

  void fetch_displacements() {
    const std::vector<double> values = relaxer_->displacements();
    const std::size_t nodes = structure_.points.size();
    result_.displacements.resize(nodes);
    for (std::size_t node = 0; node < nodes; ++node) {
      result_.displacements[node].linear = {values[node], values[nodes + node], values[2 * nodes + node]};
    }
  }

  [[nodiscard]] Motion largest_motion() const {
    Motion largest{0, 0};
    for (NodeId node = 0; node < structure_.node_count(); ++node) {
      for (int axis = 0; axis < 3; ++axis) {
        const double size = std::abs(result_.displacements[node][axis]);
        if (std::isnan(size)) return {node, axis};
        if (size > std::abs(result_.displacements[largest.node][largest.component])) largest = {node, axis};
      }
    }
    return largest;
  }

  const Structure& structure_;
  const algebra::SolverOptions& options_;
  std::unique_ptr<Relaxer> relaxer_;
  Equilibrium result_;
  Balance balance_;
  double fallback_scale_ = 0;
};

}  // namespace

Equilibrium relax(const Structure& structure, const algebra::SolverOptions& options, const Target& target) {
  return Relaxation(structure, options, target).run();
}

}  // namespace cleave::structures
