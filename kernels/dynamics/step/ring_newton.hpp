#pragma once

#include "kernels/dynamics/step/conserving_step.hpp"

// Newton's method on all the points of a site at once. A closed ring of stiff points can carry a force that moves no
// copy, and Gauss-Seidel iterations share that out only very slowly.
namespace cleave::dynamics {

/// Where it fails, or knows nothing of an obstacle, plain iterations go on, and it has another try now and then.
inline constexpr int kIterationsBetweenNewtons = 8, kIterationsToSoften = 20, kMostConservingIterations = 64;

template <class X>
class RingNewton {
 public:
  CLEAVE_HD RingNewton(View<Copy, X> copies, View<ConservingPoint, X> points, int count, double dt)
      : copies_(copies), points_(points), count_(count), dt_(dt) {}

  /// If it does not converge it returns false, and leaves the tractions as they were.
  CLEAVE_HD bool settle() {
    for (int k = 0; k < count_; ++k) points_[k].first_traction = points_[k].traction;
    for (int solves = 0; solves <= kMostSolves; ++solves) {
      // The first solve is exact for a faint wave, which the tolerance alone would let pass.
      if (find_residuals() && solves > 0) {
        add_values();
        return true;
      }
      if (solves == kMostSolves) break;
      fill_rows();
      solve_rings([&](int k) -> RingRow& { return points_[k].row; }, count_);
      add_values();
      // By now it is going round among the states of its points, which a plain iteration breaks.
      for (int k = 0; solves >= kPlainSolves && k < count_; ++k)
        relax_point(points_[k], copies_[points_[k].a], copies_[points_[k].b], dt_);
    }
    for (int k = 0; k < count_; ++k) {
      const FacetVector first = points_[k].first_traction, last = points_[k].traction;
      points_[k].row.value = {first.normal - last.normal, first.shear - last.shear};
    }
    add_values();
    return false;
  }

 private:
  static constexpr int kPlainSolves = 2, kMostSolves = 8;
  /// A rigid ring leaves its own force open. So little give picks the least.
  static constexpr double kStiffest = 1 - 1e-6;

  /// True if none is notable.
  CLEAVE_HD bool find_residuals() {
    bool is_settled = true;
    for (int k = 0; k < count_; ++k) {
      ConservingPoint& point = points_[k];
      point.row.value = find_residual(point, copies_[point.a], copies_[point.b], dt_);
      is_settled &= !is_notable(point, point.row.value);
    }
    return is_settled;
  }

  CLEAVE_HD void add_values() {
    for (int k = 0; k < count_; ++k)
      add_traction(points_[k], points_[k].row.value, copies_[points_[k].a], copies_[points_[k].b]);
  }

  [[nodiscard]] CLEAVE_HD Copy& copy_at(int k, int end) const {
    return copies_[end == 0 ? points_[k].a : points_[k].b];
  }

  CLEAVE_HD void link_rows() {
    for (int k = 0; k < count_; ++k) copy_at(k, 0).mark = copy_at(k, 1).mark = kNone;
    for (std::int32_t own = 0; own < 2 * count_; ++own) {
      std::int32_t& other = copy_at(own / 2, own % 2).mark;
      points_[own / 2].row.link[own % 2] = other;
      if (other != kNone) points_[other / 2].row.link[other % 2] = own;
      other = own;
    }
  }

  /// The slope of its traction by its free jump, times its compliance.
  [[nodiscard]] CLEAVE_HD Mat2 stiffness_of(const ConservingPoint& point) const {
    Mat2 yielding = point.response.yielding;
    if (point.softening != 0) {
      const double nudge = 10 * point.compliance * point.tolerance;
      const auto slope = [&](double normal, double shear) {
        HalfStepLoad load = point.load;
        load.aim = {load.aim.normal + normal, load.aim.shear + shear};
        const FacetVector mean = respond_by_law(point, load, dt_).response.mean;
        return 1 / nudge * Vec2{mean.normal - point.response.mean.normal, mean.shear - point.response.mean.shear};
      };
      yielding = {slope(nudge, 0), slope(0, nudge)};
    }
    return kStiffest * plus_identity(-1.0 * yielding);
  }

  /// The jump that a unit traction of `other` takes back from `point` through a copy, over the point's compliance.
  [[nodiscard]] CLEAVE_HD Mat2 influence(const CohesivePoint& point, const CohesivePoint& other,
                                         const Copy& copy) const {
    const auto column = [&](FacetVector traction) {
      const Vec2 force = other.frame.compose(traction);
      const FacetVector rate = point.frame.resolve({copy.mobility.x * force.x, copy.mobility.y * force.y});
      return Vec2{rate.normal, rate.shear};
    };
    return dt_ * other.area / point.compliance * Mat2{column({1, 0}), column({0, 1})};
  }

  CLEAVE_HD void fill_rows() {
    link_rows();
    for (int k = 0; k < count_; ++k) {
      ConservingPoint& point = points_[k];
      const Mat2 stiffness = stiffness_of(point);
      // Its own traction drops out of its free jump, but for the components that are held.
      const Mat2 own = influence(point, point, copy_at(k, 0)) + influence(point, point, copy_at(k, 1));
      point.row.diagonal = plus_identity(-1.0 * stiffness * plus_identity(-1.0 * own));
      for (int end = 0; end < 2; ++end) {
        const std::int32_t link = point.row.link[end];
        const double sign = link % 2 == end ? 1 : -1;
        point.row.coupling[end] =
            link == kNone ? Mat2{} : sign * stiffness * influence(point, points_[link / 2], copy_at(k, end));
      }
    }
  }

  View<Copy, X> copies_;
  View<ConservingPoint, X> points_;
  int count_;
  double dt_;
};

}  // namespace cleave::dynamics
